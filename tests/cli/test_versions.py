# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""ibv_health versions on saved hosts; vm/versions.test has real processes."""

import json
import os

import pytest

from fixture import Folder, run, validate
from setups import as_snapshot

LIBRARY = "/usr/lib/libibverbs.so.1.14.44.0"


def add_process(host, pid, *paths, nodes=("uverbs0",), command="train"):
    process = Folder(host.path / f"proc/{pid}")
    process.update({
        "comm": command, "cmdline": "train\0--token=SECRET", "stat": f"{pid} (x) S 1 1 1 0 -1 4194560 0",
        "status": f"Name:\tx\nTgid:\t{pid}\nUid:\t1000\t1000\t1000\t1000\nNSpid:\t{pid}",
        "maps": "\n".join(f"7f00-7f10 r-xp 00000000 08:01 12     {path}" for path in paths * 2),
    })
    fds = Folder(process.path / "fd").path
    (fds / "0").symlink_to("/dev/null")
    for fd, node in enumerate(nodes, 3):
        (fds / str(fd)).symlink_to(f"/dev/infiniband/{node}")
    return process


def add_table(device, state, rows="", sent="", error=0):
    device.update({
        "host_info/format": 1, "host_info/state": state, "host_info/error": error,
        "host_info/sent": sent.encode(),
        "host_info/versions": f"{rows}(unreported) 3 1 -\n(invalid) 0 0 -\n(other) 0 0 -",
    })


def versions(host, *args, status=0):
    result = host.run("versions", "--json", *args)
    assert result.returncode == status, result.stderr
    return validate(json.loads(result.stdout), "versions")


def test_text(host):
    host.add_devices(2)
    host.update({
        "proc/sys/kernel/osrelease": "6.12.0", "sys/module/mlx5_core/version": "24.10-1.1.4",
        "sys/module/mlx5_core/taint": "OE", "etc/passwd": "root:x:0:0::/:/bin/sh\njobs:x:1000:1000::/:/bin/sh",
    })
    add_process(host, 1000, LIBRARY + " (deleted)")
    add_process(host, 99, nodes=("uverbs0", "uverbs0"))
    add_process(host, 7, LIBRARY, nodes=("uverbs10",))
    assert host.run("versions").stdout == f"""\
Kernel 6.12.0
Installed: no libibverbs was found

mlx5_0: driver mlx5_core 24.10-1.1.4 (out of tree), firmware 28.39.1002
     PID  USER  COMMAND  RELEASE  LIBRARY                           NOTES
      99  jobs  train    unknown  -                                 static link or no libibverbs
    1000  jobs  train    44.0     {LIBRARY}  replaced

mlx5_1: driver mlx5_core 24.10-1.1.4 (out of tree), firmware 28.39.1002
    No process was found that holds it.

WARNING [library_replaced] mlx5_0: pid 1000 (train) runs {LIBRARY}, which has since been replaced or removed
    The process still runs the old library: restart it.
"""


@pytest.mark.parametrize("path, release", [
    ("/lib/libibverbs.so.1.18.65.0", "65.0"),
    ("/lib/libibverbs.so.1.1.15", "15"),
    ("/lib/libibverbs.so.1.14.56.1;65a1b2c3 (deleted)", "56.1"),
    ("/a b/x.libs/libibverbs-0a1b2c3d.so.1.14.39.0", "39.0"),
    ("/lib/libibverbs.so.1", None),
    ("/lib/libibverbs.so.1.0.0", None),
])
def test_release_comes_from_the_file_name(host, path, release):
    host.add_devices(1)
    add_process(host, 5, "/usr/lib/libibverbs/libmlx5-rdmav34.so", path, "/lib/libibverbs_shim.so.1.2.33.0")
    process, = versions(host)["devices"][0]["processes"]
    assert process["release"] == release
    assert process["libraries"] == [
        {"release": release, "path": path.removesuffix(" (deleted)"), "replaced": "deleted" in path}]


def test_two_libraries_and_two_devices_in_one_process(host):
    host.add_devices(2)
    add_process(host, 5, LIBRARY + " (deleted)", "/opt/libibverbs.so.1.18.65.0", nodes=("uverbs0", "uverbs1 (deleted)"))
    document = versions(host)
    for device in document["devices"]:
        process, = device["processes"]
        assert [one["release"] for one in process["libraries"]] == ["44.0", "65.0"]
        assert process["release"] is None
    assert [finding["device"] for finding in document["findings"]] == [None]


def test_names_are_escaped_and_arguments_never_shown(host):
    host.add_devices(1)
    add_process(host, 5, "/\x1b[2J/libibverbs.so.1.14.44.0 (deleted)", command=b"a\x1b[2J\nb\xff\n")
    for form in "text", "json":
        text = host.run("versions", "--format", form).stdout
        assert "[2J" in text and "\x1b" not in text and "SECRET" not in text


@pytest.mark.parametrize("name, shown", [("a\tb", r"a\x09b"), ("a\u202eb", r"a\xe2\x80\xaeb"), ("d\u00e9j\u00e0", "d\u00e9j\u00e0")])
def test_a_name_cannot_move_the_text_around_it(host, tmp_path, name, shown):
    host.add_devices(1)
    add_process(host, 5, LIBRARY, command=name.encode())
    assert host.run("record", "--dir", tmp_path / "h", "--interval", "50ms", "--count", 3).returncode == 0
    for result in host.run("versions"), run("explain", "--dir", tmp_path / "h"), run("versions", "--dir", tmp_path / "h"):
        assert shown in result.stdout and not {"\t", "\u202e"} & set(result.stdout)


def test_stuck_maps_cost_only_that_library(host):
    host.add_devices(1)
    add_process(host, 5).make_stuck("maps")
    add_process(host, 6, LIBRARY)
    stuck, good = versions(host, "--timeout", "2s", status=1)["devices"][0]["processes"]
    assert (stuck["command"], stuck["libraries"], good["release"]) == ("train", None, "44.0")


def test_uninspected_leaves_out_kernel_threads_and_zombies(host):
    host.add_devices(1)
    for pid, stat in (2, "S 0 0 0 0 -1 2129984"), (3, "Z 1 1 1 0 -1 4"), (4, "S 1 1 1 0 -1 4194560"):
        host.write(f"proc/{pid}/stat", f"{pid} (a) Z) {stat} 0")
    assert versions(host)["uninspected_processes"] == 1


def test_no_processes_is_unknown_not_none(host):
    host.add_devices(1)
    document = versions(host)
    assert document["uninspected_processes"] is None and document["devices"][0]["processes"] is None


@pytest.mark.parametrize("name", ["stat", "status", "comm", "maps"])
def test_garbage_in_proc(host, name):
    host.add_devices(1)
    process = add_process(host, 5, LIBRARY)
    for content in b"", b")", b"\nUid:", b"/libibverbs", b"\xff/" * 50000:
        process.write(name, content)
        assert versions(host)["devices"][0]["processes"][0]["pid"] == 5


@pytest.mark.parametrize("table, step, words", [
    (None, "stock_driver", "stock efa driver"),
    (("disabled",), "parameter_off", "send_userspace_version is off"),
    (("unsupported",), "feature_absent", "lacks the HOST_INFO feature"),
    (("failed", "1.0 1 0 failed\n", "", 62), "device_error", os.strerror(62)),
    (("failed", "", "", 125), "device_error", "because another device timed out"),
    (("capped", "", "1.0\n2.0\n"), "capped", "was sent 1.0, 2.0"),
    (("enabled",), "no_report", "no library has reported"),
    (("enabled", "1.0 12 2 sent more columns\n", "1.0\n"), None, "was sent 1.0"),
    (("novel",), "unknown", "'novel'"),
])
def test_efa_names_the_missing_step(host, table, step, words):
    device = host.add_efa()
    if table:
        add_table(device, *table)
    efa = versions(host)["devices"][0]["efa"]
    assert efa["missing_step"] == step and words in efa["message"]
    assert words in host.run("versions").stdout
    if step is None:
        assert efa["versions"][:2] == [
            {"version": "1.0", "opens": 12, "live": 2, "status": "sent"},
            {"version": "(unreported)", "opens": 3, "live": 1, "status": None}]


@pytest.mark.parametrize("taint, version, source, advice", [
    ("", "2.15.0", None, "./build.sh driver"),
    ("OE", "2.15.0", "/usr/src/efa-2.15.0", "efa-hostinfo-attach /usr/src/efa-2.15.0,"),
    ("OE", "2.15.0g", "/usr/src/efa-2.15.0", "efa-hostinfo-attach /usr/src/efa-2.15.0,"),
    ("O", "2.17.0g", None, "efa-hostinfo-attach on the driver's source"),
    ("O", None, None, "efa-hostinfo-attach on the driver's source"),
])
def test_an_out_of_tree_driver_without_the_table_needs_attaching(host, tmp_path, taint, version, source, advice):
    device = host.add_efa()
    as_snapshot(host)
    host.update({"sys/module/efa/taint": taint, "sys/module/efa/version": version, "usr/src/efa-2.15.0/dkms.conf": ""})
    efa = versions(host)["devices"][0]["efa"]
    assert (efa["missing_step"], efa["needs_attach"], efa["source_dir"]) == ("stock_driver", bool(taint), source)
    assert host.run("snapshot", tmp_path / "s").returncode == 0
    for text in (efa["advice"], host.run("versions").stdout, host.run("doctor").stdout,
                 run("doctor", "--sysroot", tmp_path / "s").stdout):
        assert advice in text and ("build.sh" in text) != bool(taint)
    add_table(device, "disabled")
    assert "efa-hostinfo-attach" not in host.run("versions").stdout + host.run("doctor").stdout


@pytest.mark.parametrize("name, content", [
    ("format", 2), ("state", ""), ("error", -1), ("sent", None), ("versions", "1.0 x 1 sent"), ("versions", "1.0 1"),
])
def test_efa_table_that_cannot_be_read(host, name, content):
    device = host.add_efa()
    add_table(device, "enabled")
    device.write(f"host_info/{name}", content)
    efa = versions(host, status=1)["devices"][0]["efa"]
    assert (efa["missing_step"], efa["versions"]) == ("unknown", None) and name in efa["message"]


def test_selection_and_statuses(host):
    host.add_devices(2)
    assert [device["name"] for device in versions(host, "mlx5_1")["devices"]] == ["mlx5_1"]
    assert versions(host, "mlx5_9", status=1)["devices"] == []
    assert run("versions", "--format", "csv").returncode == 2
    with open("/dev/full", "w") as full:
        assert host.run("versions", stdout=full).returncode == 1

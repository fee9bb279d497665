# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""snapshot and its replay. tests/vm/doctor.test replays a real guest's."""

import json
import os
import random
import re
import resource

import pytest

from fixture import CAPTURES, DOWN, TOP, Folder, run
from nodes import add_gpu
from setups import (
    NO_GID, Diagnosis, add_library, add_mic, add_reporting, add_roce, as_snapshot, link, placeholder, put_behind,
    set_memlock)

COMMANDS = [(), ("--json",), ("ibstat",), ("check", "--json", "--gpu", "auto"), ("count",), ("doctor", "--json"),
            ("versions", "--json")]
LIBRARY = "/usr/lib/libibverbs.so.1.14.44.0"


def take(root, target, *args):
    result = run("snapshot", target, "--sysroot", root, *args)
    assert result.returncode == 0, result.stderr
    return target


def outputs(root, *options, commands=COMMANDS):
    results = [run(*command, "--sysroot", root, *options) for command in commands]
    return [(result.returncode, result.stdout, result.stderr) for result in results]


def contents(root):
    """Every path with its content or target. Nothing but files, links and directories may be there."""
    found = {}
    for folder, dirs, files in os.walk(root):
        for name in dirs + files:
            path = root / folder / name
            assert path.is_symlink() or path.is_dir() or path.is_file()
            found[str(path.relative_to(root))] = (
                os.readlink(path) if path.is_symlink() else "" if path.is_dir() else path.read_text(errors="replace"))
    return found


def as_text(root):
    return "\n".join(f"{path}\n{content}" for path, content in contents(root).items())


def add_process(host, pid, files):
    process = Folder(host.path / f"proc/{pid}")
    process.update({
        "comm": f"job{pid}", "cmdline": "job\0--token=SECRET", "environ": "TOKEN=SECRET",
        "stat": f"{pid} (x) S 1 1 1 0 -1 4194560 0 94558212345856",
        "status": f"Name:\tx\nUid:\t1000\t1000\t1000\t1000\nGroups:\tSECRET\nNSpid:\t{pid}\t7",
        "maps": f"7f12ab00-7f12ac00 r-xp 0 08:01 12 {LIBRARY} (deleted)\n1-2 r--p 0 08:01 13 /data/SECRET",
    })
    for fd, target in enumerate(files):
        (Folder(process.path / "fd").path / str(fd)).symlink_to(target)


@pytest.fixture
def busy(host):
    """A host with something for every collector, and faults for most."""
    put_behind(host, host.add_device("mlx5_0"), link(16), ("0000:00:01.0", link(16)))
    host.add_device("mlx5_1", {**DOWN, "counters/link_downed": 255}, {"fw_ver": "28.1.1", "node_desc": "n1 HCA-2"})
    add_roce(host, "mlx5_2", "eth0", 9000)
    add_roce(host, "mlx5_3", "eth1", 1500, address=None)
    add_reporting(host.add_efa(), "disabled")
    host.add_pci("0000:5e:00.0", None)
    add_library(host, "44.0")
    set_memlock(host, 65536)
    add_mic(host, "mic0", "lost")
    add_process(host, 1, ["/dev/null"])
    add_process(host, 50, ["/dev/shm/SECRET", "/dev/infiniband/uverbs0"])
    add_process(host, 60, ["/home/SECRET"])
    host.update({
        "dev/infiniband/uverbs1": None, "proc/sys/kernel/osrelease": "6.12.0",
        "proc/driver/nvidia/gpus/0000:18:00.0/information": "Model: \t\t NVIDIA H100 80GB HBM3",
        "etc/passwd": "jobs:x:1000:1000:SECRET:/:/bin/sh\nSECRET:x:7:7::/:/bin/sh",
        "etc/rdma/ibv_health.conf": "# from n1\n[severity]\nmemlock_low = critical",
    })
    return host


def test_every_command_prints_the_same_from_the_snapshot(busy, tmp_path):
    first = take(busy.path, tmp_path / "first")
    expected = outputs(busy.path)
    assert {f["code"] for f in json.loads(expected[5][1])["findings"]} == set("""
        counter_saturated device_node_missing efa_reporting_off firmware_mismatch gid_missing memlock_low
        mtu_mismatch pci_without_device pcie_degraded port_down provider_mismatch provider_missing
        scif_offline""".split())
    assert '"user": "jobs"' in expected[6][1]
    assert outputs(first) == expected

    second = take(first, tmp_path / "second")
    (first / "ibv_health-snapshot/about").unlink()
    (second / "ibv_health-snapshot/about").unlink()
    assert contents(second) == contents(first)


def test_watch_has_its_counters(busy, tmp_path):
    def ports(root):
        return json.loads(run("watch", "--json", "--count", 1, "--interval", 0.2, "--sysroot", root).stdout)["ports"]

    expected = ports(busy.path)
    assert expected[1]["deltas"]["symbol_error"] == 0
    assert [port["deltas"] for port in ports(take(busy.path, tmp_path / "s"))] == [port["deltas"] for port in expected]


def test_it_holds_nothing_private_of_any_process(busy, tmp_path):
    text = as_text(take(busy.path, tmp_path / "s"))
    assert "job50" in text and LIBRARY in text
    assert not re.search("SECRET|cmdline|environ|proc/60|job1|7f12ab00|94558212345856", text)


def test_this_machine(tmp_path):
    environment = {"PATH": f"{tmp_path}/SECRET", "TOKEN": "SECRET"}
    assert run("snapshot", tmp_path / "s", env=environment).returncode == 0
    assert "SECRET" not in as_text(tmp_path / "s")
    live = Diagnosis(run("doctor", "--json", "--no-open", env=environment))
    again = Diagnosis(run("doctor", "--json", "--sysroot", tmp_path / "s"))
    assert (again.findings, again.steps) == (live.findings, live.steps)


@pytest.mark.optional
@pytest.mark.parametrize("capture", ["gpud/h100", "node_exporter/host"])
def test_the_snapshot_of_a_partial_copy_is_partial(capture, tmp_path):
    if not (CAPTURES / capture).is_dir():
        pytest.skip("no captures")
    assert outputs(take(CAPTURES / capture, tmp_path / "s")) == outputs(CAPTURES / capture)


@pytest.mark.parametrize("seed", range(6))
def test_damaged_files_replay_as_they_were(busy, tmp_path, seed):
    chance = random.Random(seed)
    files = sorted(path for path in contents(busy.path) if path.startswith("sys/") and "/counters/" not in path
                   and (busy.path / path).is_file())
    for path in chance.sample(files, 40):
        damage = chance.choice(["unreadable", None, b"", b"\xff\xfe", b"a\0b", b"9" * 4096, b"9" * 5000, "N/A (no PMA)"])
        if damage == "unreadable":
            busy.make_unreadable(path)
        else:
            busy.write(path, damage)
    assert outputs(take(busy.path, tmp_path / "s")) == outputs(busy.path)


def test_errors_keep_their_errno_even_for_root(host, tmp_path):
    first, second = host.add_devices(2)
    as_snapshot(host)
    first.port.update({"rate": placeholder("error 22"), "counters/VL15_dropped": placeholder("error 22")})
    second.write("ports/.ibv_health-snapshot", placeholder("error 13"))
    copy = take(host.path, tmp_path / "s")
    assert (copy / "sys/class/infiniband/mlx5_0/ports/1/rate").read_text() == placeholder("error 22 Invalid argument\n")
    errors = run("--sysroot", copy).stderr
    assert "ports/1/rate: Invalid argument" in errors and "mlx5_1: cannot read ports: Permission denied" in errors
    counters = json.loads(run("check", "--json", "--sysroot", copy).stdout)["devices"][0]["ports"][0]["counters"]
    assert (counters["VL15_dropped"]["value"], counters["symbol_error"]["value"]) == (None, 0)


def test_a_placeholder_is_only_text_outside_a_snapshot(host):
    host.add_device("mlx5_0", files={"fw_ver": placeholder("stuck")})
    assert placeholder("stuck") in host.run().stdout


def test_a_stuck_file_is_stuck_again(host, tmp_path):
    host.add_devices(2)[0].port.make_stuck("state")
    result = host.run("snapshot", tmp_path / "s", "--timeout", 1)
    assert result.returncode == 0 and "mlx5_0: no answer" in result.stderr
    assert contents(tmp_path / "s")
    found = Diagnosis(run("doctor", "--json", "--timeout", 1, "--sysroot", tmp_path / "s"))
    assert found.codes == [("device_timeout", "unknown", "mlx5_0")] and found.details["ports"] == "1 of 2 ports good"


def test_an_excluded_device_is_left_out(host, tmp_path):
    host.add_devices(2)[1].port.make_stuck("state")
    as_snapshot(host)
    copy = take(host.path, tmp_path / "s", "--exclude", "mlx5_1")
    assert run("-l", "--sysroot", copy).stdout == "mlx5_0\n"
    assert not Diagnosis(run("doctor", "--json", "--sysroot", copy)).findings


def test_redaction_takes_a_gpus_uuid_and_addresses_in_comments(host, tmp_path):
    add_gpu(host, 0, host.add_devices(1))
    information, = host.path.glob("proc/driver/nvidia/gpus/*/information")
    information.write_text(information.read_text() + "GPU UUID: \t GPU-8f6c1a2e-77d4-4b1c-9e55-31c0ffee4d05\n")
    host.write("etc/rdma/ibv_health.conf",
               "# To 192.168.77.5, 2001:db8::77 and b8:ce:f6:11:22:33; firmware 28.39.1002.\n[check]\nmin_rate = 400")
    text = as_text(take(host.path, tmp_path / "s", "--redact"))
    assert not re.search(r"8f6c1a2e|c0ffee|192\.168\.77|db8::77|f6:11:22", text)
    assert "; firmware 28.39.1002." in text and "H100" in text


@pytest.mark.parametrize("name", ["gpu-17", "mlx5_core", "health"])
def test_redaction_takes_addresses_and_the_hosts_name_from_the_kernels_log(host, tmp_path, name):
    address = host.add_device("mlx5_0").pci.path.name
    host.update({"proc/sys/kernel/hostname": name, "proc/uptime": "20.00 0", "dev/kmsg":
                 f"3,7,9000000,-;mlx5_core {address}: to 192.168.77.5:4420 health compromised - reached miss count "
                 f"on {name}.corp.example, b8:ce:f6:11:22:33 [2001:db8::77]"})
    copy = take(host.path, tmp_path / "s", "--redact")
    assert not re.search(r"gpu-17|corp|192\.168|f6:11:22|db8::77", as_text(copy))
    assert "redacted-host" in (copy / "dev/kmsg").read_text()
    assert run("check", "--sysroot", copy).returncode == host.run("check").returncode == 2


def test_redaction_is_consistent_and_complete(host, tmp_path):
    guid, other = "946d:ae03:00cd:e72c", "946d:ae03:00cd:e72d"
    identity = {"node_guid": guid, "sys_image_guid": guid, "node_desc": "Oldname HCA-1"}
    host.add_device("ibx946dae0300cde72c", {"gids/0": f"fe80:0000:0000:0000:{guid}"}, identity)
    host.add_device("mlx5_1", {"gids/0": f"2001:0db8:1234:5678:{other}"}, {**identity, "node_guid": other})
    add_roce(host, "mlx5_2", "enxb8cef6112233", address="c0a8:4d05", files={"node_guid": NO_GID[:19]})
    host.update({
        "proc/sys/kernel/hostname": "gpu-17.corp.example", "etc/rdma/ibv_health.conf": "# Baseline of GPU-17.",
        "proc/net/if_inet6": "fe80000000000000bacef6fffe112233 02 40 20 80 enxb8cef6112233",
    })
    add_process(host, 50, ["/dev/infiniband/uverbs0"])
    host.write("proc/50/maps", f"1-2 r-xp 0 08:01 12 /scratch/gpu-17{LIBRARY}")
    copy = take(host.path, tmp_path / "s", "--redact")

    assert not re.search("946d|e72c|e72d|0db8|4d05|112233|gpu-17|corp|oldname", as_text(copy), re.I)
    found = Diagnosis(run("doctor", "--json", "--sysroot", copy))
    first, second, roce = found.document["devices"]
    assert found.document["host"] == "redacted-host" and found.codes == [("guid_zero", "warning", "mlx5_2")]
    assert first["node_guid"] == first["ports"][0]["port_guid"] == second["system_image_guid"] == "0" + first["name"][2:]
    assert first["node_guid"] != second["node_guid"] == second["ports"][0]["port_guid"]
    assert int(roce["node_guid"], 16) == 0 and found.details["roce"].endswith("1 with an address here")


@pytest.mark.parametrize("name", ["n1", "mlx5", "lib", "etc", "host", "node", "error", "critical", "0", "status"])
def test_redaction_changes_no_finding_whatever_the_host_is_called(busy, tmp_path, name):
    busy.write("proc/sys/kernel/hostname", name)
    busy.make_unreadable("sys/class/mic/mic0/scif_status")
    copy = take(busy.path, tmp_path / "s", "--redact")
    assert Diagnosis(run("doctor", "--json", "--sysroot", copy)).codes == Diagnosis(busy.run("doctor", "--json")).codes


def test_it_needs_a_new_or_empty_directory(host, tmp_path):
    host.add_devices(1)
    target = Folder(tmp_path / "s")
    target.write(".mine", "precious")
    for path, reason in (target.path, "not empty"), (target.path / ".mine", "Not a directory"), (tmp_path / "a/b", "No such"):
        result = host.run("snapshot", path)
        assert result.returncode == 1 and reason in result.stderr
    assert contents(target.path) == {".mine": "precious\n"}
    target.write(".mine", None)
    take(host.path, target.path)
    assert [host.run("snapshot", *args).returncode for args in ([], [""], ["a", "b"])] == [2, 2, 2]


def test_a_failed_write_leaves_nothing(host, tmp_path):
    host.add_device("mlx5_0", files={"fw_ver": "9" * 2000})
    result = host.run("snapshot", tmp_path / "s", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert result.returncode == 1 and "fw_ver: File too large" in result.stderr
    assert not (tmp_path / "s").exists()


@pytest.mark.parametrize("version, words", [(2, "snapshot of format 2"), (None, "unfinished"), ("x", "damaged")])
def test_a_format_that_cannot_be_replayed_is_refused(host, version, words):
    host.add_devices(1)
    as_snapshot(host)
    host.write("ibv_health-snapshot/format", version)
    for command, status in ("doctor", 3), ("-l", 2):
        result = host.run(command)
        assert (result.returncode, result.stdout) == (status, "") and words in result.stderr


def lay_out(path, node):
    """An object is a directory, "-> TARGET" a link, and any other string a file's lines."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(node, dict):
        path.mkdir(exist_ok=True)
        for name, child in node.items():
            lay_out(path / name, child)
    elif node.startswith("-> "):
        path.symlink_to(node.removeprefix("-> "))
    else:
        path.write_text(node + "\n")


def test_the_sample_of_format_1(tmp_path):
    """An invented host with rxe and EFA, as an unprivileged user's redacted snapshot holds it."""
    sample = tmp_path / "snapshot-1"
    lay_out(sample, json.loads((TOP / "tests/samples/snapshot-1.json").read_text()))
    assert (sample / "ibv_health-snapshot/format").read_text() == "1\n"
    found = Diagnosis(run("doctor", "--json", "--sysroot", sample))
    assert [device["name"] for device in found.document["devices"]] == ["efa_0", "rxe0"]
    assert found.codes == [
        ("device_node_denied", "critical", "efa_0"), ("memlock_low", "warning", None),
        ("gid_missing", "warning", "rxe0")]
    assert (found.steps["providers"], found.steps["efa"]) == ("ok", "ok")
    assert json.loads(run("versions", "--json", "--sysroot", sample).stdout)["uninspected_processes"] == 3

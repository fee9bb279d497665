# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""versions from the record, and what it says of patches, providers and unreported opens."""

import json
import time

import pytest

from fixture import TOP, run
from holders import PATCHED, STOCK, Holders, await_use, past
from recording import metrics, more_samples, recording, shows, wait_for
from segments import START, Node
from setups import LIBDIR, add_library
from test_versions import add_table, versions

CONTAINER = ["/usr/lib/libibverbs.so.1.14.44.0", "/usr/lib/libefa.so.1.2.44.0", "/usr/lib/libmlx5.so.1.24.44.0",
             "/opt/libfabric-1.22.0/lib/libfabric.so.1.25.0", "/opt/ucx/1.15.0/lib/libucp.so.0.0.0",
             "/x.libs/libnccl-1a2b3c4d.so.2.21.5"]
OURS = ["/usr/lib/libibverbs.so.1.18.65.0", "/usr/lib/libefa.so.1.5.65.0"]
REPORT = "65.0+hostinfo.3"


def set_table(device, reported, unreported):
    add_table(device, "enabled", sent=f"{REPORT}\n" * bool(reported))
    device.write("host_info/versions", f"{REPORT} {reported} 0 sent\n" * bool(reported) +
                 f"(unreported) {unreported} 0 -\n(invalid) 0 0 -\n(other) 0 0 -")


def test_two_jobs_afterwards(host, folder):
    device, holders = host.add_efa(), Holders(host)
    add_library(host)
    host.update({f"{LIBDIR}/libibverbs.so.1.14.56.1": PATCHED, "sys/module/efa/version": "2.15.0g",
                 "proc/sys/kernel/osrelease": "6.12.0"})
    set_table(device, 0, 5)
    with recording(host, folder):
        for job, paths, content, counts in (4242, CONTAINER, STOCK, (0, 7)), (4243, OURS, PATCHED, (2, 7)):
            for rank in 0, 1:
                holders.start(10 * job + rank, *paths, job=job, content=content)
            await_use(folder, lambda use: use["job"] == str(job) and use["processes"] == 2)
            set_table(device, *counts)
            holders.end(10 * job, 10 * job + 1)
            await_use(folder, lambda use: use["job"] == str(job) and use["closed"])
            time.sleep(2.1 * (job == 4242))

    first = past(folder, "--job", 4242)
    use, = first["userspace"]
    assert use["libraries"] == {"libibverbs": "44.0", "libfabric": "1.22.0", "ucx": "1.15.0", "nccl": "2.21.5"}
    assert (use["user"], use["patched"], use["provider"]) == (
        "alice", False, {"name": "efa", "release": "44.0", "patched": False})
    assert first["efa"] == [{
        "device": "efa_0", "missing_step": "no_report", "sent": [], "reported": [], "opens": 2, "unreported_opens": 2,
        "unreported_reasons": ["job 4242 has a stock libefa 44.0, which reports nothing"]}]
    assert first["installed"] == [{"release": "56.1", "patched": True, "since": None}]
    assert (first["drivers"][0]["driver_version"], first["boots"][0]["kernel"], first["limits"]) == ("2.15.0g", "6.12.0", [])

    second = past(folder, "--job", 4243)
    (use,), (efa,) = second["userspace"], second["efa"]
    assert use["patched"] and use["provider"]["patched"]
    assert (efa["opens"], efa["unreported_opens"], efa["unreported_reasons"], efa["reported"]) == (2, 0, [], [REPORT])
    assert efa["sent"][0]["version"] == REPORT and use["opened"] < efa["sent"][0]["time"] <= second["until"]

    assert [use["job"] for use in past(folder, "--until", first["userspace"][0]["closed"])["userspace"]] == ["4242"]
    assert [use["job"] for use in past(folder, "--since", use["opened"])["userspace"]] == ["4243"]
    text = run("versions", "--dir", folder).stdout
    for words in ("Installed: rdma-core 56.1 (patched)", "efa_0: train, user alice, job 4242, 2 processes; from",
                  "    libibverbs 44.0 (stock), provider efa 44.0 (stock), libfabric 1.22.0, nccl 2.21.5, ucx 1.15.0\n",
                  f"the device was sent {REPORT} at", "2 of 4 opens were not reported"):
        assert words in text


def test_a_window_in_which_nothing_changed_has_the_job_that_ran(host, folder):
    host.add_devices(2)
    Holders(host).start(77, job="sEKNKTV3WPV500", nodes=("uverbs0", "uverbs1"))
    with recording(host, folder):
        await_use(folder, lambda use: True)
        more_samples(folder)
        now = time.time()
        window = "--since", f"@{now:.3f}", "--until", f"@{now + 0.01:.3f}"
        assert len(past(folder, *window)["userspace"]) == 2
        more_samples(folder)
    assert [(use["device"], use["closed"]) for use in past(folder, *window, "mlx5_1")["userspace"]] == [("mlx5_1", None)]
    assert "mlx5_[0-1]: train" in run("versions", "--dir", folder, "--job", "sEKNKTV3WPV500").stdout
    for args, status, words in [
        (("--job", 4242), 1, "SLUID"), (("--since", f"@{now + 7200:.0f}"), 1, "no sample of that time"),
        (("--since", f"@{now + 120:.0f}"), 1, "no sample of that time"), (("mlx5_9",), 1, "no 'mlx5_9'"),
        (("--job", ""), 2, "--job"), (("--since", "then"), 2, "--since"),
    ]:
        result = run("versions", "--dir", folder, *args)
        assert (result.returncode, result.stdout) == (status, "") and words in result.stderr
    assert "ibv_health record makes it" in run("versions", "--dir", folder / "none").stderr


def test_older_histories_say_what_they_lack(tmp_path):
    node = Node("n1")
    node.holds(100, "mlx5_0", "-", "holder", 5, "command=a", "job=17", "scheduler=pbs", "libraries=unseen")
    folder = node.write(tmp_path)
    use, = past(folder, "--job", "17.server")["userspace"]
    assert (use["libraries"], use["patched"], use["provider"]) == (None, None, None)
    assert past(folder, "--since", f"@{START - 600}", "--until", f"@{START + 300}")["limits"] == [
        "10 min of that time is not on record"]
    assert past(TOP / "tests/samples/history-1")["limits"][-1] == "its recorder kept no processes and no versions"
    assert past(TOP / "tests/samples/history-1-holds")["efa"] == [
        {"device": "efa_0", "missing_step": "unknown", "sent": None, "reported": ["65.0"]}]


@pytest.mark.parametrize("content, patched, words", [
    (STOCK, False, "56.1 (stock), /"), (PATCHED, True, "56.1 (patched), /"), (b"IBVHEALTH_1.0", None, "56.1, /")])
def test_an_idle_node_shows_what_is_installed(host, tmp_path, content, patched, words):
    host.add_devices(1)
    add_library(host)
    host.write(f"{LIBDIR}/libibverbs.so.1.14.56.1", content)
    assert host.run("snapshot", tmp_path / "s").returncode == 0
    for root in host.path, tmp_path / "s":
        assert json.loads(run("versions", "--json", "--sysroot", root).stdout)["installed"] == {
            "release": "56.1", "path": f"/{LIBDIR}/libibverbs.so.1.14.56.1", "patched": patched}
    assert f"Installed: rdma-core {words}" in host.run("versions").stdout


def test_two_of_three_jobs_use_a_stock_library(host, tmp_path):
    device, holders = host.add_efa(), Holders(host)
    set_table(device, 1, 2)
    for job, paths, content in (1, CONTAINER, STOCK), (2, ["/bin/static"], None), (3, OURS, PATCHED):
        holders.start(job, *paths, job=job, content=content)
    entry, = versions(host)["devices"]
    assert [(it["patched"], it["provider"] and it["provider"]["patched"]) for it in entry["processes"]] == [
        (False, False), (None, None), (True, True)]
    assert (entry["efa"]["opens"], entry["efa"]["unreported_opens"], entry["efa"]["missing_step"]) == (3, 2, None)
    assert [reason[:17] for reason in entry["efa"]["unreported_reasons"]] == ["job 1 has a stock", "job 2 maps no lib"]
    text = host.run("versions").stdout
    assert "2 of 3 opens were not reported" in text and "reporting works" not in text
    assert "but 2 of 3 opens were not reported" in host.run("doctor").stdout
    assert host.run("snapshot", tmp_path / "s").returncode == 0
    assert run("versions", "--sysroot", tmp_path / "s").stdout == text
    holders.end(1, 2)
    assert "EFA_REPORT_VERSION=0" in versions(host)["devices"][0]["efa"]["unreported_reasons"][0]


def test_a_pipe_in_a_librarys_place_is_not_opened(host):
    host.add_devices(1)
    Holders(host).start(5, *OURS, content=PATCHED)
    host.make_stuck(f"proc/5/root{OURS[0]}")
    assert versions(host)["devices"][0]["processes"][0]["patched"] is None


@pytest.mark.parametrize("packages, version", [
    (["nvidia_nccl_cu12-2.21.5"], "2.21.5"), (["nvidia_nccl_cu11-2.19.3", "nvidia_nccl_cu12-2.21.5"], None), ([], None)])
def test_pips_nccl_has_the_version_of_its_package(host, packages, version):
    host.add_devices(1)
    Holders(host).start(5, "/venv/site-packages/nvidia/nccl/lib/libnccl.so.2", "/lib/libnccl-tuner.so.9.9")
    host.update({f"proc/5/root/venv/site-packages/{name}.dist-info/METADATA": "" for name in packages})
    assert versions(host)["devices"][0]["processes"][0]["stack"] == {"nccl": version}


def test_the_metrics_follow_the_installed_release_and_name_the_driver(host, folder, tmp_path):
    host.add_devices(1)
    add_library(host)
    host.update({f"{LIBDIR}/libibverbs.so.1.14.56.1": STOCK, "sys/module/mlx5_core/version": "24.10"})
    with recording(host, folder, "--textfile", tmp_path / "m"):
        now = shows(tmp_path / "m", "rdma_core_patched", 0)
        assert now['driver_info{device="mlx5_0",module="mlx5_core",version="24.10"}'] == 1
        assert any('rdma_core="56.1"' in name for name in now)
        host.update({f"{LIBDIR}/libibverbs.so.1.18.65.0": PATCHED, f"{LIBDIR}/libibverbs.so.1": None})
        host.link(f"{LIBDIR}/libibverbs.so.1", host.path / LIBDIR / "libibverbs.so.1.18.65.0")
        # Or else it is read again within five minutes.
        host.add_devices(1)
        wait_for(lambda: any('rdma_core="65.0"' in name for name in metrics(tmp_path / "m")))
    assert [(it["release"], bool(it["since"])) for it in past(folder)["installed"]] == [("56.1", False), ("65.0", True)]

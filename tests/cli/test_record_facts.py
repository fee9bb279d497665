# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What record keeps beside the counters, on a fixture: addresses, verdicts and who held the devices."""

import json

import pytest

from fixture import DOWN, TOP, run, validate
from recording import events, history, running, wait_for
from test_versions import LIBRARY, add_process, versions

SLURM = "0::/system.slice/slurmstepd.scope/job_4242/step_0/user/task_0"
OWN = "0::/user.slice/user-1000.slice/user@1000.service/app.slice"
POD = "8f6c1a2e-77d4-4b1c-9e55-31c0ffee4d05"


def messages(folder, code):
    lines = run("history", "--dir", folder, "--json", "--events").stdout.splitlines()
    return [event["message"] for event in events(map(json.loads, lines), code)]


def test_a_job_comes_and_goes(host, tmp_path):
    folder, device = tmp_path / "h", host.add_device("mlx5_0")
    host.write("sys/module/ib_uverbs/refcnt", 0)
    with running(host, "record", "--dir", folder, "--interval", "20ms"):
        wait_for(lambda: run("history", "--dir", folder).stdout.count("mlx5_0") > 3)
        add_process(host, 77, LIBRARY, "/usr/lib/libnccl.so.2.21.5").write("cgroup", SLURM)
        host.write("sys/module/ib_uverbs/refcnt", 1)
        assert wait_for(lambda: messages(folder, "device_opened")) == ["by train (pid 77, user 1000, job 4242)"]
        device.port.update({**DOWN, "lid": "0x9"})
        assert wait_for(lambda: messages(folder, "verdict_change"))[0].startswith("ok -> critical: ")
        assert wait_for(lambda: messages(folder, "address_change")) == ["lost lid 2, got lid 9"]
        host.write("proc/77", None)
        host.write("sys/module/ib_uverbs/refcnt", 0)
        wait_for(lambda: messages(folder, "device_closed"))

    document = validate(json.loads(run("explain", "--dir", folder, "--json", "--peer", 2).stdout), "explain")
    use, = document["userspace"]
    assert (use["job"], use["libraries"]) == ("4242", {"libibverbs": "44.0", "nccl": "2.21.5"})
    assert use["opened"] < document["suspects"][0]["time"] < use["closed"]
    assert document["peer"]["ports"] == [{"host": "n1", "device": "mlx5_0", "port": 1}]
    assert "SECRET" not in run("history", "--dir", folder, "--json").stdout + json.dumps(document)


def test_a_holder_that_is_ending_keeps_its_libraries(host, tmp_path):
    folder = tmp_path / "h"
    host.add_device("mlx5_0")
    host.write("sys/module/ib_uverbs/refcnt", 1)
    process = add_process(host, 77, LIBRARY, "/usr/lib/libnccl.so.2.21.5")
    with running(host, "record", "--dir", folder, "--interval", "20ms"):
        wait_for(lambda: run("history", "--dir", folder).stdout.count("mlx5_0") > 3)
        process.write("maps", b"")
        add_process(host, 78, LIBRARY).write("comm", "next")
        host.write("sys/module/ib_uverbs/refcnt", 2)
        wait_for(lambda: messages(folder, "device_opened"))

    uses = json.loads(run("explain", "--dir", folder, "--json").stdout)["userspace"]
    assert [use["libraries"] for use in uses if use["pid"] == 77] == [{"libibverbs": "44.0", "nccl": "2.21.5"}]


def test_a_stored_history_with_circumstances_opens():
    folder = TOP / "tests/samples/history-1-holds"
    assert [event["code"] for event in events(history(folder))] == [
        "device_opened", "state_change", "rate_change", "verdict_change", "efa_version", "device_closed"]
    document = validate(json.loads(run("explain", "--dir", folder, "--json", "--peer", "fe80::200:0:0:1").stdout), "explain")
    assert [(use["command"], use["job"], use["libraries"]) for use in document["userspace"]] == [
        ("train", "4242", {"libibverbs": "44.0", "nccl": "2.21.5"})]
    assert [row["version"] for row in document["efa_versions"]] == ["65.0"]
    assert document["peer"]["ports"][0]["device"] == document["suspects"][0]["device"] == "mlx5_0"


@pytest.mark.parametrize("cgroup, job", [
    (SLURM, ("4242", "slurm")),
    ("4:memory:/slurm/uid_1000/job_17/step_batch/task_0\n0::/", ("17", "slurm")),
    (f"0::/kubepods/burstable/pod{POD}/0123abcd", (POD, "kubernetes")),
    (f"0::/../../pod{POD}/0123abcd", (POD, "kubernetes")),
    (f"0::/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod{POD.replace('-', '_')}.slice/cri-1.scope",
     (POD, "kubernetes")),
    ("0::/system.slice/slurmd.service", (None, None)),
    ("0::/user.slice/job_7", (None, None)),
    ("0::/system.slice/n1_slurmstepd.scope/sEKNKTV3WPV500/step_batch/user/task_0", ("sEKNKTV3WPV500", "slurm")),
    ("0::/system.slice/slurmstepd.scope/system", (None, None)),
    ("3:cpuset:/slurm_n1/uid_1000/job_17/step_0", ("17", "slurm")),
    ("5:memory:/pbs_jobs.service/jobid/12345[2].server.example", ("12345[2]", "pbs")),
    ("0::/pbs_jobs.service/jobs/9025.1/1", ("9025", "pbs")),
    ("5:memory:/lsf/cluster1/job.815.800.1767571200/tsk.815.801", ("815", "lsf")),
    (f"0::/kubepods/pod{POD}/0123abcd/system.slice/slurmstepd.scope/job_5/step_0", ("5", "slurm")),
    # What a user can make.
    (f"{OWN}/myslurm/job_777", (None, None)),
    (f"{OWN}/slurmstepd.scope/job_777/step_0", (None, None)),
    (f"{OWN}/kubepods/pod{POD}", (None, None)),
    ("0::/lsf/cluster1/job.815.800/slurmstepd.scope/job_777/step_0", ("815", "lsf")),
    (f"0::/system.slice/slurmstepd.scope/job_{'7' * 200}/step_0", (None, None)),
])
def test_the_job_comes_from_the_cgroup(host, tmp_path, cgroup, job):
    host.add_device("mlx5_0")
    add_process(host, 77, LIBRARY).write("cgroup", cgroup)
    assert host.run("snapshot", tmp_path / "s").returncode == 0
    for root in host.path, tmp_path / "s":
        process, = json.loads(run("versions", "--json", "--sysroot", root).stdout)["devices"][0]["processes"]
        assert (process["job"], process["scheduler"]) == job


@pytest.mark.parametrize("path, stack", [
    ("/usr/lib/libnccl.so.2.21.5", {"nccl": "2.21.5"}),
    ("/venv/nvidia/nccl/lib/libnccl.so.2", {"nccl": None}),
    ("/opt/libfabric-1.22.0-abcdef/lib/libfabric.so.1.25.0", {"libfabric": "1.22.0"}),
    ("/opt/amazon/efa/lib/libfabric.so.1.25.0", {"libfabric": "so.1.25.0"}),
    ("/sw/ucx/1.15.0/lib/libucp.so.0.0.0", {"ucx": "1.15.0"}),
    ("/opt/aws-ofi-nccl/lib/libnccl-net.so.0.0.0", {"nccl-net": None}),
    ("/data/libnccl.txt", {}),
])
def test_libraries_have_a_version_where_their_names_tell(host, path, stack):
    host.add_device("mlx5_0")
    add_process(host, 77, LIBRARY, path)
    assert versions(host)["devices"][0]["processes"][0]["stack"] == stack

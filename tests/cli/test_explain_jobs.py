# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""explain on jobs that are slow, that hang or end, and whose fault is no port's own."""

import json

import pytest

from fixture import run
from jobs import Job
from segments import START

TRANSPORT = ["port_rcv_packets", "port_xmit_packets", "packet_seq_err", "out_of_sequence", "req_transport_retries_exceeded",
             "req_remote_invalid_request", "resp_local_length_error"]


def busy_job(folder, until=600):
    job = Job(folder, job=(0, until), counters=TRANSPORT)
    for node in job:
        for device in node.devices:
            for counter in TRANSPORT[:2]:
                node.rise(device, counter, 0, until, 10**6)
    return job


@pytest.fixture
def job(tmp_path):
    return busy_job(tmp_path)


def test_a_port_that_was_slow_all_along(job):
    job[2].mbps["mlx5_1"] = 200000
    assert job.firm() == [("slow_port", "n3", "mlx5_1")] and job.json()["outcome"] == "network"
    assert "it ran at 200 Gb/s, and the same rail of the other nodes at 400" in job.text()


@pytest.mark.parametrize("mts, lanes, firm", [(32000, 8, True), (16000, 16, True), (32000, 16, False)])
def test_a_narrow_pcie_link(job, mts, lanes, firm):
    for node in job:
        own = (mts, lanes) if node is job[2] else (32000, 16)
        node.holds(1, "mlx5_0", "-", "pcie_link", "0000:01:00.0", f"mts={own[0]}", f"lanes={own[1]}")
    assert job.suspects() == job.firm() == [("slow_port", "n3", "mlx5_0")] * firm


def test_a_fault_that_stood_needs_no_other_node(job):
    job[0].holds(1, "mlx5_1", 1, "fault", "width_low", "code=width_low", "severity=critical")
    del job[1:]
    assert job.firm() == [("slow_port", "n1", "mlx5_1")]


def test_rails_with_other_names_are_matched_by_their_order(job):
    job[2].mbps["mlx5_1"] = 100000
    for number, node in enumerate(job):
        path, = node.write(job.folder).iterdir()
        path.write_text(path.read_text().replace("mlx5_", f"ibp{number}s"))
    suspect, = json.loads(run("explain", "--json", *(f"--dir={job.folder / node.name}" for node in job)).stdout)["suspects"]
    assert (suspect["cause"], suspect["device"]) == ("slow_port", "ibp2s1")


def test_uneven_jobs_have_no_suspect(job):
    """Pipeline stages, a storage rail that is slower and lossy everywhere, and a checkpoint."""
    for stage, node in enumerate(job):
        node.carry("mlx5_0", 0, 600, 10**9 >> stage)
        node.carry("mlx5_1", 0, 600, 10**7)
        node.mbps["mlx5_1"] = 100000
        node.holds(1, "mlx5_1", 1, "fault", "port_differs", "code=port_differs", "severity=warning")
        node.rise("mlx5_1", "packet_seq_err", 0, 600, 5000)
        node.carry("mlx5_0", 300, 360, 0)
    assert job.suspects() == [] and job.json()["outcome"] == "running"


def test_a_slow_port_that_the_job_does_not_use(job):
    job[2].mbps["mlx5_1"] = 100000
    job[2].silence("mlx5_1", 0)
    assert job.suspects() == []


def test_half_the_nodes_of_another_kind_are_not_drained(job):
    for node in job[:3]:
        node.mbps["mlx5_1"] = 200000
    assert len(job.suspects()) == 1 and job.text("--format=hostlist") == ""


def test_a_lossy_port_and_its_partners(job):
    job[3].rise("mlx5_1", "packet_seq_err", 100, 600, 20000)
    for node in job[:3] + job[4:]:
        node.rise("mlx5_1", "out_of_sequence", 100, 600, 4000)
    assert job.suspects() == job.firm() == [("lossy_port", "n4", "mlx5_1")]


@pytest.mark.parametrize("first, last, each", [(0, 600, 20), (300, 302, 50000)])
def test_a_trickle_or_a_moment_of_loss_is_none(job, first, last, each):
    job[3].rise("mlx5_1", "packet_seq_err", first, last, each)
    assert job.suspects() == []


def test_every_port_loses_alike(job):
    for number, node in enumerate(job):
        for device in node.devices:
            node.rise(device, "packet_seq_err", 0, 600, 40000 + 5000 * number)
    suspect, = job.json()["suspects"]
    assert (suspect["cause"], len(suspect["ports"])) == ("path", 12) and "flow control" in " ".join(suspect["evidence"])


def test_packets_that_are_never_answered(tmp_path):
    job = Job(tmp_path, job=(0, 0), counters=TRANSPORT)
    for node in job[:2]:
        node.rise("mlx5_0", "port_xmit_packets", 100, 130, 16)
        node.rise("mlx5_0", "req_transport_retries_exceeded", 129, 130, 1)
    suspect, = job.json()["suspects"]
    assert (suspect["cause"], suspect["weak"], [it["host"] for it in suspect["ports"]]) == ("path", False, ["n1", "n2"])


def test_an_earlier_jobs_path_is_no_firm_suspect(tmp_path):
    job = Job(tmp_path, job=(450, 600), counters=TRANSPORT)
    for node in job[:2]:
        node.rise("mlx5_0", "port_xmit_packets", 10, 40, 16)
        node.rise("mlx5_0", "req_transport_retries_exceeded", 39, 40, 1)
    job[0].rise("mlx5_1", "req_remote_invalid_request", 100, 101, 1)
    job[4].rise("mlx5_1", "resp_local_length_error", 100, 101, 1)
    assert job.suspects() == [("path", "n1", "mlx5_1")] and job.firm() == []


def test_mtus_that_differ(job):
    job[0].rise("mlx5_1", "req_remote_invalid_request", 590, 591, 1)
    assert job.suspects() == []
    job[4].rise("mlx5_1", "resp_local_length_error", 590, 591, 1)
    assert job.firm() == [("path", "n1", "mlx5_1")] and "MTUs differ" in job.text()


@pytest.mark.parametrize("traffic, processes, outcome", [
    (400, None, "hung"), (400, 440, "hung"), (400, 402, "exited"), (600, None, "running")])
def test_what_became_of_the_job(tmp_path, traffic, processes, outcome):
    job = busy_job(tmp_path, traffic)
    job.run_until(processes)
    for node in job:
        node.holds(1, "mlx5_1", "-", "holder", 9, "command=daemon")
    assert (job.suspects(), job.json()["outcome"]) == ([], outcome) and "\nWhat to do: " in job.text()


def test_the_first_to_leave_is_named_though_the_rest_stay(tmp_path):
    job = busy_job(tmp_path, 400)
    for node in job:
        node.runs(1, 401 if node is job[3] else None)
    assert [job.json()[key] for key in ("outcome", "first_to_exit")] == ["exited", "n4"]


def test_a_job_gives_its_window(job):
    for node in job:
        node.runs(10, 100, job=7)
        node.runs(200, 300, job=8, pid=78)
    job[1].rise("mlx5_0", "link_downed", 99, 100, 1)
    job[2].rise("mlx5_0", "link_downed", 299, 300, 1)
    dirs = [f"--dir={node.write(job.folder)}" for node in job]
    for number, host in (7, "n2"), (8, "n3"):
        assert [it["host"] for it in json.loads(run("explain", "--json", "--job", number, *dirs).stdout)["suspects"]] == [host]


@pytest.mark.parametrize("behind", [10, 60, -60])
@pytest.mark.parametrize("began", [0, 100])
def test_a_wrong_clock_makes_no_firm_suspect(tmp_path, behind, began):
    job = Job(tmp_path, job=(began, 400), start=START + 70)
    job[2].start -= behind
    job[2].rise("mlx5_1", "local_ack_timeout_err", 400, 410, 50)
    job.time_out(400)
    assert job.firm() == []
    if began:
        assert "n3: its clock seems to be" in job.text() and job.suspects() == []
    elif behind > 0 and job.suspects():
        assert "unless its clock is that far behind" in job.text()


def test_a_fault_on_a_node_whose_clock_is_ahead_is_still_firm(tmp_path):
    job = Job(tmp_path, job=(100, 400))
    job[2].start += 60
    job[2].drop("mlx5_1", 400)
    assert job.firm() == [("link", "n3", "mlx5_1")] and "ahead of the others'" in job.text()

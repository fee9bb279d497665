# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""explain's judgement, on small incidents that are written out and on simulated ones."""

import json

import pytest

from fixture import TOP, run, validate
from incidents import CAUSES, Incident
from jobs import Job

@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def test_a_drop_and_its_victims(job):
    job[3].drop("mlx5_1", 380)
    job[3].holds(1, "mlx5_1", "-", "holder", 77, "command=python", "user=ada", "job=4242", "scheduler=slurm",
                 "library:libibverbs=65.0", "library:nccl=2.21.5")
    job.time_out(382)
    assert job.text("--nodes", "n[1-7]") == """\
Suspect: n4 mlx5_1/1, link at 03:06:19: the link went down, and stayed Down/Polling
From the records of 6 nodes, 2026-01-05 03:00:00 to 2026-01-05 03:10:00 UTC.
Most of the traffic stopped at 03:06:40.

1. n4 mlx5_1/1: link
  03:06:19  the link went down, and stayed Down/Polling
            its traffic stopped then
            it was in use by python of job 4242
  What to do: Clean, reseat or replace the cable and its transceivers, and check the switch port.

Victims, which show only effects:
  n[1-2] mlx5_1: local_ack_timeout_err rose; from 03:06:22

No data, so not known to be healthy:
  n7: it gave no answer

Userspace:
  n4 mlx5_1: python, user ada, job 4242, libibverbs 65.0, nccl 2.21.5

Limits of the record:
  n[1-3,5-6]: its recorder kept no addresses and no processes
"""
    use, = job.json()["userspace"]
    assert (use["host"], use["job"], use["libraries"], use["closed"]) == (
        "n4", "4242", {"libibverbs": "65.0", "nccl": "2.21.5"}, None)


def test_a_job_that_ends_has_no_suspect(job):
    for late, node in enumerate(job):
        for device in node.devices:
            node.carry(device, 400, 400 + 3 * late, 10**9)
    assert job.text().startswith("No suspect: the traffic stopped with no error")
    assert job.text("--nodes=n9").startswith("No suspect among the nodes with data, but 1 has none")


def test_a_burst_outranks_a_larger_trickle(job):
    job[0].rise("mlx5_0", "port_rcv_errors", 0, 600, 40)
    job[4].rise("mlx5_1", "symbol_error", 0, 600, 1)
    job[4].rise("mlx5_1", "symbol_error", 385, 395, 500)
    suspect, = job.json()["suspects"]
    assert (suspect["host"], suspect["cause"], suspect["weak"]) == ("n5", "link", False)
    assert "symbol_error rose by 5000 in 10 s, at up to 500 a second; usually 1 a second" in suspect["evidence"][0]


@pytest.mark.parametrize("first, last", [(0, 100), (300, 400), (200, 600)])
def test_errors_that_come_with_the_traffic_are_no_burst(tmp_path, first, last):
    job = Job(tmp_path, job=(first, last))
    job[2].rise("mlx5_0", "port_rcv_errors", first, last, 30)
    assert job.suspects() == []
    job[2].rise("mlx5_0", "port_rcv_errors", last - 20, last - 10, 600)
    assert job.suspects() == [("link", "n3", "mlx5_0")]


def test_a_few_errors_count_only_if_timeouts_follow(job):
    job[4].rise("mlx5_0", "symbol_error", 385, 387, 20)
    assert job.suspects() == []
    job.time_out(388)
    assert job.text().startswith("Suspect, on weak evidence: n5 mlx5_0/1, link at 03:06:26")


def test_what_the_job_outlived_and_what_came_after_it_rank_lower(job):
    job[0].rise("mlx5_0", "link_downed", 50, 51, 1)
    job[1].drop("mlx5_0", 480)
    job[2].rise("mlx5_0", "symbol_error", 385, 395, 200)
    first, *others = job.json()["suspects"]
    assert first["host"] == "n3" and not first["weak"]
    assert {it["host"]: (it["weak"], it["evidence"][-1]) for it in others} == {
        "n1": (True, "but the job's traffic went on long after it"),
        "n2": (True, "but the job's traffic had stopped before it")}


def test_a_switch_is_not_four_cables(job):
    for node in job[1:5]:
        node.drop("mlx5_1", 380)
    suspect, = job.json()["suspects"]
    assert suspect["cause"] == "fabric" and [it["host"] for it in suspect["ports"]] == ["n2", "n3", "n4", "n5"]


def test_three_cables_at_three_times_are_no_switch(job):
    for node, second in zip(job, (330, 360, 390)):
        node.drop("mlx5_1", second)
    assert job.suspects() == [("link", name, "mlx5_1") for name in ("n1", "n2", "n3")]


def test_an_adapter_that_takes_its_link_down_is_the_cause(job):
    job[2].event(378, "mlx5_0", "device_timeout", "no answer for 5 s")
    job[2].drop("mlx5_0", 380)
    assert job.suspects() == [("adapter", "n3", "mlx5_0")]


def test_a_pcie_link_that_retrains_lower(job):
    for second, lanes in (1, 16), (390, 4):
        job[2].holds(second, "mlx5_0", "-", "pcie_link", "0000:01:00.0", "mts=32000", f"lanes={lanes}")
    assert job.text().startswith(
        "Suspect: n3 mlx5_0/1, pcie at 03:06:30: the PCIe link of 0000:01:00.0 retrained from 32 GT/s x16 to 32 GT/s x4")


def test_a_record_that_stops_with_the_others_going_on(job):
    job[5].stop(380)
    job.time_out(384)
    assert job.suspects() == [("host", "n6", None)]


def test_records_that_all_stop_blame_no_host(job):
    for node in job:
        node.stop(380)
    assert job.suspects() == [] and "  n[1-6]: 4 min of that time is not on record\n" in job.text()


def test_a_silent_port(job):
    job[3].silence("mlx5_0", 360)
    assert job.text().startswith("Suspect, on weak evidence: n4 mlx5_0/1, silent_port at 03:05:59: its traffic stopped 4")
    job[3].rise("mlx5_0", "local_ack_timeout_err", 361, 370, 20)
    job.time_out(362)
    document = job.json()
    assert [(it["cause"], it["device"], it["weak"]) for it in document["suspects"]] == [("silent_port", "mlx5_0", False)]
    assert [it["host"] for it in document["victims"]] == ["n1", "n2"]


@pytest.mark.parametrize("peer", [
    "10.1.0.5", "::ffff:10.1.0.5", "0000:0000:0000:0000:0000:ffff:0a01:0005", "FE80::A288:C203:0:5",
    "21", "0x15", "dgid=::ffff:10.1.0.5", "rlid 21", "[rqpn 0x90 dlid=21 sl=0 port=1]", "remoteGids::ffff:10.1.0.5",
    "fi_addr_efa://[fe80::a288:c203:0:5]:0:7", "10.1.0.5@o2ib", "10.1.0.5@o2ib3", "n5:12001@mlx5_1",
    "fe:80:00:00:00:00:00:00:a2:88:c2:03:00:00:00:05",
])
def test_the_peer_is_mapped_to_its_port_and_breaks_a_tie(job, peer):
    for number, node in enumerate(job, 1):
        node.holds(1, "mlx5_1", 1, "addresses", "", f"lid={16 + number}", f"gid=fe80::a288:c203:0:{number}",
                   f"ip=10.1.0.{number}")
    for node in job[1], job[4]:
        node.drop("mlx5_1", 380)
    document = job.json("--peer", peer)
    assert document["peer"]["ports"] == [{"host": "n5", "device": "mlx5_1", "port": 1}]
    assert [it["host"] for it in document["suspects"]] == ["n5", "n2"]


def test_a_hosts_own_address_counts_only_if_no_port_has_it(job):
    job[1].holds(1, "", "-", "addresses", "", "ip=10.1.0.5", "ip=192.168.0.2")
    job[4].holds(1, "mlx5_1", 1, "addresses", "", "ip=10.1.0.5")
    assert "The peer 10.1.0.5 is n5 mlx5_1/1.\n" in job.text("--peer", "10.1.0.5")
    assert "The peer 192.168.0.2 is n2.\n" in job.text("--peer", "192.168.0.2")


@pytest.mark.parametrize("peer", ["10.0.0.5<53412>", "n5<53412>", "n5.cluster<53412>", "from peer 192.168.0.5<53412> with error 12"])
def test_a_side_channel_names_a_host_and_no_rail(job, peer):
    job.address()
    job[4].drop("mlx5_0", 390)
    job[4].drop("mlx5_1", 380)
    document = job.json("--peer", peer)
    assert document["peer"]["ports"] == [{"host": "n5", "device": None, "port": None}]
    assert document["suspects"][0]["device"] == "mlx5_1"


def test_several_peers_and_a_ports_late_address(job):
    job[0].holds(1, "mlx5_1", 1, "addresses", "", *(f"ip=10.9.0.{n}" for n in range(1, 40)))
    job[1].holds(1, "mlx5_0", 1, "addresses", "", "lid=7")
    assert "The peer 10.9.0.39 is n1 mlx5_1/1.\nThe peer 7 is n2 mlx5_0/1.\n" in job.text("--peer=10.9.0.39", "--peer=7")


def test_an_old_drop_of_a_switch_ranks_below_the_flap_that_stopped_the_job(tmp_path):
    job = Job(tmp_path, seconds=3000, job=(0, 2900))
    for node in job[1:5]:
        node.drop("mlx5_1", 100)
    job[5].rise("mlx5_0", "link_downed", 2899, 2900, 1)
    assert job.suspects("--until=@1767585000")[:2] == [("link", "n6", "mlx5_0"), ("fabric", "n2", "mlx5_1")]


def test_an_unknown_peer_is_said_to_be_so(job):
    assert "The peer 10.9.9.9 is in none of these records.\n" in job.text("--peer", "10.9.9.9")


def test_the_first_releases_history():
    result = run("explain", "--dir", TOP / "tests/samples/history-1", "--json")
    document = validate(json.loads(result.stdout), "explain")
    assert {(it["cause"], it["device"]) for it in document["suspects"]} == {("link", "mlx5_0"), ("adapter", "efa_0")}
    assert document["userspace"] == [] and "no addresses and no processes" in document["limits"][0]["text"]


def test_text_from_a_host_stays_text(job):
    job[0].holds(1, "mlx5_0", "-", "holder", 7, r"command=a\x1b[2J\x0a\xff")
    job[0].drop("mlx5_0", 380)
    assert "\x1b" not in job.text() and r"in use by a\x1b[2J\x0a" in job.text()
    assert job.json()["userspace"][0]["command"].startswith("a\x1b[2J\n")


def test_errors(job, tmp_path):
    folder = job[0].write(tmp_path)
    for args, status, message in [
        (("--dir", tmp_path / "missing"), 1, "ibv_health record makes it"),
        (("--dir", folder, "mlx5_7"), 1, "no such port"),
        (("--dir", folder, "--peer", "n5"), 2, "expected an IP address, a GID or a LID"),
        (("--dir", folder, "--nodes", "n[5-"), 2, "--nodes"),
        (("--from", "-", "--since", "-1m"), 2, "belong in the command that the nodes run"),
        (("--from", tmp_path / "missing"), 1, "cannot read"),
        (("--log", tmp_path / "missing"), 1, "cannot read"),
        (("--log", tmp_path), 1, "Is a directory"),
        (("--log", "-", "--from", "-"), 2, "cannot both read standard input"),
        (("--from", "-", "--job", "7"), 2, "belong in the command that the nodes run"),
        (("--dir", folder, "--job", "7"), 1, "no process of job 7"),
        (("--from", "/dev/null"), 1, "has no answer of a node"),
        (("--from", "/dev/zero"), 1, "over the limit"),
    ]:
        result = run("explain", *args)
        assert result.returncode == status and message in result.stderr, args
    assert "log has no error" not in run("explain", "--dir", folder, "--log", tmp_path / "missing").stdout
    result = run("explain", "--dir", folder, "--since", "-1m")
    assert result.returncode == 0 and result.stdout.startswith("No answer: there is no record of that time.")


@pytest.mark.parametrize("seed, cause", enumerate([*CAUSES, "none"], 1))
def test_simulated_incidents(tmp_path, seed, cause):
    incident = Incident(tmp_path, seed, cause, nodes=16)
    assert incident.mistake(validate(json.loads(incident.explain("--json")), "explain")) is None


@pytest.mark.parametrize("fields, suspects", [
    (["its member eth1 went down 1 time"], []),  # as hostinfo.2 wrote it
    (["eth1 dropped", "eth1"], []),
    (["the link went down 1 time"], [("link", "n4", "mlx5_1")])])
def test_a_members_drop_is_not_the_links(job, fields, suspects):
    job[3].lines[390].append(("event", "mlx5_1", 1, job[3].ms(390), 0, "link_flap", "", *fields))
    assert job.suspects() == suspects

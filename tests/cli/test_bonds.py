# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Bonds, and the rate of a port whose driver derives it."""

import json

import pytest

from nodes import add_bond, add_ethernet, add_netdev, fail_member
from recording import events, history, metrics, port, running, wait_for, watching
from verdict import check


def first_port(host):
    return check(host).document["devices"][0]["ports"][0]


def test_a_bond_is_the_sum_of_its_members(host):
    device = add_bond(host)
    assert check(host, "--min-rate", 400).findings == []
    listed = json.loads(host.run("--json").stdout)["devices"][0]["ports"][0]
    assert (listed["rate_mbps"], listed["bond"], listed["bond_mode"]) == (400000, "bond0", "802.3ad")
    assert listed["bond_members"] == [{"netdev": f"r0p{n}", "state": "active", "rate_mbps": 200000, "drops": 1} for n in (0, 1)]
    assert host.run("count", "--min-rate", 400).stdout == "1\n"
    assert "Rate: 200\n" in host.run("ibstat").stdout
    device.port.write("gid_attrs/ndevs/0", None)
    assert first_port(host)["rate_mbps"] == 400000


@pytest.mark.parametrize("change, words", [
    (fail_member, "is down"), (lambda member: member.write("carrier", 0), "is down"),
    (lambda member: member.write("bonding_slave/ad_aggregator_id", 2), "outside the aggregator"),
    (lambda member: member.write("bonding_slave/state", "backup"), "out of sync")])
def test_a_member_that_does_not_work(host, change, words):
    device = add_bond(host)
    change(device.members[0])
    device.port.write("rate", "40 Gb/sec (4X QDR)")
    verdict = check(host)
    assert verdict.codes == [("bond_degraded", "warning")]
    assert "r0p0" in verdict.findings[0]["message"] and words in verdict.findings[0]["message"]
    assert first_port(host)["rate_mbps"] == 200000
    assert "members of bond0" in check(host, "--min-rate", 400).one("rate_low")["advice"]
    host.add_devices(1)
    assert check(host, "--min-rate", 400, "--expect-ports", 1).status == "warning"


def test_a_bond_that_watches_its_members_is_not_asked_for_their_carrier(host):
    """Reading that file waits for the kernel's network lock."""
    device = add_bond(host)
    device.bond.write("bonding/miimon", 100)
    device.members[0].make_stuck("carrier")
    assert check(host, "--timeout", 2).findings == []


def test_a_backup_is_healthy_and_adds_no_rate(host):
    device = add_bond(host, "active-backup 1")
    assert check(host).findings == [] and first_port(host)["rate_mbps"] == 200000
    fail_member(device.members[1])
    assert check(host).codes == [("bond_degraded", "warning")]


def test_an_unreadable_member_is_unknown(host):
    add_bond(host).members[1].make_unreadable("bonding_slave/mii_status")
    assert check(host).codes == [("port_unreadable", "unknown")]


def test_a_bond_of_two_adapters_is_not_one_port(host):
    device = add_bond(host)
    device.members[1].write("device/infiniband/mlx5_7/node_type", "1: CA")
    fail_member(device.members[1])
    assert check(host).findings == [] and first_port(host)["bond"] is None


def test_each_member_flaps_on_its_own(host, tmp_path):
    members = add_bond(host).members
    args = "--state-file", tmp_path / "state"
    check(host, *args)
    for member in members:
        member.update({"carrier_down_count": 3, "bonding_slave/link_failure_count": 1})
    check(host, *args)
    assert [(f["severity"], f["message"][:31]) for f in check(host, *args).findings] == [
        ("warning", f"its member r0p{n} dropped 2 times") for n in (0, 1)]
    members[1].write("carrier_down_count", 4)
    worst = check(host, *args).findings[0]
    assert (worst["code"], worst["severity"]) == ("link_flap", "critical") and "r0p1" in worst["message"]


def test_watch_the_recorder_and_prometheus(host, tmp_path):
    member, textfile = add_bond(host).members[1], tmp_path / "prom"
    up = 'bond_member_up{device="mlx5_bond_0",port="1",netdev="r0p1"}'
    with running(host, "record", "--dir", tmp_path / "history", "--interval", "50ms", "--textfile", textfile), \
            watching(host) as watch:
        wait_for(lambda: metrics(textfile).get(up) == 1)
        assert metrics(textfile)[up.replace("_up", "_rate_bytes_per_second")] == 200e9 / 8
        fail_member(member)
        assert "r0p1" in watch.until_event("bond_change")["message"]
        watch.until(lambda line: port(line, "mlx5_bond_0")["rate_mbps"] == 200000)
        wait_for(lambda: metrics(textfile).get(up) == 0 and any("link_flap" in name for name in metrics(textfile)))
        assert any("bond_degraded" in name for name in metrics(textfile))
    assert {event["code"] for event in events(history(tmp_path / "history"))} == {
        "bond_change", "link_flap", "rate_change", "verdict_change"}


@pytest.mark.parametrize("driver", ["bnxt_en", "ice", "hns3", "erdma"])
@pytest.mark.parametrize("speed, mbps", [(400000, 400000), (50000, 50000), (-1, 100000), (4294967295, 100000)])
def test_a_derived_rate_comes_from_the_netdev(host, driver, speed, mbps):
    add_ethernet(host, "roce0", driver, "100 Gb/sec (4X EDR)", speed)
    assert first_port(host)["rate_mbps"] == mbps
    assert check(host, "--min-rate", 100).status == ("ok" if mbps >= 100000 else "critical")
    assert port(json.loads(host.run("watch", "--json", "--count", 1, "--interval", "20ms").stdout), "roce0")["rate_mbps"] == mbps
    assert "Rate: 100\n" in host.run("ibstat").stdout


def test_a_containers_own_netdev_does_not_give_the_rate(host):
    add_ethernet(host, "bnxt_re0", "bnxt_en", "100 Gb/sec (4X EDR)", 100000)
    host.write("sys/class/net/eth0", None)
    add_netdev(host, "eth0", speed=10000)
    assert check(host, "--min-rate", 100).findings == []


def test_the_history_names_the_member_that_dropped(host, tmp_path):
    member, folder = add_bond(host).members[1], tmp_path / "history"
    with running(host, "record", "--dir", folder, "--interval", "50ms", "--textfile", tmp_path / "textfile"):
        wait_for((tmp_path / "textfile").exists)
        member.write("carrier_down_count", 2)
        flap, = wait_for(lambda: [line for path in folder.glob("*.tsv") for line in path.read_text().splitlines()
                                  if line.startswith("event") and "\tlink_flap\t" in line])
    assert flap.split("\t")[-1] == "r0p1"

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""--topology: far ends and crossed cables, by what the real ibnetdiscover and lldpcli print about fixture hosts."""

import csv
import json
import os
import random
import re
import time

import pytest

from fabrics import by_rail, discover, listen, swap
from fixture import DOWN, ETHERNET, run, validate
from fleet import Fleet
from jobs import Job
from nodes import add_bond, add_netdev
from verdict import check


@pytest.fixture
def fleet(tmp_path):
    return Fleet(tmp_path, 8)


def topology(fleet, cables=None, **options):
    return discover(fleet.folder / f"fabric{time.monotonic_ns()}", cables or by_rail(fleet), **options)


def flap(node, rail):
    node.record()
    for ago in 1, 2:
        node.on(ago, rail, drops=2)


def far_end(fleet, path):
    link, = fleet.json("--topology", path)["links"]
    return link["switch"], link["switch_port"], link["switch_doubt"]


def flaws(fleet, *paths):
    return " | ".join(fleet.json(*(f"--topology={path}" for path in paths))["topology"]["flaws"])


def test_each_form_of_the_listing_names_the_switch_port(fleet):
    path = topology(fleet)
    assert "The topology has 32 of 32 cables, by rail." in fleet.assert_quiet("--topology", path)
    flap(fleet[5], 2)
    for name in "fabric.txt", "ports.txt", "grouped.txt":
        assert far_end(fleet, path.with_name(name)) == ("leaf2", "6", None) and not flaws(fleet, path.with_name(name))
    assert "Far end: leaf2 port 6, by a topology of" in fleet.merge("--topology", path).stdout
    (fleet.folder / "conf").write_text(f"[general]\ntopology = {path}\n")
    assert fleet.json("--config", fleet.folder / "conf")["links"][0]["switch"] == "leaf2"


@pytest.mark.parametrize("per_leaf", [8, 4, 3])
def test_two_swapped_rails(tmp_path, per_leaf):
    fleet = Fleet(tmp_path, 2 * per_leaf)
    fleet.assert_quiet("--topology", topology(fleet, by_rail(fleet, per_leaf)))
    path = topology(fleet, swap(by_rail(fleet, per_leaf), (fleet[-1], 0), (fleet[-1], 2)))
    assert fleet.crossed("--topology", path) == [(fleet[-1].name, "mlx5_0", "leaf6", "leaf4"),
                                                 (fleet[-1].name, "mlx5_2", "leaf4", "leaf6")]
    assert fleet.merge("--topology", path).returncode == 1


@pytest.mark.parametrize("layout", ["by rack", "one switch", "two rails a leaf", 1, 2, 3])
def test_a_fabric_that_is_not_cabled_by_rail_is_quiet(fleet, layout):
    draw = random.Random(layout)
    leaf = {"by rack": lambda n, rail: n // 3, "one switch": lambda n, rail: 0,
            "two rails a leaf": lambda n, rail: rail // 2}.get(layout, lambda n, rail: draw.randrange(6))
    cables = {(node, rail): (f"leaf{leaf(n, rail)}", 4 * n + rail + 1) for n, node in enumerate(fleet) for rail in range(4)}
    assert "not by rail" in fleet.assert_quiet("--topology", topology(fleet, cables))


def test_storage_nodes_may_use_any_leaf(fleet):
    cables = by_rail(fleet)
    for n, node in enumerate(fleet.add(3, rails=1, product="Storage")):
        cables[node, 0] = (f"leaf{n + 1}", 20)
    fleet.assert_quiet("--topology", topology(fleet, cables))


def test_rails_that_are_subnets_show_a_swap_without_a_topology(fleet):
    for node in fleet:
        for rail, device in enumerate(node.devices):
            subnet = {0: 1, 1: 0}.get(rail, rail) if node is fleet[3] else rail
            device.port.write("gids/0", f"fec0:0000:0000:{subnet:04x}:0200:{node.number:04x}:{rail:04x}:0001")
    merged = fleet.json()
    assert [(it["host"], it["device"], it["rail"]) for it in merged["miscabled"]] == [("n4", "mlx5_0", "mlx5_1"), ("n4", "mlx5_1", "mlx5_0")]
    assert not merged["differences"]


def test_a_listing_that_is_stale(fleet):
    path = topology(fleet)
    flap(fleet[0], 0)
    text = path.read_text()
    for ago, doubt, flaw in (9, "over a week old", "may be stale: it is 9 days old"), (4, "has been down since", ""):
        path.write_text(re.sub("generated on .*", f"generated on {time.ctime(time.time() - ago * 86400 - 7200)}", text))
        assert doubt in far_end(fleet, path)[2] and flaw in flaws(fleet, path)
        assert doubt in fleet.merge("--topology", path).stdout and doubt in fleet.merge("--topology", path, "--format=csv").stdout
    path.write_text(text)
    fleet[0].devices[0].port.write("lid", "0x999")
    assert "another LID" in far_end(fleet, path)[2] and "is stale: 1 of its ports" in flaws(fleet, path)


def test_a_card_that_moved_to_another_node(fleet):
    path = topology(fleet, describe=lambda node, rail: f"{dict(n1='n2', n2='n1').get(node.name, node.name)} mlx5_{rail}")
    flap(fleet[0], 0)
    assert "in another host" in far_end(fleet, path)[2] and not fleet.crossed("--topology", path)


def test_the_later_of_two_listings_counts(fleet):
    old = topology(fleet, swap(by_rail(fleet), (fleet[0], 0), (fleet[0], 1)))
    old.write_text(re.sub("generated on .*", f"generated on {time.ctime(time.time() - 3600)}", old.read_text()))
    new = topology(fleet)
    fleet.assert_quiet("--topology", new, "--topology", old)
    fleet.assert_quiet("--topology", old, "--topology", new)


def test_a_listing_of_another_fabric_or_of_a_part(fleet):
    other = Fleet(fleet.folder / "other", 12)[8:]
    flap(fleet[7], 0)
    path = topology(fleet, by_rail(other), describe=lambda node, rail: f"n{node.number - 4} mlx5_{rail}")
    assert "is of another fabric" in flaws(fleet, path) and far_end(fleet, path) == (None, None, None)
    path = topology(fleet, by_rail(fleet[:6]))
    assert "lacks 8 cables of n[7-8] mlx5_[0-3]" in flaws(fleet, path) and far_end(fleet, path) == (None, None, None)


@pytest.mark.parametrize("name", ["fabric.txt", "ports.txt"])
def test_wherever_a_listing_is_cut_it_is_right_or_says_so(tmp_path, name):
    fleet = Fleet(tmp_path, 12, rails=2)
    cables = by_rail(fleet)
    text, answers, path = topology(fleet).with_name(name).read_text(), fleet.answers(), tmp_path / "cut"
    truth = {(node.name, f"mlx5_{rail}", leaf, str(port)) for (node, rail), (leaf, port) in cables.items()}
    for size in random.Random(1).sample(range(len(text)), 150):
        path.write_text(text[:size])
        result = run("review", "--from=-", "--topology", path, "--format=csv", "--all", input=answers)
        found = {(it["host"], it["device"], it["switch"], it["switch_port"]) for it in csv.DictReader(result.stdout.splitlines())
                 if it["switch"]}
        assert found <= truth and (found == truth or result.returncode), size


def test_names_stay_text(fleet):
    path = topology(fleet)
    path.write_text(path.read_text().replace("leaf0", '=cmd|"\x1b[2J\x9b\u202e,%s%n'))
    flap(fleet[0], 0)
    for form in [], ["--format=csv"], ["--json"]:
        out = fleet.merge("--topology", path, *form).stdout
        assert "%s%n" in out and not re.search("[\x1b\x9b\u202e]", out)
    row, = csv.DictReader(fleet.merge("--topology", path, "--format=csv").stdout.splitlines())
    assert row["switch_port"] == "1" and not row["switch"].startswith("=")


def test_switches_that_nobody_named_are_told_apart(fleet):
    path = topology(fleet)
    path.write_text(re.sub(r"leaf\d", "Quantum-2 Mellanox Technologies", path.read_text()))
    flap(fleet[0], 1)
    assert far_end(fleet, path)[0] == "Quantum-2 Mellanox Technologies (0x0000000000007002)"
    assert fleet.json("--topology", path)["topology"]["by_rail"]


@pytest.mark.parametrize("text, words", [("", "is not the output of"), ("CA 'mlx5_0'\n", "is not the output of"),
                                         ("lldp.eth0.via=LLDP\nlldp.eth0.port.ifname=swp1\n", "no host labels")])
def test_a_file_that_is_no_listing(fleet, text, words):
    (fleet.folder / "file").write_text(text)
    result = fleet.merge("--topology", fleet.folder / "file")
    assert result.returncode == 3 and words in result.stderr


def test_check_names_the_switch_port_and_keeps_its_verdict_without(fleet):
    path = topology(fleet)
    fleet[2].devices[1].port.update(DOWN)
    finding, = check(fleet[2], "--topology", path).findings
    assert (finding["switch"], finding["switch_port"]) == ("leaf1", "3")
    assert "Its far end is leaf1 port 3" in fleet[2].run("check", "--topology", path).stdout
    (fleet.folder / "conf").write_text("[general]\ntopology = /missing\n")
    assert [node.run("check", "--config", fleet.folder / "conf").returncode for node in fleet[1:3]] == [0, 1]


def recorded_job(fleet):
    job = Job(fleet.folder / "job")
    for node, member in zip(job, fleet):
        for rail, device in enumerate(node.devices):
            lid = int((member.devices[rail].port.path / "lid").read_text(), 16)
            node.holds(1, device, 1, "addresses", "", f"lid={lid}", f"gid=fe80::200:{member.number:x}:{rail}:1")
    return job


def test_explain_names_the_switch_port_and_the_switch(fleet):
    path = topology(fleet)
    job = recorded_job(fleet)
    job[2].drop("mlx5_1", 395)
    suspect = job.json("--topology", path)["suspects"][0]
    assert [suspect[key] for key in ("cause", "host", "switch", "switch_port")] == ["link", "n3", "leaf1", "3"]
    for node in job[3:]:
        node.drop("mlx5_1", 395)
    suspect = job.json("--topology", path)["suspects"][0]
    assert (suspect["cause"], suspect["switch"]) == ("fabric", "leaf1") and "on the switch leaf1" in job.text("--topology", path)


def test_a_lid_in_a_log_leads_to_its_host(fleet):
    path = topology(fleet)
    lid = int((fleet[4].devices[1].port.path / "lid").read_text(), 16)
    log = "".join(f"[n{n}:20 :0:20] ib_mlx5_log.c:171  Transport retry count exceeded on mlx5_1:1/IB (synd 0x15 vend 0x81 hw_synd 0/0)\n"
                  f"[n{n}:20 :0:20] ib_mlx5_log.c:171  DCI QP 0x1 wqe[0]: SEND s-e [rqpn 0x90 rlid {lid}] [inl len 10]\n" for n in (1, 2, 3))
    suspect = validate(json.loads(run("explain", "--log=-", "--topology", path, "--json", input=log).stdout), "explain")["suspects"][0]
    assert [suspect[key] for key in ("host", "device", "switch", "switch_port")] == ["n5", "mlx5_1", "leaf1", "5"]


def test_lldp_names_far_ends_and_crossed_cables(tmp_path):
    fleet, cables = Fleet(tmp_path, 4, rails=0), {}
    for node in fleet:
        for rail in range(2):
            node.devices.append(node.add_device(f"mlx5_{rail}", {**ETHERNET, "gid_attrs/ndevs/0": f"eth{rail}"}))
            add_netdev(node, f"eth{rail}", node.devices[rail].pci)
            cables[node.name, f"eth{rail}"] = (f"leaf{rail}", f"swp{node.number}")
    path = listen(tmp_path / "lldp", swap(cables, ("n3", "eth0"), ("n3", "eth1")))
    flap(fleet[1], 1)
    for listing in path, path.with_name("clush-b.txt"):
        assert far_end(fleet, listing) == ("leaf1", "swp2", None) and not flaws(fleet, listing)
        assert fleet.crossed("--topology", listing) == [("n3", "mlx5_0", "leaf1", "leaf0"), ("n3", "mlx5_1", "leaf0", "leaf1")]
    os.utime(path, (time.time() - 10 * 86400,) * 2)
    assert "may be stale" in flaws(fleet, path)
    path.write_text("".join(line for line in path.read_text().splitlines(True) if not line.startswith("n2:")))
    assert "lacks 2 cables of n2" in flaws(fleet, path) and far_end(fleet, path)[0] is None


def test_bonds_to_two_switches_are_quiet_and_a_ticket_names_the_member(tmp_path):
    fleet, cables = Fleet(tmp_path, 4, rails=0), {}
    for node in fleet:
        for rail in range(2):
            node.devices.append(add_bond(node))
            for member in range(2):
                cables[node.name, f"r{rail}p{member}"] = (f"leaf{rail}{'ab'[(member + (node is fleet[0])) % 2]}", f"swp{node.number}")
    path = listen(tmp_path / "lldp", cables)
    assert "16 of 16 cables, by rail" in fleet.assert_quiet("--topology", path)
    flap(fleet[2], 1)
    fleet[2].on(1, 1, **{"bond_member:r1p1:drops": 4})
    link, = fleet.json("--topology", path)["links"]
    assert (link["member"], link["switch"], link["switch_port"]) == ("r1p1", "leaf1b", "swp3")

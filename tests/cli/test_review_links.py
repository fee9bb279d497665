# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""review: which links are listed, in which order, and their tickets."""

import csv
import json
import random
import shutil
import subprocess
import time

import pytest

from fixture import OUT, run
from fleet import DAY_MS, Fleet, today
from recording import more_samples, recording
from segments import Node


@pytest.fixture
def fleet(tmp_path):
    fleet = Fleet(tmp_path)
    fleet.record(35)
    return fleet


def days(node, rail, column, *values):
    """The last is yesterday's."""
    for ago, value in enumerate(reversed(values), 1):
        node.on(ago, rail, **{column: value})


def evidence(fleet):
    link, = fleet.json()["links"]
    return " | ".join(link["evidence"])


@pytest.mark.parametrize("seed", range(3))
def test_stray_errors_and_single_drops_are_quiet(fleet, seed):
    draw = random.Random(seed)
    for node in fleet:
        for rail in range(4):
            days(node, rail, "symbol_error", *(int(draw.expovariate(0.1)) * (draw.random() < 0.3) for _ in range(35)))
            node.on(draw.randint(1, 7), rail, drops=draw.randint(0, 1))
    days(fleet[0], 0, "port_rcv_errors", 1, 2, 4, 5, 6)
    fleet[1].on(1, 0, symbol_error=65535, drops=1)
    for ago in range(2, 8):
        fleet[1].on(ago, 0, drops=0)
    fleet.assert_quiet()


def test_what_a_bad_link_s_partners_count_lists_none_of_them(fleet):
    for column in "local_ack_timeout_err", "port_xmit_discards", "port_rcv_remote_physical_errors":
        days(fleet[0], 0, column, *[10**6] * 7)
    fleet.assert_quiet()


def test_errors_that_double_each_day(fleet):
    days(fleet[4], 2, "symbol_error", 10, 20, 40, 80, 160, 320)
    assert "it gets worse" in evidence(fleet) and fleet.links() == [("n5", "mlx5_2")]


def test_errors_are_held_against_like_ports(fleet):
    for node in fleet:
        for rail in range(4):
            days(node, rail, "symbol_error", *[2000 + 100 * rail] * 35)
    fleet.assert_quiet()
    days(fleet[0], 1, "symbol_error", *[25000] * 35)
    assert "25000 a day, and on like ports 2200" in evidence(fleet)


def test_a_fleet_of_bad_cables_does_not_hide_in_itself(fleet):
    for node in fleet:
        for rail in range(4):
            days(node, rail, "port_rcv_errors", *[50000] * 35)
    assert len(fleet.links()) == 24


def test_a_link_is_held_against_its_own_past(fleet):
    for node in fleet[1:]:
        for rail in range(4):
            days(node, rail, "symbol_error", *[900] * 35)
    days(fleet[0], 0, "symbol_error", *[3000] * 7)
    assert "that was 0 a day before" in evidence(fleet)


def test_the_worst_come_first(fleet):
    days(fleet[0], 0, "symbol_error", 10, 20, 40, 80, 160, 320)
    days(fleet[1], 1, "port_rcv_errors", 500, 400, 600)
    days(fleet[2], 2, "drops", 1, 0, 1)
    days(fleet[3], 3, "drops", 4, 3, 0, 9)
    assert fleet.links() == [("n4", "mlx5_3"), ("n3", "mlx5_2"), ("n2", "mlx5_1"), ("n1", "mlx5_0")]


def test_drops_of_a_whole_node_or_a_whole_rail_are_not_the_cables(fleet):
    for rail in range(4):
        days(fleet[0], rail, "drops", 1, 0, 2, 0, 0, 0)
    for node in fleet[1:]:
        days(node, 2, "drops", 1, 1)
    fleet.assert_quiet()
    for node in fleet:
        days(node, 1, "drops", 1, 1, 1)
    assert all("look there before the cable" in it["evidence"][0] for it in fleet.json()["links"] if it["device"] == "mlx5_1")
    assert len([device for _, device in fleet.links() if device == "mlx5_1"]) == 6


def test_the_window(fleet):
    for ago in 20, 21:
        fleet[0].on(ago, 0, drops=2)
    fleet.assert_quiet()
    fleet.node_args = ["--since", "-30d"]
    assert fleet.links() == [("n1", "mlx5_0")]
    fleet.node_args = ["--since", "-30d", "--until", "-25d"]
    assert fleet.links() == []


def test_a_record_follows_its_guid(fleet):
    days(fleet[0], 0, "drops", 3, 3)
    days(fleet[0], 0, "device", "ibp1s0", "ibp1s0")
    days(fleet[1], 1, "drops", 3, 3)
    days(fleet[1], 1, "guid", *["0x0000000000000777"] * 35)
    assert fleet.links() == [("n1", "mlx5_0")]


def test_a_port_that_is_gone_keeps_its_ticket(fleet):
    days(fleet[0], 3, "drops", 3, 3)
    fleet[0].remove_device(fleet[0].devices[3])
    assert "the node no longer has this port" in evidence(fleet)


def test_a_record_starts_afresh_at_a_repair(fleet):
    days(fleet[0], 0, "drops", 3, 3, 0, 0, 0)
    assert fleet.links()
    fleet[0].on(3, 0, repaired_ms=(today() - 3) * DAY_MS + 5000)
    fleet.assert_quiet()
    days(fleet[0], 0, "drops", 1, 1)
    assert "it dropped 2 times" in evidence(fleet) and "before which it dropped 6 times" in evidence(fleet)


@pytest.mark.parametrize("recorder_runs", [True, False])
def test_the_repaired_command_starts_it(fleet, recorder_runs):
    node = fleet[0]
    node.update({"proc/uptime": "3600.00 0", "run/ibv_health/.keep": ""})
    for rail in 0, 1:
        days(node, rail, "drops", 3 + rail, 0, 3)
    node.on(2, 1, drops=5)
    assert len(fleet.links()) == 2
    folder = node.path / "var/lib/ibv_health"
    if not recorder_runs:
        assert node.run("repaired", "mlx5_0").returncode == 0
    else:
        with recording(node, folder):
            assert node.run("repaired", "mlx5_0").returncode == 0
            more_samples(folder, 30)
        node.days = {}
        shutil.rmtree(node.path / "run")
    assert fleet.links() == [("n1", "mlx5_1")]


def test_segments_stand_in_where_there_are_no_rows(fleet):
    node = fleet[0]
    node.days = {}
    old = Node("ibv_health", start=int(time.time()) - 7200, ports=4)
    for second in 100, 200, 300:
        old.rise("mlx5_2", "link_downed", second - 1, second, 1)
    old.write(node.path / "var/lib")
    assert fleet.links() == [("n1", "mlx5_2")] and "it dropped 3 times" in evidence(fleet)


def test_what_the_record_lacks_is_said(fleet):
    fleet[0].days = {}
    fleet[1].days = {key: row for key, row in fleet[1].days.items() if key[0] < -3}
    days(fleet[2], 0, "symbol_error", "0+")
    text = fleet.merge().stdout
    assert "20 of 24 links on record" in text and "; none of n1." in text
    assert "n2: its record ends early" in text and "n3: a counter of a link's errors is at its maximum" in text


def test_a_ticket_and_its_row(fleet):
    node = fleet[4]
    fields = b"PN\x04MCX7SN\x0cMT2314X01234"
    node.devices[2].pci.write("vpd", b"\x82\x02\x00CX\x90" + bytes([len(fields), 0]) + fields + b"\x78")
    days(node, 2, "drops", 2, 0, 1)
    days(node, 2, "symbol_error", 4000, 9000, "65535+")
    node.on(1, 2, down_ms=95000, lowest_mbps=200000)
    text = fleet.merge().stdout
    for words in ("have not met real cables", "1. n5 mlx5_2/1: slot 0000:01:02.0, serial MT2314X01234, GUID 0x0200000500020001\n",
                  "it dropped 3 times", "symbol_error rose by at least 78535", "it has run at only 200 Gb/s",
                  f"{node.days[-3, 2]['day']} +4000, 2 drops;", "on n5: ibv_health repaired mlx5_2/1\n"):
        assert words in text
    row, = csv.DictReader(fleet.merge("--format=csv").stdout.splitlines())
    assert [row[key] for key in ("rank", "host", "serial", "drops", "down_ms", "errors", "switch")] == [
        "1", "n5", "MT2314X01234", "3", "95000", "78535", ""]
    fleet[0].days = {}
    shutil.rmtree(fleet[0].path / "var")
    rows = list(csv.DictReader(fleet.merge("--format=csv", "--all").stdout.splitlines()))
    assert len(rows) == 24 and [it["drops"] for it in rows[:6]] == ["3", "", "", "", "", "0"]


def test_a_year_of_bad_links_answers_in_16_kib(tmp_path):
    node, = Fleet(tmp_path, 1, rails=8)
    for rail, device in enumerate(node.devices):
        device.port.write("gids/0", f"fe80:0000:0000:0000:946d:ae03:00cd:{0xe72c + rail:04x}")
    subprocess.run([OUT / "test-bin/simulate-year", tmp_path / "year", str((today() - 365) * 86400)], check=True)
    answer = node.answer("--dir", tmp_path / "year", "--since", "-365d")
    assert len(answer) <= 16384
    assert len(json.loads(answer)["links"]) == 8
    assert json.loads(run("review", "--from=-", "--json", input=answer).stdout)["links"] == json.loads(answer)["links"]

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""review: the nodes that are unfit, differ from their kind, or give no answer."""

import json
import shutil
import subprocess

import pytest

from fixture import DOWN, ETHERNET, TOOL, run, validate
from fleet import Fleet
from nodes import add_bridge, add_gpu, add_netdev, add_vf
from setups import add_library, add_reporting, link


@pytest.fixture
def fleet(tmp_path):
    return Fleet(tmp_path)


def test_a_fleet_that_is_fine_takes_three_lines(fleet):
    assert "No link is judged" in fleet.assert_quiet()
    fleet.record()
    assert fleet.assert_quiet().splitlines()[:2] == ["OK: 6 nodes, and nothing stands out", "Compared 6 nodes of 1 kind."]
    assert fleet.json()["ports_on_record"] == 24


def test_several_kinds_of_node_are_quiet(fleet):
    for node in fleet.add(2, rails=1, product="Storage 2U"):
        node.write("proc/sys/kernel/osrelease", "5.14.0-427")
        node.devices[0].update({"fw_ver": "20.1.1", "ports/1/rate": "200 Gb/sec (4X HDR)"})
    for node in fleet.add(2, rails=2):
        node.devices[1].write("fw_ver", "28.1.1")
    for node in fleet.add(2):
        add_gpu(node, 0, node.devices[:1])
        add_bridge(node)
        node.write("proc/sys/kernel/osrelease", "6.11.0-nvidia")
    fleet.add(1, rails=1, product="Head")
    fleet.add(1, rails=0, product="Login")
    add_vf(fleet[0], fleet[0].devices[0])
    assert "12 nodes of 4 kinds; like no other: n13; without an adapter: n14" in fleet.assert_quiet()


def test_rails_may_differ_from_each_other(fleet):
    for node in fleet:
        node.devices[3].update({"fw_ver": "22.1.1", "board_id": "MT_0000000359", "ports/1/rate": "100 Gb/sec (4X EDR)"})
    fleet.assert_quiet()


def test_a_node_that_lost_every_adapter_is_not_excused(fleet):
    fleet.add(1, rails=0)
    assert [it["hosts"] for it in fleet.json()["unfit"]] == [["n7"]]


@pytest.mark.parametrize("name, usual, odd, expected", [
    ("fw_ver", "28.39.1002", "28.36.1", ("firmware", "28.36.1")),
    ("board_id", "MT_0000000838", "MT_0000000970", ("board", "MT_0000000970")),
    ("ports/1/pkeys/0", "0xffff", "0x8001", ("pkey", "0x8001")),
    ("ports/1/sm_lid", "0x1", "0x9", ("subnet", "0xfe80000000000000 with SM LID 9")),
    ("ports/1/rate", "400 Gb/sec (4X NDR)", "200 Gb/sec (4X HDR)", ("rate", "200 Gb/s")),
])
def test_a_port_that_differs(fleet, name, usual, odd, expected):
    for node in fleet:
        node.devices[1].write(name, odd if node is fleet[1] else usual)
    assert fleet.differences() == [(*expected, "n2", "mlx5_1")]
    assert fleet.json()["differences"][0]["device"] == "mlx5_1"


def test_software_that_differs_is_listed_once_for_each_minority(fleet):
    for node in fleet:
        add_library(node, "54.0" if node is fleet[4] else "56.1")
        node.write("sys/module/mlx5_core/version", "24.04" if node is fleet[0] else "24.10")
        node.link("sys/bus/pci/drivers/mlx5_core/module", node.path / "sys/module/mlx5_core")
    for node in fleet[1:3]:
        node.write("proc/sys/kernel/osrelease", "6.8.0-40-generic")
    assert fleet.differences() == [("kernel", "6.8.0-40-generic", "n2", "n3"), ("rdma_core", "54.0", "n5"),
                                   ("driver", "mlx5_core 24.04", "n1", "mlx5_0", "mlx5_1", "mlx5_2", "mlx5_3")]
    result = fleet.merge()
    assert result.returncode == 1 and "  n[2-3]: kernel is 6.8.0-40-generic, and usually 6.8.0-45-generic\n" in result.stdout


def test_a_slot_that_is_slow_from_birth_and_a_missing_port(fleet):
    for node in fleet:
        node.devices[0].pci.update(link(16, 16, 16, 16) if node is fleet[2] else link())
    fleet[3].remove_device(fleet[3].devices[3])
    assert fleet.differences() == [("ports", "3", "n4"), ("pcie_link", "16 GT/s x16", "n3", "mlx5_0")]


def test_names_that_moved_between_slots(fleet):
    odd, = fleet.add(1, rails=0)
    for name in "mlx5_1", "mlx5_0", "mlx5_2", "mlx5_3":
        odd.add_device(name)
    assert fleet.differences() == [("pci_address", "0000:01:01.0", "n7", "mlx5_0"), ("pci_address", "0000:01:00.0", "n7", "mlx5_1")]


def test_ethernet_settings(tmp_path):
    fleet = Fleet(tmp_path, 4, rails=0)
    for node in fleet:
        index = 5 if node is fleet[0] else 3
        device = node.add_device("mlx5_0", {**ETHERNET, "gid_attrs/ndevs/0": "eth0", f"gid_attrs/types/{index}": "RoCE v2",
                                            f"gids/{index}": "0000:" * 5 + "ffff:0a00:0001"})
        add_netdev(node, "eth0", device.pci, mtu=1500 if node is fleet[1] else 9000)
    assert fleet.differences() == [("mtu", "1500", "n2", "mlx5_0"), ("gid_index", "5", "n1", "mlx5_0")]


def test_an_efa_report_that_is_off(tmp_path):
    fleet = Fleet(tmp_path, 3, rails=0)
    for node in fleet:
        device = node.add_efa()
        add_reporting(device, "disabled" if node is fleet[2] else "enabled")
    fleet[0].write("sys/class/infiniband/efa_0/host_info/sent", b"")
    assert fleet.differences() == [("efa_report", "parameter_off", "n3", "efa_0")]


def test_what_is_unknown_has_no_vote(fleet):
    for node in fleet[:4]:
        node.write("proc/sys/kernel/osrelease", None)
    fleet.assert_quiet()


def test_unfit_nodes_are_folded_and_a_dead_port_is_no_difference(fleet):
    for node in fleet[1:3]:
        node.devices[2].port.update(DOWN)
    fleet.node_args = ["--config", fleet.folder / "conf"]
    (fleet.folder / "conf").write_text("[check]\nexpect_ports = 4\n")
    merged = fleet.json()
    assert [(it["hosts"], it["status"], it["finding"]) for it in merged["unfit"]] == [(["n2", "n3"], "critical", "too_few_ports")]
    assert (merged["status"], merged["differences"]) == ("critical", [])
    assert fleet.merge().stdout.startswith("CRITICAL: 6 nodes: 2 unfit\n")


def test_a_fleet_with_everything_wrong_fits_a_screen_until_all_is_asked_for(tmp_path):
    fleet = Fleet(tmp_path, 12, rails=2)
    fleet.record()
    for node in fleet:
        node.devices[0].write("fw_ver", f"28.{node.number}")
    for node in fleet[::3]:
        for ago in 1, 2:
            node.on(ago, 1, drops=2)
    assert len(fleet.merge().stdout.splitlines()) < 32 and "3 of 4; --all has the rest" in fleet.merge().stdout
    assert fleet.merge("--all").stdout.count("firmware is") == 11


@pytest.mark.parametrize("command", ["clush {} 2>&1", "clush -b {} 2>&1", "pdsh {} 2>&1"])
def test_real_launchers_and_nodes_without_an_answer(fleet, command):
    if not shutil.which(command.split()[0]):
        pytest.skip("needs clush and pdsh")
    fleet.record()
    fleet[2].write("proc/sys/kernel/osrelease", "6.5")
    fleet.answers()
    (fleet.folder / "node").write_text(f"""case $1 in
n5) echo "ssh: connect to host n5 port 22: No route to host" >&2; exit 255;;
n6) echo "bash: line 1: ibv_health: command not found" >&2; exit 127;;
esac
exec {TOOL} review --since -7d --json --sysroot $1""")
    text = subprocess.run(command.format("-R exec -w 'n[1-6]' bash node %h"), shell=True, cwd=fleet.folder,
                          stdout=subprocess.PIPE, text=True).stdout
    result = run("review", "--from=-", "--nodes=n[1-7]", "--json", input=text)
    merged = validate(json.loads(result.stdout), "review")
    assert (result.returncode, merged["no_data"], merged["differences"][0]["hosts"]) == (3, ["n5", "n6", "n7"], ["n3"])


def test_a_node_that_warns_is_not_taken_for_one_without_an_answer(fleet):
    fleet[0].devices[0].port.update(DOWN)
    text = fleet.answers() + "clush: n1: exited with exit code 2\npdsh@head: n1: ssh exited with exit code 2\n"
    assert json.loads(run("review", "--from=-", "--json", input=text).stdout)["no_data"] == []


@pytest.mark.parametrize("text", ["", "n1: {}\n", "n1: hello\n"])
def test_no_answer_at_all_is_unknown(text):
    result = run("review", "--from=-", input=text)
    assert result.returncode == 3 and result.stdout.startswith("UNKNOWN")


def test_answers_that_are_cut_or_of_explain_are_named(fleet):
    first, second = (node.answer() for node in fleet[:2])
    explained = run("explain", "--json", "--dir", fleet.folder).stdout
    merged = json.loads(run("review", "--from=-", "--json", input=f"n1: {first}n2: {second[:300]}\nn3: {explained}").stdout)
    assert (merged["status"], merged["no_data"]) == ("unknown", ["n2", "n3"])


def test_one_node_says_what_it_has(fleet):
    node = fleet[0]
    node.record()
    node.on(2, 1, symbol_error=7, drops=1)
    validate(json.loads(node.answer()), "review")
    result = node.run("review")
    assert result.returncode == 0 and "n1, R9000: kernel 6.8.0-45-generic" in result.stdout
    assert [line.split()[-4:] for line in result.stdout.splitlines() if "mlx5_1/1" in line] == [["1", "symbol_error", "7", "-"]]
    assert "mlx5_0" not in node.run("review", "mlx5_1").stdout
    assert node.run("review", "mlx5_9").returncode != 0


@pytest.mark.parametrize("args", ["--nodes n1", "--from - --since -1d", "--since soon", "--dir a --dir b", "--from /missing",
                                  "--topology /missing"])
def test_bad_arguments(args):
    result = run("review", *args.split(), input="")
    assert result.returncode == 3 and result.stderr.startswith("ibv_health")

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Which ports count: their roles, which are spare, and how operands name them."""

import json
import re

import pytest

from fixture import DISABLED, DOWN, ETHERNET, Host, run, validate
from nodes import TRAFFIC, add_bridge, add_switchdev, add_vf
from recording import metrics
from setups import add_roce, doctor
from verdict import check


def roles(result):
    document = validate(json.loads(result.stdout), "host")
    return {f"{device['name']}/{port['port']}": port["role"] for device in document["devices"] for port in device["ports"]}


def test_every_way_in_gives_the_same_roles(host, tmp_path):
    add_vf(host, host.add_device("mlx5_0"))
    add_switchdev(host, 2)
    add_bridge(host)
    host.add_device("smi0", uverbs=False)
    wanted = {"mlx5_0/1": "network", "mlx5_1/1": "virtual", "mlx5_2/1": "representor", "mlx5_2/2": "representor",
              "mlx5_2/3": "network", "smi0/1": "management", **{f"mlx5_{n}/1": "management" for n in range(3, 7)}}
    assert host.run("snapshot", tmp_path / "saved").returncode == 0
    for result in (host.run("--json"), host.run("check", "--json"), host.run("doctor", "--json"),
                   Host(tmp_path / "saved").run("--json"), run("--json", "--from-ibstat", "-", input=host.run().stdout)):
        assert roles(result) == wanted
    for role in "network", "virtual", "representor", "management":
        assert int(host.run("count", "--role", role).stdout) == list(wanted.values()).count(role)
    assert host.run("count", "--role", "spare").returncode == 2
    assert check(host).document["left_out"] == {"virtual": 1, "representor": 2, "management": 5, "foreign": 0}
    first, second = host.run("check").stdout.splitlines()
    assert first == "OK: 2 good ports (up: 2 at 400 Gb/s)"
    assert re.findall(r"(\d+) (\w+) ports? \(", second) == [("1", "virtual"), ("2", "representor"), ("5", "management")]


@pytest.mark.parametrize("passed_through", [False, True])
def test_a_bridge_fills_no_count_and_its_counters_are_not_read(host, passed_through):
    rails = host.add_devices(8)
    for function in add_bridge(host, passed_through):
        function.port.make_stuck("counters/symbol_error")
    assert check(host, "--expect-ports", 8, "--min-rate", 400).findings == []
    for rail in rails[:4]:
        rail.port.update(DOWN)
    assert check(host, "--expect-ports", 8).status == "critical"


def test_what_only_looks_like_a_bridge(host):
    """Two ports on two sockets share a GUID, and VFs take the functions beside their parent."""
    for n in range(4):
        host.add_device(f"mlx5_{n}", {"rate": "100 Gb/sec (4X EDR)"}, {"sys_image_guid": "0200:0000:0000:0001"})
    parent = host.add_device("mlx5_4", address="0000:ab:00.0")
    for n in 1, 2, 3:
        host.add_pci(f"0000:ab:00.{n}").link("physfn", parent.pci.path)
    assert set(roles(host.run("--json")).values()) == {"network"}


def test_vfs_fill_no_count(host):
    rails = host.add_devices(8)
    for rail in rails[:7]:
        rail.port.update(DOWN)
    for _ in range(7):
        add_vf(host, rails[7])
    assert check(host, "--expect-ports", 8).status == "critical"
    assert run("check", "--expect-ports", 8, "--from-ibstat", "-", input=host.run().stdout).returncode == 2


def test_a_vf_is_judged_for_its_errors_while_it_is_up(host, tmp_path):
    vf = add_vf(host, host.add_device("mlx5_0"), {"hw_counters/rx_icrc_encapsulated": 0, "rate": "10 Gb/sec (4X SDR)"})
    args = "--state-file", tmp_path / "state", "--min-rate", 400
    assert check(host, *args).findings == []
    vf.port.write("hw_counters/rx_icrc_encapsulated", 1)
    assert check(host, *args).codes == [("counter_errors", "warning")]
    vf.port.update({**DISABLED, "hw_counters/rx_icrc_encapsulated": 2})
    assert check(host, *args).findings == []
    host.remove_device(vf)
    assert check(host, *args).findings == []


def test_switchdev(host):
    device = add_switchdev(host, 256)
    for num in range(9, 257):
        device.update({f"ports/{num}/{name}": value for name, value in DISABLED.items()})
    assert check(host).findings == check(host, "mlx5_0", "--expect-ports", "all").findings == []
    assert doctor(host).exit == 0
    device.uplink.update(DOWN)
    assert check(host, "--expect-ports", 1).status == check(host).status == "critical"


def test_a_switchdev_function_has_its_counters_once(host):
    add_switchdev(host, 3)
    assert [bool(port["counters"]) for port in check(host).document["devices"][0]["ports"]] == [False, False, False, True]


def test_an_uplink_that_does_roce_is_the_first_port(host):
    add_switchdev(host, 3).port.update({"gids/0": "fe80:0000:0000:0000:0200:0000:0000:0001", "cap_mask": "0x00010000"})
    assert list(roles(host.run("--json")).values()) == ["network"] + ["representor"] * 3


def test_a_named_port_is_a_network_port(host):
    add_vf(host, host.add_device("mlx5_0"), DOWN)
    add_switchdev(host, 2).port.update(DOWN)
    assert check(host, "mlx5_*").status == "ok"
    assert check(host, "mlx5_1").status == check(host, "mlx5_2/1").status == "critical"
    host.write("etc/rdma/ibv_health.conf", "[port mlx5_1/1]")
    assert check(host).codes == [("port_down", "critical")]


@pytest.mark.parametrize("files, severity", [
    (DOWN, "notice"), (DISABLED, "notice"), ({"rate": "100 Gb/sec (4X EDR)", **TRAFFIC}, "notice"),
    ({**DOWN, **TRAFFIC}, "warning"), ({**DISABLED, **TRAFFIC}, "warning"), ({"state": "2: INIT"}, "warning")])
def test_a_port_is_spare_unless_it_is_meant_to_be_used(host, files, severity):
    host.add_devices(9)
    host.add_device("mlx5_9", files)
    assert [finding["severity"] for finding in check(host, "--gpu", "H100").findings] == [severity]
    host.write("etc/rdma/ibv_health.conf", "[port mlx5_0/1]")
    assert check(host, "--gpu", "H100").status == "ok"


def test_a_port_that_was_seen_up_is_not_spare(host, tmp_path):
    port = host.add_devices(2, counters=False)[1].port
    host.write("etc/rdma/ibv_health.conf", "[flaps]\nwarning_for = 1ms\n[check]\nexpect_ports = 1")
    check(host, "--state-file", tmp_path / "state")
    port.update(DOWN)
    check(host, "--state-file", tmp_path / "state")
    assert check(host, "--state-file", tmp_path / "state").codes == [("port_down", "warning")]
    assert check(host).status == "ok"


def test_a_device_that_libibverbs_refuses(host):
    host.add_devices(1)
    host.update({"ibv_health-snapshot/format": 1, "ibv_health-snapshot/replies/mlx5_0/verbs": "3 outcome\n0 errno"})
    assert check(host, "--expect-ports", 1).codes == [("verbs_unavailable", "warning")]
    assert check(host).codes == [("verbs_unavailable", "notice")]


def test_a_vm_whose_rails_are_vfs_is_quiet(host):
    host.add_devices(8, files={"hca_type": "MT4126"}, port={"cap_mask": "0xa651ec48"})
    assert check(host, "--gpu", "H100").findings == []
    assert run("check", "--gpu", "H100", "--from-ibstat", "-", input=host.run().stdout).stdout.startswith("OK: 8 good")


def test_a_pod_that_has_only_its_vfs_is_quiet(host):
    for n, vf in enumerate(host.add_devices(2)):
        vf.pci.link("physfn", host.add_pci(f"0000:c{n}:00.0", files={"infiniband_verbs/uverbs9/ibdev": "hidden"}).path)
    assert check(host, "--expect-ports", 2).findings == []


def test_a_pod_that_sees_a_few_gids_is_quiet(host, tmp_path):
    for n in range(4):
        add_roce(host, f"mlx5_{n}", f"net{n}").port.update({"gids/0": ":".join(["0000"] * 8), "gid_attrs/ndevs/0": None})
    assert check(host, "--expect-ports", 4, "--min-rate", 400).findings == []
    host.run("record", "--count", 1, "--interval", "20ms", "--dir", tmp_path / "history", "--textfile", tmp_path / "prom")
    assert metrics(tmp_path / "prom")["status"] == 0


def test_a_healthy_node_takes_a_few_lines(host):
    host.add_devices(8, port={"counters/port_xmit_wait": 2**32 - 1, "counters/VL15_dropped": 65535})
    host.add_devices(4, port={**ETHERNET, "rate": "200 Gb/sec (2X NDR)"})
    lines = host.run("check", "--gpu", "H100").stdout.splitlines()
    assert len(lines) == 5 and "(and 15 like it: mlx5_0/1, mlx5_1/1, " in lines[3] and "cable" not in "".join(lines)
    assert len(check(host, "--gpu", "H100").findings) == 20


@pytest.mark.parametrize("other, config, lost", [
    ({}, "", True), ({"rate": "200 Gb/sec (4X HDR)"}, "", False), ({"rate": "200 Gb/sec (2X NDR)"}, "", False),
    (DOWN, "[port mlx5_1/1]\nmin_lanes = 4", True)])
def test_a_half_port_has_lost_lanes_only_if_something_shows_it(host, other, config, lost):
    host.add_device("mlx5_0", other)
    host.add_device("mlx5_1", {"rate": "200 Gb/sec (2X NDR)"})
    host.write("etc/rdma/ibv_health.conf", config)
    [finding] = [f for f in check(host, "--min-rate", 400).findings if (f["code"], f["device"]) == ("rate_low", "mlx5_1")]
    assert ("2 of 4 lanes" in finding["advice"]) == lost


@pytest.mark.parametrize("words, ports", [
    (["mlx5_0:1"], "0/1"), (["mlx5_0,mlx5_1"], "0/1 0/2 1/1"), (["mlx5_*"], "0/1 0/2 1/1 10/1"), (["mlx5_?:1"], "0/1 1/1"),
    (["=mlx5_1:1,mlx5_0/2,"], "0/2 1/1"), (["mlx5_1, mlx5_10"], "1/1 10/1"), (["mlx5"], "0/1 0/2 1/1 10/1"),
    (["mlx5_", "^=mlx5_0:2,mlx5_1"], "0/1 10/1"), (["--exclude", "mlx5_0:1,mlx5_1?,efa*"], "0/2 1/1"),
    (["mlx5_0/1", "mlx5_0/2", "--exclude", "mlx5_0/2"], "0/1")])
def test_operands_as_for_nccl(host, tmp_path, words, ports):
    host.add_devices(2)[0].add_port(2)
    host.add_device("mlx5_10")
    host.add_efa()
    wanted = [f"mlx5_{port}" for port in ports.split()]
    result = host.run("check", "--json", *words)
    assert result.returncode == 0 and list(roles(result)) == wanted
    assert host.run("count", *words).stdout == f"{len(wanted)}\n"
    assert re.findall(r"\[port (.*)\]", host.run("baseline", *words).stdout) == [", ".join(wanted)]
    host.run("record", "--count", 1, "--interval", "20ms", "--dir", tmp_path / "history")
    for result in host.run("watch", "--json", "--count", 1, "--interval", "20ms", *words), \
            run("history", "--json", "--dir", tmp_path / "history", *words):
        assert [f"{port['device']}/{port['port']}" for port in json.loads(result.stdout)["ports"]] == wanted


@pytest.mark.parametrize("word", ["mlx5_0 mlx5_1", "mlx5_0:", "mlx5_0:x", ",", "", "8", "NCCL_IB_HCA=mlx5_0", "$HCA",
                                  "\u2013json", "\u201cmlx5_0\u201d", "mlx5_0;mlx5_1", "x" * 64, "/dev/infiniband/uverbs0"])
def test_what_cannot_be_a_device_is_a_usage_error(host, word):
    host.add_devices(2)
    result = host.run("check", word)
    assert (result.returncode, result.stdout) == (3, "") and "expected DEVICE" in result.stderr


def test_a_glob_that_matches_nothing_is_missing(host):
    host.add_devices(2)
    assert check(host, "mlx5_*", "efa*").codes == check(host, "mlx5_0", "mlx5_*:2").codes == [("port_missing", "critical")]

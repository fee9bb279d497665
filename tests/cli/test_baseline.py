# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A baseline of a good node, against its siblings."""

import pytest

from fixture import DOWN, run
from nodes import add_bond, add_ipoib, add_vf
from recording import metrics
from setups import link, put_behind
from verdict import check


@pytest.fixture
def node(host):
    host.rail, host.bond = host.add_device("mlx5_0"), add_bond(host)
    put_behind(host, host.rail, link(width=4), ("0000:00:01.0", link(width=4, max_width=4)))
    host.ipoib = add_ipoib(host, host.rail)
    return host


def adopt(host):
    result = host.run("baseline")
    assert result.returncode == 0
    host.write("etc/rdma/ibv_health.conf", result.stdout)
    return result.stdout


def recorded_status(host, tmp_path):
    host.run("record", "--count", 1, "--interval", "20ms", "--dir", tmp_path / "history", "--textfile", tmp_path / "prom")
    return metrics(tmp_path / "prom")["status"]


def narrower_slot(node):
    node.rail.pci.write("current_link_width", 2)
    node.rail.pci.write("../max_link_width", 2)


def slower_slot(node):
    node.rail.pci.write("current_link_speed", "16.0 GT/s PCIe")
    node.rail.pci.write("../max_link_speed", "16.0 GT/s PCIe")


def other_slot(node):
    node.bond.write("device", None)
    node.bond.link("device", node.add_pci("0000:5e:00.0").path)


@pytest.mark.parametrize("change, words", [
    (narrower_slot, "PCIe width x2, but the baseline has x4"), (slower_slot, "PCIe speed 16 GT/s"),
    (other_slot, "PCI address 0000:5e:00.0"), (lambda node: node.bond.bond.write("mtu", 1500), "MTU 1500"),
    (lambda node: node.ipoib.write("mtu", 2044), "MTU 2044"), (lambda node: node.rail.port.write("pkeys/0", "0x7fff"), "0x7fff"),
    (lambda node: node.ipoib.write("operstate", "down"), "IPoIB down"), (lambda node: node.rail.pci.write("net", None), "IPoIB absent"),
    (lambda node: node.bond.bond.write("bonding/slaves", "r1p0"), "bond members r1p0, but")])
def test_what_differs(node, tmp_path, change, words):
    adopt(node)
    assert check(node).findings == [] and recorded_status(node, tmp_path) == 0
    change(node)
    finding = check(node).one("baseline_differs")
    assert finding["severity"] == "warning" and words in finding["message"]
    assert recorded_status(node, tmp_path) > 0


def test_the_active_mtu_of_an_open_device(host):
    host.add_devices(1)
    replies = "1 outcome\n4 1.state\n5 1.phys_state\n{} 1.mtu_bytes"
    host.update({"ibv_health-snapshot/format": 1, "ibv_health-snapshot/replies/mlx5_0/verbs": replies.format(4096)})
    assert "\nmtu = 4096\n" in adopt(host)
    host.write("ibv_health-snapshot/replies/mlx5_0/verbs", replies.format(2048))
    assert check(host).codes == [("baseline_differs", "warning")]
    assert check(host, "--no-open").codes == [("minimum_unchecked", "notice")]


def test_an_unreadable_pkey_is_unknown(node):
    adopt(node)
    node.rail.port.make_unreadable("pkeys/0")
    assert check(node).codes == [("port_unreadable", "unknown")]


def test_what_saved_text_cannot_show_is_a_notice(host):
    put_behind(host, host.add_device("mlx5_0"), link(), ("0000:00:01.0", link()))
    adopt(host)
    result = run("check", "--from-ibstat", "-", "--config", host.path / "etc/rdma/ibv_health.conf", input=host.run().stdout)
    assert result.returncode == 0 and "[minimum_unchecked]" in result.stdout


def test_a_fabric_without_ipoib_is_quiet(host):
    device = host.add_device("mlx5_0")
    assert "ipoib" not in adopt(host) and check(host).findings == []
    add_ipoib(host, device, operstate="down")
    assert check(host).findings == []


def test_a_pods_vf_is_left_out(host):
    vf = add_vf(host, host.add_device("mlx5_0"))
    assert "mlx5_1" not in adopt(host)
    vf.port.update(DOWN)
    assert check(host).findings == []


def test_check_and_the_recorder_judge_pcie(host, tmp_path):
    put_behind(host, host.add_device("mlx5_0"), link(8, 4), ("0000:00:01.0", link(8, 4)))
    assert check(host).codes == [("pcie_degraded", "warning")] and recorded_status(host, tmp_path) == 1


def test_the_file_of_a_failed_baseline_is_refused(host, tmp_path):
    device = host.add_device("mlx5_0", DOWN)
    default = host.path / "etc/rdma/ibv_health.conf"
    default.parent.mkdir(parents=True)
    with default.open("w") as file:
        assert host.run("baseline", stdout=file).returncode == 1
    device.add_port(1)
    result = host.run("check")
    assert result.returncode == 3 and "baseline failed" in result.stderr
    (tmp_path / "empty").touch()
    for result in host.run("check", "--config", tmp_path / "empty"), host.run("check", "--config", "/dev/stdin", input=""):
        assert result.returncode == 3 and "is empty" in result.stderr
    assert check(host, "--config", "/dev/null").status == "ok"

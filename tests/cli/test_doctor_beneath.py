# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What doctor says of GPUs and addresses, and when it is by design."""

import struct

import pytest

from fixture import Host
from nodes import add_gpu, add_vf
from setups import add_roce, doctor

ROOT = "sys/devices/pci0000:00/0000:00:01.0"
UPSTREAM = f"{ROOT}/0000:40:00.0"


def config(control):
    """AER comes first, and points to ACS."""
    space = bytearray(4096)
    space[0x100:0x104] = struct.pack("<I", 0x148 << 20 | 0x10001)
    space[0x148:0x150] = struct.pack("<IHH", 0x1000d, 0x5f, control)
    return bytes(space)


@pytest.fixture
def node(host):
    host.rail = host.add_device("mlx5_0")
    add_gpu(host, 0, [host.rail])
    host.update({"sys/module/nvidia_peermem/version": "570.86", "proc/cpuinfo": "flags\t: fpu vme"})
    for bridge in ROOT, UPSTREAM, f"{UPSTREAM}/0000:60:00.0", f"{UPSTREAM}/0000:60:08.0", f"{UPSTREAM}/0000:60:09.0":
        host.update({f"{bridge}/class": "0x060400", f"{bridge}/config": config(0)})
        host.link(f"sys/bus/pci/devices/{bridge[-12:]}", host.path / bridge)
    return host


@pytest.mark.parametrize("bridge, control, found", [
    (f"{UPSTREAM}/0000:60:00.0", 0x1d, True), (f"{UPSTREAM}/0000:60:08.0", 0x20, True), (f"{UPSTREAM}/0000:60:08.0", 0x01, False),
    (f"{UPSTREAM}/0000:60:09.0", 0x1d, False), (ROOT, 0x1d, False)])
def test_acs(node, tmp_path, bridge, control, found):
    node.write(f"{bridge}/config", config(control))
    assert doctor(node).codes == [("acs_redirects", "warning", "mlx5_0")] * found
    assert not found or f"setpci -s {bridge[-12:]} ECAP_ACS+6.w=0000" in doctor(node).findings[0]["advice"]
    node.run("snapshot", tmp_path / "saved")
    assert doctor(Host(tmp_path / "saved")).findings == doctor(node).findings
    node.write("proc/cpuinfo", "flags\t: fpu hypervisor lahf_lm")
    assert doctor(node).findings == []


def test_acs_without_root(node):
    node.write(f"{UPSTREAM}/0000:60:08.0/config", bytes(64))
    assert (doctor(node).steps["gpu"], doctor(node).exit) == ("not_checked", 0)


@pytest.mark.parametrize("kind, files, found", [
    ("DMA-FQ", {}, True), ("identity", {}, False), ("DMA", {"sys/class/dmi/id/sys_vendor": "QEMU"}, False),
    ("DMA", {"proc/driver/nvidia/gpus/0000:80:00.0/information": "Model: NVIDIA GB200"}, False)])
def test_the_iommu(node, kind, files, found):
    node.rail.pci.write("iommu_group/type", kind)
    node.update(files)
    assert doctor(node).codes == [("iommu_translates", "notice", "mlx5_0")] * found


@pytest.mark.parametrize("kernel, driver, found", [
    ("6.8.0-45-generic", "Open Kernel Module", False), ("6.8.0", "Kernel Module", True), ("5.4.0", "Open Kernel Module", True)])
def test_gpu_memory_without_peermem(node, kernel, driver, found):
    node.update({"proc/sys/kernel/osrelease": kernel, "proc/driver/nvidia/version": f"NVRM version: NVIDIA UNIX {driver} 570"})
    assert doctor(node).findings == []
    node.write("sys/module/nvidia_peermem", None)
    assert doctor(node).codes == [("peer_memory_missing", "notice", None)] * found


def test_like_ports_that_differ(host):
    host.write("ibv_health-snapshot/format", 1)
    for n, (index, mask) in enumerate([(3, 8), (5, 8), (3, 0)]):
        add_roce(host, f"mlx5_{n}", f"eth{n}").port.update({
            "gid_attrs/types/2": "IB/RoCE v1", f"gids/{index}": f"0000:0000:0000:0000:0000:ffff:0a00:000{n}",
            f"gid_attrs/types/{index}": "RoCE v2"})
        host.write(f"ibv_health-snapshot/replies/eth{n}/ethtool", f"{mask} pfc.enabled")
    add_roce(host, "mlx5_9", "eth9", files={"board_id": "MT_other"}).port.write("gid_attrs/types/2", "RoCE v2")
    found = doctor(host)
    assert found.codes == [("gid_index_differs", "notice", "mlx5_1"), ("pfc_differs", "notice", "mlx5_2")]
    assert found.findings[1]["advice"].endswith("dcb pfc set dev eth2 prio-pfc all:off 3:on")


@pytest.mark.parametrize("second, settings, count", [
    ("0000000A", {}, 2), ("0001000A", {}, 0), ("0000000A", {"all/arp_ignore": 1}, 0), ("0000000A", {"eth0/arp_filter": 1}, 1)])
def test_arp(host, second, settings, count):
    routes = "Iface\tDestination\tGateway\tFlags\tRefCnt\tUse\tMetric\tMask\tMTU\tWindow\tIRTT"
    for n, network in enumerate(["0000000A", second]):
        add_roce(host, f"mlx5_{n}", f"eth{n}")
        routes += f"\neth{n}\t00000000\t0100000A\t0003\t0\t0\t0\t00000000\t0\t0\t0\neth{n}\t{network}\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0"
    defaults = {f"{netdev}/{name}": 0 for netdev in ("all", "eth0", "eth1") for name in ("arp_ignore", "arp_filter")}
    host.update({"proc/net/route": routes, **{f"proc/sys/net/ipv4/conf/{k}": v for k, v in {**defaults, **settings}.items()}})
    assert [code[:2] for code in doctor(host).codes] == [("arp_ambiguous", "warning")] * count


def test_a_limited_pkey(host):
    host.add_device("mlx5_0", {"pkeys/0": "0x7fff"})
    host.add_device("mlx5_1", {"pkeys/0": "0x8001"})
    assert doctor(host).codes == [("pkey_limited", "notice", "mlx5_0")]


def test_a_guid_of_zero(host):
    parent = host.add_device("mlx5_0")
    for device in parent, add_vf(host, parent), host.add_efa():
        device.write("node_guid", "0000:0000:0000:0000")
    assert [code for code in doctor(host).codes if code[0] == "guid_zero"] == [("guid_zero", "warning", "mlx5_0")]


def test_text_hides_the_steps_that_do_not_apply(host):
    host.add_devices(1)
    text, steps = host.run("doctor").stdout, doctor(host).steps
    assert steps["gpu"] == steps["mic"] == "not_applicable"
    assert [line.split()[0] for line in text.splitlines()[1:]] == [name for name in steps if steps[name] != "not_applicable"]

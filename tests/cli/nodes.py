# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Parts of real nodes for a fixture host, laid out as their drivers do."""

from fixture import ETHERNET, Folder
from setups import link, put_behind

TRAFFIC = {"counters/port_rcv_data": 10**12, "counters/port_rcv_packets": 10**9}


def add_vf(host, parent, port=None):
    vf = host.add_device(f"mlx5_{host.count}", {"cap_mask": "0xa651ec48", **(port or {})},
                         {"hca_type": "MT4126", "sys_image_guid": (parent.path / "sys_image_guid").read_text().strip()})
    vf.pci.link("physfn", parent.pci.path)
    return vf


def add_switchdev(host, representors, uplink=None):
    """Every port is without GIDs and capabilities, and the uplink is the last."""
    bare = {**ETHERNET, "gids/0": None, "cap_mask": "0x00000000"}
    device = host.add_device(f"mlx5_{host.count}", bare, counters=representors < 20)
    for num in range(2, representors + 1):
        device.add_port(num, bare, counters=representors < 20)
    device.uplink = device.add_port(representors + 1, {**bare, **(uplink or {})})
    return device


def add_bridge(host, passed_through=False):
    """The NVSwitch bridge of an HGX B200 board."""
    return [host.add_device(
        f"mlx5_{host.count}", {"rate": "100 Gb/sec (2X HDR)", "cap_mask": "0xa751ec48" if n > 1 else "0xa751e848"},
        {"sys_image_guid": "cc40:f303:0027:f62e"}, address=None if passed_through else f"0000:ab:00.{n}") for n in range(4)]


def add_netdev(host, name, function=None, **files):
    parent = function.path if function else host.path / "sys/devices/virtual"
    netdev = Folder(parent / "net" / name)
    netdev.update({"type": 1, "mtu": 9000, "carrier": 1, "carrier_down_count": 1, "operstate": "up", "dev_port": 0, **files})
    host.link(f"sys/class/net/{name}", netdev.path)
    if function:
        (netdev.path / "device").symlink_to(f"../../../{function.path.name}")
    return netdev


def add_ethernet(host, name, driver, rate, speed):
    device = host.add_device(name, {**ETHERNET, "rate": rate, "gid_attrs/ndevs/0": f"eth{host.count}"},
                             counters=False, driver=driver)
    device.netdev = add_netdev(host, f"eth{device.index}", device.pci, speed=speed)
    return device


def add_bond(host, mode="802.3ad 4", speed=200000):
    """The RDMA device is on the first function, and shows that function's rate."""
    n = host.count
    device = host.add_device(f"mlx5_bond_{n}", {**ETHERNET, "rate": "200 Gb/sec (2X NDR)", "gid_attrs/ndevs/0": f"bond{n}",
                                                "gids/1": "0000:0000:0000:0000:0000:ffff:0a00:0001"})
    functions = [device.pci, host.add_pci(device.pci.path.name[:-1] + "1", files={"class": "0x020000"})]
    device.bond = add_netdev(host, f"bond{n}", **{
        "bonding/mode": mode, "bonding/slaves": f"r{n}p1 r{n}p0", "bonding/ad_aggregator": 1 if "ad" in mode else ""})
    device.members = [add_netdev(host, f"r{n}p{i}", function, speed=speed, **{
        "bonding_slave/mii_status": "up", "bonding_slave/link_failure_count": 0,
        "bonding_slave/state": "backup" if i and "backup" in mode else "active",
        "bonding_slave/ad_aggregator_id": 1 if "ad" in mode else "N/A"}) for i, function in enumerate(functions)]
    for member in device.members:
        member.link("master", device.bond.path)
    return device


def fail_member(member):
    member.update({"bonding_slave/mii_status": "down", "carrier": 0, "speed": -1, "carrier_down_count": 2})


def add_ipoib(host, device, **files):
    return add_netdev(host, f"ib{device.index}", device.pci, **{"type": 32, "mtu": 4092, **files})


def add_gpu(host, switch, adapters, slot=0, model="NVIDIA H100 80GB HBM3"):
    """A GPU and adapters under one PCIe switch, which a second call may add a GPU to."""
    root, upstream = f"0000:00:{switch + 1:02x}.0", f"0000:{switch + 0x40:02x}:00.0"
    below = f"0000:{switch + 0x60:02x}"
    for n, adapter in enumerate(adapters):
        put_behind(host, adapter, link(), (root, link()), (upstream, link()), (f"{below}:{n + 8:02x}.0", link()))
    address = f"0000:{0x80 + 2 * switch + slot:02x}:00.0"
    gpu = Folder(host.path / "sys/devices/pci0000:00" / root / upstream / f"{below}:{slot:02x}.0" / address)
    gpu.update({"vendor": "0x10de", "device": "0x2330", "class": "0x030200"})
    host.link(f"sys/bus/pci/devices/{address}", gpu.path)
    host.write(f"proc/driver/nvidia/gpus/{address}/information", f"Model: \t\t {model}\nIRQ: 1")

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A healthy host with one device of each kind, and something for every command to read."""

from fixture import ETHERNET, Folder, Host

LIBRARIES = "usr/lib/x86_64-linux-gnu"
LINK = {"current_link_speed": "32.0 GT/s PCIe", "max_link_speed": "32.0 GT/s PCIe",
        "current_link_width": 16, "max_link_width": 16}


def add_infiniband(host):
    names = ["link_downed", "port_rcv_data", "port_xmit_data", "symbol_error", "unicast_rcv_packets"]
    device = host.add_device("mlx5_0", {f"counters/{name}": 1 for name in names}, counters=False)
    device.pci.update(LINK)
    return device


def add_roce(host):
    device = host.add_device("mlx5_1", {
        **ETHERNET, "gid_attrs/ndevs/0": "eth1", "gids/1": "0000:0000:0000:0000:0000:ffff:0a00:0001",
        "counters/port_rcv_data": 1, "hw_counters/packet_seq_err": 1, "hw_counters/lifespan": 10}, counters=False)
    netdev = Folder(device.pci.path / "net/eth1")
    netdev.update({"mtu": 9000, "carrier_down_count": 1, "carrier": 1, "speed": 400000, "bonding_slave/mii_status": "up",
                   "bonding_slave/ad_aggregator_id": 1, "bonding_slave/link_failure_count": 0})
    host.link("sys/class/net/eth1", netdev.path)
    bond = Folder(device.pci.path / "bond0")  # here, a fault in it counts as one in this device
    bond.update({"bonding/slaves": "eth1", "bonding/mode": "802.3ad 4", "bonding/ad_aggregator": 1})
    host.link("sys/class/net/bond0", bond.path)
    netdev.link("master", bond.path)
    return device


def add_efa(host):
    device = host.add_efa()
    device.port.update({"hw_counters/rx_bytes": 1, "hw_counters/rx_drops": 1})
    device.update({
        "host_info/format": 1, "host_info/state": "ready", "host_info/error": 0, "host_info/sent": "65.0+hostinfo.1",
        "host_info/versions": "65.0+hostinfo.1 2 1 sent\n(unreported) 3 1 -\n(invalid) 0 0 -\n(other) 0 0 -"})
    return device


def add_software(host):
    library = f"{LIBRARIES}/libibverbs.so.1.14.44.0"
    host.update({
        library: "", "etc/passwd": "jobs:x:1000:1000::/:/bin/sh", "proc/sys/kernel/osrelease": "6.12.0",
        "etc/rdma/ibv_health.conf": "[general]\nversion = 1\n[flaps]\nwindow = 1h",
        "sys/module/mlx5_core/version": "24.10-1.1.4", "sys/module/mlx5_core/taint": "OE",
        "proc/driver/nvidia/gpus/0000:80:00.0/information": "Model: \t NVIDIA A100-SXM4-80GB",
        "proc/self/limits": "Max locked memory         unlimited            unlimited            bytes",
        "proc/self/status": "CapEff:\t0000000000000000", "proc/self/uid_map": "0 0 4294967295",
        "proc/70/comm": "train", "proc/70/stat": "70 (train) S 1 1 1 0 -1 4194560 0",
        "proc/70/status": "Name:\ttrain\nTgid:\t70\nUid:\t1000\t1000\t1000\t1000\nNSpid:\t70",
        "proc/70/maps": f"7f00-7f10 r-xp 00000000 08:01 12     /{library}\n"
                        "7f10-7f20 r-xp 00000000 08:01 13     /opt/lib/libnccl.so.2.21.5",
        "proc/70/cgroup": "0::/system.slice/slurmstepd.scope/job_4242/step_0/user/task_0",
        "sys/module/ib_uverbs/refcnt": 1,
    })
    host.link(f"{LIBRARIES}/libibverbs.so.1", host.path / library)
    for provider in "mlx5", "efa":
        host.write(f"etc/libibverbs.d/{provider}.driver", f"driver {provider}")
        host.write(f"{LIBRARIES}/libibverbs/lib{provider}-rdmav34.so", "")
    for module in "ib_core", "ib_uverbs", "rdma_ucm", "ib_umad":
        Folder(host.path / "sys/module" / module)
    host.update({"dev/infiniband/rdma_cm": b"", "dev/infiniband/umad0": b""})
    (Folder(host.path / "proc/70/fd").path / "3").symlink_to("/dev/infiniband/uverbs0")


def build(path):
    """The host; its .devices are by name."""
    host = Host(path)
    host.devices = {device.path.name: device for device in (add_infiniband(host), add_roce(host), add_efa(host))}
    add_software(host)
    return host

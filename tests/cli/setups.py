# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Adds to a fixture host the parts that doctor looks at, and runs doctor on it."""

import json

from fixture import ETHERNET, Folder, validate

LIBDIR = "usr/lib/x86_64-linux-gnu"
NO_GID = ":".join(["0000"] * 8)


class Diagnosis:
    def __init__(self, result):
        self.document = validate(json.loads(result.stdout), "doctor")
        self.exit = result.returncode
        self.findings = self.document["findings"]
        self.codes = [(f["code"], f["severity"], f["device"]) for f in self.findings]
        self.steps = {step["name"]: step["status"] for step in self.document["steps"]}
        self.details = {step["name"]: step["detail"] for step in self.document["steps"]}

    def only(self, code):
        [finding] = self.findings
        assert finding["code"] == code
        return finding


def doctor(host, *args, **options):
    return Diagnosis(host.run("doctor", "--json", *args, **options))


def placeholder(text):
    return f"#ibv_health-snapshot {text}"


def as_snapshot(host):
    """Makes it the snapshot of a whole host, where what is missing does not exist."""
    host.update({"ibv_health-snapshot/format": 1, "ibv_health-snapshot/source": "host"})


def add_library(host, release="56.1", provider_release="56.1"):
    host.update({
        "etc/libibverbs.d/mlx5.driver": "# a comment\n\tdriver mlx5",
        f"{LIBDIR}/libibverbs.so.1.14.{release}": b"", f"{LIBDIR}/libmlx5.so.1.25.{provider_release}": b"",
    })
    lib = host.path / LIBDIR
    host.link(f"{LIBDIR}/libibverbs.so.1", lib / f"libibverbs.so.1.14.{release}")
    host.link(f"{LIBDIR}/libibverbs/libmlx5-rdmav34.so", lib / f"libmlx5.so.1.25.{provider_release}")


def set_memlock(host, soft, hard=None, capabilities=0, uid_map="0 0 4294967295"):
    host.update({
        "proc/self/limits": f"Limit Soft Hard Units\nMax locked memory   {soft}   {hard or soft}   bytes",
        "proc/self/status": f"Name:\tx\nCapEff:\t{capabilities:016x}", "proc/self/uid_map": uid_map,
    })


def add_roce(host, name, netdev, mtu=9000, address="0a00:0001", files=None):
    gid = f"0000:0000:0000:0000:0000:ffff:{address}" if address else NO_GID
    host.update({"sys/class/net/lo/mtu": 65536, f"sys/class/net/{netdev}/mtu": mtu})
    return host.add_device(
        name, {**ETHERNET, "gid_attrs/ndevs/0": netdev, "gids/1": NO_GID, "gids/2": gid}, files, counters=False)


def link(speed=32, width=16, max_speed=32, max_width=16):
    return {
        "current_link_speed": f"{speed:.1f} GT/s PCIe", "current_link_width": width,
        "max_link_speed": f"{max_speed:.1f} GT/s PCIe", "max_link_width": max_width,
    }


def put_behind(host, device, own, *bridges):
    """Moves a device's function behind bridges, (address, files) from the root port down."""
    parent = host.path / "sys/devices/pci0000:00"
    for address, files in bridges:
        parent /= address
        Folder(parent).update(files)
    address, name = device.pci.path.name, device.path.name
    for old in f"sys/bus/pci/devices/{address}", f"sys/class/infiniband/{name}":
        host.write(old, None)
    device.pci.write("driver", None)
    device.pci.path = device.pci.path.rename(parent / address)
    device.path = device.pci.path / "infiniband" / name
    device.port.path = device.path / "ports/1"
    device.pci.update(own)
    device.pci.link("driver", host.path / "sys/bus/pci/drivers/mlx5_core")
    host.link(f"sys/bus/pci/devices/{address}", device.pci.path)
    host.link(f"sys/class/infiniband/{name}", device.path)


def add_mic(host, name, state="online", scif_status="online"):
    """MPSS writes neither file with a newline."""
    host.update({f"sys/class/mic/{name}/state": state.encode(), f"sys/class/mic/{name}/scif_status": scif_status.encode()})


def add_scif(host):
    port = {"link_layer": "Unknown", "rate": "40 Gb/sec (4X QDR)"}
    device = host.add_device("scif0", port, {"node_type": "4: RNIC", "board_id": None}, counters=False, driver=None)
    device.pci.update({"vendor": "0x8086", "device": "0x225c", "class": "0x0b4000"})
    host.write("sys/class/mic/ctrl/version", "3.8.6")


def add_reporting(device, state, error=0):
    device.update({
        "host_info/format": 1, "host_info/state": state, "host_info/error": error, "host_info/sent": "65.0+hostinfo.1",
        "host_info/versions": "65.0+hostinfo.1 2 0 sent\n(unreported) 0 0 -\n(invalid) 0 0 -\n(other) 0 0 -",
    })

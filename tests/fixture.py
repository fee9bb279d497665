# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Builds the files of a host that we lack, and runs ibv_health as a user does."""

import json
import os
import shutil
import subprocess
from pathlib import Path

TOP = Path(__file__).resolve().parents[1]
OUT = Path(os.environ.get("OUT") or (TOP / "build/bin").resolve().parent)
TOOL = os.environ.get("IBV_HEALTH") or str(OUT / "bin/ibv_health")
CAPTURES = TOP.parent / "shared/captures"

DOWN = {"state": "1: DOWN", "phys_state": "2: Polling", "rate": "10 Gb/sec (4X SDR)"}
DISABLED = {**DOWN, "phys_state": "3: Disabled"}
ETHERNET = {"link_layer": "Ethernet", "lid": "0x0", "sm_lid": "0x0"}

PMA_COUNTERS = """
    VL15_dropped excessive_buffer_overrun_errors link_downed link_error_recovery
    local_link_integrity_errors multicast_rcv_packets multicast_xmit_packets
    port_rcv_constraint_errors port_rcv_data port_rcv_errors port_rcv_packets
    port_rcv_remote_physical_errors port_rcv_switch_relay_errors
    port_xmit_constraint_errors port_xmit_data port_xmit_discards port_xmit_packets
    port_xmit_wait symbol_error unicast_rcv_packets unicast_xmit_packets""".split()


def run(*args, **options):
    """Returns the finished process. A crash or a sanitizer's report fails the test."""
    options = {"timeout": 120, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    if not isinstance(options.get("input"), bytes):
        options["encoding"] = "utf-8"
    result = subprocess.run([TOOL, *map(str, args)], **options)
    assert result.returncode >= 0, result.stderr
    assert "Sanitizer" not in str(result.stderr) and "runtime error" not in str(result.stderr), result.stderr
    return result


def validate(document, schema):
    """Checks a document against ibv_health/schema/SCHEMA.json and returns it."""
    import jsonschema

    folder = TOP / "ibv_health/schema"
    wanted = json.loads((folder / f"{schema}.json").read_text())
    resolver = jsonschema.RefResolver(folder.as_uri() + "/", wanted)
    jsonschema.Draft7Validator(wanted, resolver=resolver).validate(document)
    return document


class Folder:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)

    def write(self, name, value):
        """Writes a line in place, as sysfs changes under an open descriptor; None removes."""
        path = self.path / name
        if value is None:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_fifo():
            path.unlink()
        data = value if isinstance(value, bytes) else f"{value}\n".encode()
        fd = os.open(path, os.O_WRONLY | os.O_CREAT, 0o644)
        # A reader that comes before the cut sees no tail of a longer value.
        os.write(fd, data.ljust(os.fstat(fd).st_size, b"\n"))
        os.ftruncate(fd, len(data))
        os.close(fd)

    def update(self, files):
        for name, value in files.items():
            self.write(name, value)

    def link(self, name, target):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(os.path.relpath(target, path.parent))

    def make_unreadable(self, name):
        """A directory fails every read, even root's."""
        self.write(name, None)
        (self.path / name).mkdir(parents=True)

    def make_stuck(self, name):
        self.write(name, None)
        os.mkfifo(self.path / name)


class Device(Folder):
    def add_port(self, num, files=None, counters=True):
        """A healthy 400 Gb/s InfiniBand port, but for the given files."""
        port = Folder(self.path / f"ports/{num}")
        port.update({
            "state": "4: ACTIVE", "phys_state": "5: LinkUp", "rate": "400 Gb/sec (4X NDR)",
            "lid": hex(16 * self.index + num + 1), "lid_mask_count": 0, "sm_lid": "0x1", "sm_sl": 0,
            "cap_mask": "0xa751e848", "link_layer": "InfiniBand", "pkeys/0": "0xffff",
            "gids/0": f"fe80:0000:0000:0000:0200:0000:{self.index:04x}:{num:04x}",
        })
        if counters:
            port.update({f"counters/{name}": 0 for name in PMA_COUNTERS})
        port.update(files or {})
        return port


class Host(Folder):
    """A directory for --sysroot."""

    def __init__(self, path):
        super().__init__(path)
        self.count = 0
        self.update({"proc/sys/kernel/hostname": "n1", "proc/sys/kernel/random/boot_id": "boot-1"})

    def add_pci(self, address, driver="mlx5_core", files=None):
        function = Folder(self.path / "sys/devices/pci0000:00" / address)
        function.update({"vendor": "0x15b3", "device": "0x1021", "class": "0x020700", **(files or {})})
        self.link(f"sys/bus/pci/devices/{address}", function.path)
        if driver:
            function.link("driver", Folder(self.path / "sys/bus/pci/drivers" / driver).path)
        return function

    def add_device(self, name, port=None, files=None, counters=True, driver="mlx5_core", uverbs=True, address=None):
        """A ConnectX-7 with one port, which is its .port; .pci is its function."""
        index, self.count = self.count, self.count + 1
        pci = self.add_pci(address or f"0000:{index // 32 + 1:02x}:{index % 32:02x}.0", driver)
        device = Device(pci.path / "infiniband" / name)
        device.index, device.pci = index, pci
        (device.path / "device").symlink_to(f"../../../{pci.path.name}")
        self.link(f"sys/class/infiniband/{name}", device.path)
        guid = f"0200:0000:{index:04x}:0000"
        device.update({
            "node_type": "1: CA", "hca_type": "MT4129", "fw_ver": "28.39.1002", "hw_rev": "0x0",
            "board_id": "MT_0000000838", "node_guid": guid, "sys_image_guid": guid, **(files or {}),
        })
        if uverbs:
            self.write(f"sys/class/infiniband_verbs/uverbs{index}/ibdev", name)
            self.write(f"dev/infiniband/uverbs{index}", b"")
        device.port = device.add_port(1, port, counters)
        return device

    def add_devices(self, count, **options):
        return [self.add_device(f"mlx5_{self.count}", **options) for _ in range(count)]

    def add_efa(self, name="efa_0"):
        device = self.add_device(
            name, {**ETHERNET, "link_layer": "Unknown", "rate": "100 Gb/sec (4X EDR)", "hw_counters/rx_drops": 0},
            {"node_type": "7: unspecified", "fw_ver": "", "hca_type": None, "hw_rev": None,
             "board_id": None, "hw_counters/no_completion_cmds": 0}, counters=False, driver="efa")
        device.pci.update({"vendor": "0x1d0f", "device": "0xefa1", "class": "0x020000"})
        return device

    def remove_device(self, device):
        self.write(f"sys/class/infiniband/{device.path.name}", None)
        shutil.rmtree(device.path)

    def run(self, *args, **options):
        return run(*args, "--sysroot", self.path, **options)

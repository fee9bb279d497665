# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A node whose clock moves only when the test says so, with its kernel's log and its judges."""

import mmap
import os
import struct
import time
from contextlib import contextmanager

from fixture import OUT
from recording import PATIENCE, running
from verdict import Verdict

# Later than this machine's own clock, so that no timed wait ends at once.
BOOTED_MS = 4000 * 86400 * 1000
INTERVAL = 5


def reply(host, subject, topic, values):
    """What the kernel answers over netlink, as a snapshot keeps it."""
    host.update({"ibv_health-snapshot/format": 1, f"ibv_health-snapshot/replies/{subject}/{topic}":
                 "\n".join(f"{value} {name}" for name, value in values.items())})


class Node:
    def __init__(self, host):
        self.host, self.seconds, self.ticks, self.records, self.recorder = host, 0, 0, 0, None
        self.work = host.path.parent
        self.state, self.textfile = self.work / "state", self.work / "textfile"
        (self.work / "clock").write_bytes(bytes(8))
        with (self.work / "clock").open("r+b") as file:
            self.clock = mmap.mmap(file.fileno(), 8)
        self.env = {**os.environ, "SIMULATED_CLOCK": str(self.work / "clock"), "ASAN_OPTIONS": "verify_asan_link_order=0",
                    "LD_PRELOAD": str(OUT / "test-bin/libsimulated-clock.so")}
        host.update({"ibv_health-snapshot/format": 1, "run/ibv_health/.keep": ""})
        self.set_clock()
        self.log("Linux version 6.12.0", None, 5)

    def set_clock(self):
        self.host.write("proc/uptime", f"{self.seconds + 3600}.00 0")
        self.clock[:] = struct.pack("Q", BOOTED_MS + 1000 * self.seconds + self.ticks)

    def log(self, text, device, level=3):
        """device is what the kernel attaches, as "+pci:0000:01:00.0"."""
        self.records += 1
        (self.host.path / "dev").mkdir(exist_ok=True)
        with (self.host.path / "dev/kmsg").open("a") as file:
            file.write(f"{level},{self.records},{(self.seconds + 3600) * 10**6},-;{text}\n" +
                       (f" SUBSYSTEM=pci\n DEVICE={device}\n" if device else ""))

    def driver_logs(self, device, text, level=3):
        address = device.pci.path.name
        self.log(f"mlx5_core {address}: {text}", f"+pci:{address}", level)

    def overwrite_log(self):
        """As on the device, an open descriptor stays where it is, and a new one sees only what comes now."""
        self.host.write("dev/kmsg", b"\n" * (self.host.path / "dev/kmsg").stat().st_size)
        self.log("audit: one of very many", None, 5)

    def run(self, *args):
        """Each run has a millisecond of its own."""
        self.ticks += 1
        self.set_clock()
        return self.host.run(*args, env=self.env)

    def check(self, *args):
        return Verdict(self.run("check", "--json", *args))

    def again(self, *args):
        return self.check("--state-file", self.state, *args)

    def wait(self, seconds):
        """If a recorder runs, it has taken one sample when this returns."""
        before = self.textfile.read_text() if self.recorder else None
        # Only its time of day, in milliseconds, tells a quiet sample from the last.
        time.sleep(0.001)
        self.seconds, self.ticks = self.seconds + seconds, 0
        self.set_clock()
        if self.recorder:
            self.await_sample(before)

    def await_sample(self, before):
        deadline = time.monotonic() + PATIENCE
        while not self.textfile.exists() or self.textfile.read_text() == before:
            assert self.recorder.process.poll() is None, self.recorder.err.read_text()
            assert time.monotonic() < deadline, "the textfile stays as it was"
            time.sleep(0.002)

    def sample_for(self, seconds):
        for _ in range(seconds // INTERVAL):
            self.wait(INTERVAL)

    @contextmanager
    def recording(self, *args):
        self.textfile.unlink(missing_ok=True)
        self.seconds, self.ticks = self.seconds + INTERVAL, 0
        self.set_clock()
        with running(self.host, "record", "--dir", self.work / "history", "--interval", INTERVAL, "--timeout", "10d",
                     "--textfile", self.textfile, "--state-file", self.host.path / "run/ibv_health/record.state",
                     "--exclude", "new*", *args, env=self.env) as self.recorder:
            self.await_sample(None)
            yield self.recorder
        self.recorder = None

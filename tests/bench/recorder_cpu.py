# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The CPU time for a sample of the devices in /sys, against a scrape of node_exporter.

As a program: recorder_cpu.py NAME WORK EXPORTER
"""

import ctypes
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from fixture import TOOL
from report import report

# The default. A shorter one would spread what is read every ten seconds over more samples.
INTERVAL_MS = 1000
SECONDS = 20


@contextmanager
def running(*command, **options):
    with subprocess.Popen([*map(str, command)], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def family(process):
    return [process.pid, *map(int, subprocess.run(["pgrep", "-P", str(process.pid)], text=True,
                                                  stdout=subprocess.PIPE).stdout.split())]


def cpu_ms(pids):
    """User and system time of all threads, from each process's own CPU clock."""
    total = 0
    for pid in pids:
        clock = ctypes.c_int()
        assert ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) == 0
        total += time.clock_gettime(clock.value)
    return total * 1000


def wait_until(process, condition):
    while not condition():
        assert process.poll() is None, f"{process.args[0]} has ended"
        time.sleep(0.1)


class Recorder:
    def __init__(self, stack, folder, *options):
        self.folder = folder
        process = stack.enter_context(running(TOOL, "record", "--dir", folder, "--interval", f"{INTERVAL_MS}ms",
                                              "--timeout", 60, *options))
        wait_until(process, lambda: self.rounds() >= 2)
        self.pids = family(process)

    def rounds(self):
        return sum(path.read_bytes().count(b"\nsample\t") for path in self.folder.glob("*.tsv"))


class Exporter:
    def __init__(self, stack, program):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.version = subprocess.check_output([program, "--version"], text=True).split()[2]
        process = stack.enter_context(running(
            program, "--collector.disable-defaults", "--collector.infiniband", "--web.disable-exporter-metrics",
            f"--web.listen-address=127.0.0.1:{self.port}", stderr=subprocess.DEVNULL))
        self.pids, self.scrapes = [process.pid], 0
        wait_until(process, self.scrape)

    def scrape(self):
        connection = HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request("GET", "/metrics")
            self.scrapes += 1
            return connection.getresponse().read()
        except ConnectionRefusedError:
            return None
        finally:
            connection.close()

    def rounds(self):
        return self.scrapes


def measure(rivals, exporter):
    """Gives each one's ms of CPU a round. They run side by side, so that they share the machine's moods."""
    before = [(rival.rounds(), cpu_ms(rival.pids)) for rival in rivals]
    start = time.monotonic()
    while (now := time.monotonic()) < start + SECONDS:
        exporter.scrape()
        time.sleep(max(0, now + INTERVAL_MS / 1000 - time.monotonic()))
    after = [(rival.rounds(), cpu_ms(rival.pids)) for rival in rivals]
    # The hour has turned, and the recorders' plain segments with it.
    if time.time() % 3600 < time.monotonic() - start + 2:
        time.sleep(2)
        return measure(rivals, exporter)
    return [(ms - old_ms) / (rounds - old_rounds) for (old_rounds, old_ms), (rounds, ms) in zip(before, after)]


def compare_cpu(name, work, program):
    with tempfile.TemporaryDirectory(dir=work) as folder, ExitStack() as stack:
        folder = Path(folder)
        exporter = Exporter(stack, program)  # first, since it is slow to start in a busy guest
        recorder = Recorder(stack, folder / "history", "--textfile", folder / "ibv_health.prom")
        assert exporter.scrape().count(b"\nnode_infiniband_state_id{") == len(os.listdir("/sys/class/infiniband"))
        ms, scrape = measure([recorder, exporter], exporter)
    report(f"CPU for a sample with `--textfile`, {name}", f"{ms:.2f} ms; node_exporter {exporter.version} {scrape:.1f} ms",
           scrape / ms, least=8)


if __name__ == "__main__":
    compare_cpu(*sys.argv[1:])

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The CPU time for a sample of the devices in /sys, against the floor and a scrape of node_exporter.

As a program: recorder_cpu.py NAME WORK PORTS EXPORTER INTERVAL_MS SECONDS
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

from fixture import OUT, TOOL
from report import report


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
    def __init__(self, stack, folder, interval_ms, *options):
        self.folder = folder
        process = stack.enter_context(running(TOOL, "record", "--dir", folder, "--interval", f"{interval_ms}ms",
                                              "--timeout", 60, *options))
        wait_until(process, lambda: self.rounds() >= 2)
        self.pids = family(process)

    def rounds(self):
        return sum(path.read_bytes().count(b"\nsample\t") for path in self.folder.glob("*.tsv"))

    def files(self):
        """Those that it reads for each sample are those that it keeps open."""
        opened = []
        for link in Path(f"/proc/{self.pids[1]}/fd").iterdir():
            try:
                opened.append(os.readlink(link))
            except FileNotFoundError:
                pass
        return sorted(path for path in opened if path.startswith("/sys/") and os.path.isfile(path))


class Floor:
    def __init__(self, stack, log, interval_ms, files):
        self.log = log
        process = stack.enter_context(running("prlimit", f"--nofile={len(files) + 16}:", OUT / "test-bin/reread-files",
                                              interval_ms, *files, stdout=stack.enter_context(log.open("w"))))
        wait_until(process, lambda: self.rounds() >= 2)
        self.pids = [process.pid]

    def rounds(self):
        return self.log.stat().st_size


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


def measure(rivals, exporter, interval_ms, seconds):
    """Gives each one's ms of CPU a round. They run side by side, so that they share the machine's moods."""
    before = [(rival.rounds(), cpu_ms(rival.pids)) for rival in rivals]
    start = time.monotonic()
    while (now := time.monotonic()) < start + seconds:
        if exporter:
            exporter.scrape()
        time.sleep(max(0, now + interval_ms / 1000 - time.monotonic()))
    after = [(rival.rounds(), cpu_ms(rival.pids)) for rival in rivals]
    # The hour has turned, and the recorders' plain segments with it.
    if time.time() % 3600 < time.monotonic() - start + 2:
        time.sleep(2)
        return measure(rivals, exporter, interval_ms, seconds)
    return [(ms - old_ms) / (rounds - old_rounds) for (old_rounds, old_ms), (rounds, ms) in zip(before, after)]


def compare_cpu(name, work, ports, program, interval_ms, seconds):
    with tempfile.TemporaryDirectory(dir=work) as folder, ExitStack() as stack:
        folder = Path(folder)
        plain = Recorder(stack, folder / "plain", interval_ms)
        deployed = Recorder(stack, folder / "deployed", interval_ms, "--textfile", folder / "ibv_health.prom")
        files = plain.files()
        rivals = [plain, deployed, Floor(stack, folder / "floor", interval_ms, files)]
        exporter = Exporter(stack, program)
        if exporter.scrape().count(b"\nnode_infiniband_state_id{") != ports:
            print(f"{name}: node_exporter {exporter.version} cannot read these ports, so there is only the floor")
            exporter = None
        else:
            rivals.append(exporter)
        costs = dict(zip(rivals, measure(rivals, exporter, interval_ms, seconds)))
    floor, scrape = costs[rivals[2]], costs.get(exporter)
    for command, ms in ("record", costs[plain]), ("record --textfile", costs[deployed]):
        work = f"{command}, {name}, every {interval_ms} ms"
        figure = f"{ms:.2f} ms of CPU a sample"
        if exporter:
            report(work, f"{figure}, node_exporter {exporter.version} {scrape:.1f} ms a scrape", scrape / ms, least=5)
        if command == "record":
            report(work, f"{figure}, the floor {floor:.2f} ms for {len(files)} files", ms / floor, most=1.3)
        else:
            print(f"{work}: {figure}, {ms / floor:.2f} times the floor", flush=True)


if __name__ == "__main__":
    compare_cpu(sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4], int(sys.argv[5]), int(sys.argv[6]))

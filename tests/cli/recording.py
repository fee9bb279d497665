# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Runs watch and record while a test changes the host. Nothing here counts on a quiet machine."""

import json
import re
import signal
import subprocess
import time
from contextlib import contextmanager

from fixture import TOOL, run

PATIENCE = 90


def wait_for(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.03)
    return value


class Running:
    """A command whose output goes to files, so that it never waits for a reader."""

    def __init__(self, host, *args, prefix=(), **options):
        self.out, self.err = (host.path.parent / f"{name}-{time.monotonic_ns()}" for name in ("out", "err"))
        self.lines = []
        with self.out.open("w") as out, self.err.open("w") as err:
            self.process = subprocess.Popen([*map(str, (*prefix, TOOL, *args, "--sysroot", host.path))],
                                            stdout=out, stderr=err, **options)
        self.reader = self.out.open()
        self.partial = ""

    def next(self):
        """The next JSON line."""
        def whole():
            ended = self.process.poll() is not None
            self.partial += self.reader.readline()
            assert self.partial.endswith("\n") or not ended, self.err.read_text()
            return self.partial.endswith("\n")

        wait_for(whole)
        self.lines.append(json.loads(self.partial))
        self.partial = ""
        return self.lines[-1]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition(self.next()):
            assert time.monotonic() < deadline, self.lines[-1]
        return self.lines[-1]

    def until_event(self, code):
        """The next event with that code."""
        return events([self.until(lambda line: events([line], code))], code)[0]

    def children(self):
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], stdout=subprocess.PIPE, text=True)
        return [int(pid) for pid in found.stdout.split()]

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        status = self.process.wait(PATIENCE)
        assert "Sanitizer" not in self.err.read_text() and "runtime error" not in self.err.read_text()
        return status


@contextmanager
def running(host, *args, **options):
    command = Running(host, *args, **options)
    try:
        yield command
        if command.process.poll() is None:
            assert command.stop() == 0, command.err.read_text()
    finally:
        command.process.kill()
        command.process.wait()
        command.reader.close()


@contextmanager
def watching(host, *args, **options):
    """Yields once the first interval is over."""
    with running(host, "watch", "--json", "--interval", "50ms", *args, **options) as watch:
        watch.next()
        yield watch


def json_lines(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def history(folder, *args, **options):
    return json_lines(run("history", "--dir", folder, "--json", *args, **options))


def port(line, device="mlx5_0"):
    return next((port for port in line["ports"] if port["device"] == device), None)


def events(lines, code=None):
    return [event for line in lines for event in line["events"] if code in (None, event["code"])]


def total(lines, counter, device="mlx5_0"):
    return sum(port(line, device)["deltas"].get(counter) or 0 for line in lines if port(line, device))


def rename_device(host, old, new):
    (host.path / "sys/class/infiniband" / old).rename(host.path / "sys/class/infiniband" / new)


def add_device_at_once(host, name, **options):
    """As the kernel does, it shows the device only when that is complete. Needs --exclude 'new*'."""
    device = host.add_device(f"new{host.count}", **options)
    rename_device(host, device.path.name, name)
    return device


def metrics(path):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")] if path.exists() else []
    return {name.removeprefix("ibv_health_"): float(value) for name, value in (line.rsplit(" ", 1) for line in lines)}


def textfile_findings(path):
    """As (code, severity, device, port), with each as often as it was found."""
    found = []
    for name, count in metrics(path).items():
        if name.startswith("finding{"):
            labels = dict(re.findall(r'(\w+)="([^"]*)"', name))
            found += [tuple(labels.get(key, "") for key in ("code", "severity", "device", "port"))] * int(count)
    return sorted(found)


def samples(folder):
    return run("history", "--dir", folder, "--json").stdout.count("\n")


def more_samples(folder, count=3):
    wanted = samples(folder) + count
    wait_for(lambda: samples(folder) >= wanted)


@contextmanager
def recording(host, folder, *args, **options):
    before = samples(folder)
    with running(host, "record", "--dir", folder, "--interval", "50ms", *args, **options) as recorder:
        wait_for(lambda: samples(folder) > before)
        yield recorder


def record(host, folder, *args):
    return host.run("record", "--dir", folder, "--interval", "5ms", *args)


def shows(path, name, value):
    return wait_for(lambda: (now := metrics(path)).get(name) == value and now)

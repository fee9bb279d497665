# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Runs a command once for each fault in each file that it reads, and lists what went wrong."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rich_host
from commands import COMMANDS, make_files
from faults import FAULTS, remove, spoilt, trace

WORKERS = 4  # a stuck file costs time, not CPU
BRIEF, PATIENT, HANG = 0.25, 5, 90
# A verdict without the operator's limits, or from half a snapshot, would be a guess.
REFUSED = {Path("root/etc/rdma/ibv_health.conf"): "ibv_health.conf", Path("root/ibv_health-snapshot/format"): "snapshot"}
# Each may be a pipe from a fan-out, which takes as long as it takes.
AWAITED = {Path("files/answers"), Path("files/reviews")}
CLASS = Path("root/sys/class/infiniband")


class Bench:
    """One copy of the host and the user's files. Paths are relative to it."""

    def __init__(self, top, tool, name, files=None):
        self.top, self.tool, self.command = top.resolve(), tool, COMMANDS[name]
        self.devices = rich_host.build(self.top / "root").devices
        self.files = files or self.top / "pristine"
        if not files:
            make_files(self.top)
            (self.top / "files").rename(self.files)
        self.reset()
        result = self.run(PATIENT)
        assert result.returncode == 0 and not self.reports(), result
        assert not self.command.all_good or self.command.all_good(result), result
        self.healthy = self.view(result)
        assert not self.command.devices or len(self.healthy) >= 2, result

    def reset(self):
        remove(self.top / "files")
        shutil.copytree(self.files, self.top / "files")

    def argv(self, timeout):
        return [self.tool, *self.command.line.split(), "--timeout", str(timeout)]

    def run(self, timeout):
        # The reading process has no standard error, so the sanitizers write to files.
        log = f"log_path={self.top}/sanitizer"
        return subprocess.run(self.argv(timeout), cwd=self.top, capture_output=True, encoding="utf-8", timeout=HANG,
                              env={**os.environ, "ASAN_OPTIONS": log, "UBSAN_OPTIONS": log})

    def reports(self):
        logs = list(self.top.glob("sanitizer.*"))
        text = "".join(log.read_text() for log in logs)
        for log in logs:
            log.unlink()
        return text

    def view(self, result):
        return self.command.devices(result.stdout, self.top) if self.command.devices else {}

    def cases(self):
        """For each file, its faults."""
        self.reset()
        found, absent = trace(self.argv(PATIENT), self.top)
        self.reset()
        cases = {}
        for path in sorted(found | absent):
            if self.top / "root" in path.parents or (self.top / "files" in path.parents and path.is_file()):
                if path.is_dir() or path.is_symlink():
                    faults = ["missing", "empty", "stuck"]
                else:
                    faults = [fault for fault in FAULTS if fault != "missing" or path.exists()]
                if path.relative_to(self.top) in AWAITED:
                    faults.remove("stuck")
                cases[path.relative_to(self.top)] = faults
        assert cases, "strace saw no file"
        return cases

    def is_vital(self, path):
        """Whether a port counts as read only with this file. EFA's rate is a constant, and a bond's its members'."""
        return any(self.top / path == device.port.path / file for name, device in self.devices.items()
                   for file in self.command.vital if file != "rate" or name == "mlx5_0")

    def bystanders(self, path):
        return [name for name in self.healthy
                if not (self.top / path).is_relative_to(self.devices[name].pci.path)
                and not self.devices[name].pci.path.is_relative_to(self.top / path)
                and not (CLASS / name).is_relative_to(path)]

    def judge(self, path, fault, result):
        report = self.reports()
        if report or result.returncode not in (0, 1, 2, 3, 255) or re.search("Sanitizer|runtime error", result.stderr):
            return f"crashed with status {result.returncode}: {report or result.stderr}"
        if "that reads it failed" in result.stdout + result.stderr or (fault != "stuck" and "in time" in result.stderr):
            return f"lost its reading process: {result.stderr}"
        if re.search("[\0-\b\v-\x1f]", result.stdout + result.stderr):
            return "printed a control character"
        if result.returncode and not result.stdout + result.stderr:
            return "failed without a word"
        if self.command.all_good and self.command.all_good(result):
            if self.is_vital(path) or (fault != "missing" and re.search(r"/ports(/1)?$", str(path))):
                return "called a port good that it could not read"
        if path in REFUSED and result.returncode and REFUSED[path] in result.stderr:
            return None
        names = self.bystanders(path)
        view = self.view(result) if names else {}
        lost = [name for name in names if view.get(name, "lost") != self.healthy[name]]
        return f"lost {lost}: {result.stderr}" if lost else None

    def attempt(self, path, fault, timeout):
        self.reset()
        with spoilt(self.top / path, fault, self.top / "aside"):
            try:
                return self.judge(path, fault, self.run(timeout))
            except subprocess.TimeoutExpired:
                return "hung"
            except ValueError as error:
                return f"printed what cannot be parsed: {error}"

    def problem(self, path, fault):
        # On a busy machine a healthy device can miss the brief timeout too.
        problem = self.attempt(path, fault, BRIEF if fault == "stuck" else PATIENT)
        if problem and fault == "stuck" and not problem.startswith(("hung", "crashed")):
            problem = self.attempt(path, fault, PATIENT)
        return problem and f"{path} {fault}: {problem}"


def sweep(top, tool, name, everything):
    """Without everything, a vital file gets all its faults and any other one of them."""
    if not shutil.which("strace") or subprocess.run(["strace", "-o", os.devnull, "true"]).returncode:
        pytest.skip("needs strace, and permission to trace")
    first = Bench(top / "0", tool, name)
    cases = [(path, fault) for n, (path, faults) in enumerate(first.cases().items())
             for fault in (faults if everything or first.is_vital(path) else [faults[n % len(faults)]])]
    assert not first.command.all_good or any(first.is_vital(path) for path, _ in cases)
    pending = iter(cases)

    def work(n):
        bench = Bench(top / str(n), tool, name, first.files) if n else first
        return [problem for case in pending if (problem := bench.problem(*case))]

    with ThreadPoolExecutor(WORKERS) as pool:
        problems = sorted(sum(pool.map(work, range(WORKERS)), []))
    print(f"{name}: {len(cases)} faults in {len({path for path, _ in cases})} files")
    return problems

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Runs check and makes its JSON easy to assert on."""

import json
import os
import signal
import subprocess

from fixture import OUT, TOOL, validate

EXIT = {"ok": 0, "warning": 1, "critical": 2, "unknown": 3}


class Verdict:
    def __init__(self, result):
        self.document = validate(json.loads(result.stdout), "host")
        self.status, self.findings, self.stderr = self.document["status"], self.document["findings"], result.stderr
        assert result.returncode == EXIT[self.status]
        self.codes = sorted((finding["code"], finding["severity"]) for finding in self.findings)

    def one(self, code):
        (finding,) = [finding for finding in self.findings if finding["code"] == code]
        return finding


def check(host, *args):
    return Verdict(host.run("check", "--json", *args))


def check_around(host, change, *args):
    """check --window, with change() called between its two readings."""
    env = {**os.environ, "LD_PRELOAD": str(OUT / "test-bin/libstopping-sleep.so"), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    command = [TOOL, "check", "--json", "--window", "1", "--sysroot", host.path, *map(str, args)]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
            change()
        finally:
            process.send_signal(signal.SIGCONT)
        output = process.communicate(timeout=120)
    return Verdict(subprocess.CompletedProcess(command, process.returncode, *output))

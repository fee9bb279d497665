# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A job whose nodes' histories are written out, and what explain makes of it."""

import json
import os

from fixture import run, validate
from segments import START, Node

WINDOW = [f"--since=@{START}", f"--until=@{START + 600}"]
UTC = {**os.environ, "TZ": "UTC"}


class Job(list):
    """Six nodes, whose traffic stops after 400 seconds."""

    def __init__(self, folder, **options):
        super().__init__(Node(f"n{n + 1}", skew=(n % 3 - 1) * 0.8, **options) for n in range(6))
        self.folder = folder

    def text(self, *args):
        result = run("explain", *WINDOW, *(f"--dir={node.write(self.folder)}" for node in self), *args, env=UTC)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    def json(self, *args):
        return validate(json.loads(self.text("--json", *args)), "explain")

    def suspects(self, *args):
        return [(it["cause"], it["host"], it["device"]) for it in self.json(*args)["suspects"]]

    def time_out(self, second):
        for node in self[:2]:
            node.rise("mlx5_1", "local_ack_timeout_err", second, second + 10, 50)

    def run_until(self, second, first=1):
        """Its processes; None leaves them there."""
        for node in self:
            node.runs(first, second)

    def address(self):
        for number, node in enumerate(self, 1):
            node.holds(1, "", "-", "addresses", "", f"ip=192.168.0.{number}")
            for rail, device in enumerate(node.devices):
                node.holds(1, device, 1, "addresses", "", f"lid={100 * rail + number}", f"ip=10.{rail}.0.{number}")

    def log(self, *lines):
        (self.folder / "job.log").write_text("".join(f"{line}\n" for line in lines))
        return f"--log={self.folder}/job.log"

    def firm(self, *args):
        return [(it["cause"], it["host"], it["device"]) for it in self.json(*args)["suspects"] if not it["weak"]]

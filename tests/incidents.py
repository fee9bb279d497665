# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Simulated incidents, and whether explain gets them right."""

import json
import subprocess
from pathlib import Path

from fixture import OUT, run

CAUSES = ["link", "adapter", "pcie", "host", "silent_port", "congestion", "fabric"]


class Incident:
    def __init__(self, folder, seed, cause, nodes=64):
        self.folder = Path(folder)
        self.truth = json.loads(subprocess.check_output(
            [OUT / "test-bin/simulate-incident", folder, str(seed), cause, str(nodes)]))
        self.window = [f"--{end}=@{self.truth[end]}" for end in ("since", "until")]
        self.nodes = [f"n{n + 1}" for n in range(nodes)]
        self.dirs = [f"--dir={self.folder / name}" for name in self.nodes if name not in self.truth["missing"]]
        self.log = self.folder / "job.log"
        self.log.write_text("".join(self.failure(*port.split()) for port in self.truth["logging"]))

    def failure(self, host, device):
        peer = f"10.{device[-1]}.0.{self.truth['guilty'][0].split()[0][1:]}"
        return (f"{host}:70:71 [0] NCCL WARN NET/IB: Got completion from peer {peer}<5000> with status=12 opcode=0 "
                f"len=0 vendor err 129 (Recv) remoteGids::ffff:{peer} hca {device}\n")

    def explain(self, *args, **options):
        result = run("explain", "--log", self.log, *self.window, *self.dirs,
                     f"--nodes=n[1-{len(self.nodes)}]", *args, **options)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    def mistake(self, document):
        """None if the cause and the place are right, and the missing nodes are named."""
        cause, guilty, first = self.truth["cause"], set(self.truth["guilty"]), document["suspects"][:1]
        if document["no_data"] != self.truth["missing"]:
            return f"no data from {document['no_data']}"
        if not first:
            return "no suspect" if cause else None
        named = {f"{it['host']} {it['device'] or 'mlx5_0'}" for it in first[0].get("ports", first)}
        # Of a switch's ports, nearly all must be named and nearly nothing else.
        if first[0]["cause"] == cause and len(named & guilty) >= 0.8 * max(
                len(named), len(guilty) if cause == "fabric" else 1):
            return None
        return f"{first[0]['cause']} at {sorted(named)[:3]}: {first[0]['evidence']}"

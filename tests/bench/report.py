# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Times commands, and prints the line for a figure and its target."""

import os
import subprocess

from fixture import OUT


def report(work, figures, ratio, least=0, most=float("inf")):
    target = f"at least {least}" if least else f"at most {most}"
    print(f"{work}: {figures}; ratio {ratio:.2f}, target {target}: {'met' if least <= ratio <= most else 'MISSED'}", flush=True)


def race(runs, *commands, **environment):
    """Gives (ms, KiB) for each command."""
    words = [word for command in commands for word in ["--versus", *command]][1:]
    output = subprocess.run([OUT / "test-bin/race", str(runs), *map(str, words)], env={**os.environ, **environment},
                            stdout=subprocess.PIPE, text=True, check=True).stdout
    return [tuple(map(float, line.split())) for line in output.splitlines()]


def scale(name, large, small):
    (large_ms, large_kib), (small_ms, small_kib) = large, small
    report(f"{name}, time", f"{large_ms} ms against {small_ms} ms", large_ms / small_ms, most=11)
    report(f"{name}, memory", f"{large_kib:.0f} KiB against {small_kib:.0f} KiB", large_kib / small_kib, most=11)

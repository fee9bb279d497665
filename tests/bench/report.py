# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Times commands, and prints a figure as a row of Documentation/performance.md.

As a program: report.py WORK FIGURES DIVIDEND DIVISOR [LEAST [MOST]]
"""

import os
import subprocess
import sys

from fixture import OUT


def report(work, figures, ratio, least=0, most=None):
    if least and most:
        target = f"at least {least:g}, at most {most:g}" if least < most else f"{most:g}"
    else:
        target = f"at least {least:g}" if least else f"at most {most:g}" if most else "none"
    if not least <= ratio <= (most or ratio):
        target += ", **missed**"
    print(f"| {work} | {figures} | {ratio:.2f} | {target} |", flush=True)


def race(runs, *commands, **environment):
    """Gives (ms, KiB) for each command."""
    words = [word for command in commands for word in ["--versus", *command]][1:]
    output = subprocess.run([OUT / "test-bin/race", str(runs), *map(str, words)], env={**os.environ, **environment},
                            stdout=subprocess.PIPE, text=True, check=True).stdout
    return [tuple(map(float, line.split())) for line in output.splitlines()]


def scale(name, large, small):
    (large_ms, large_kib), (small_ms, small_kib) = large, small
    report(name, f"{large_ms:.0f} ms, {large_kib / 1024:.1f} MiB; a tenth {small_ms:.1f} ms, {small_kib / 1024:.1f} MiB",
           max(large_ms / small_ms, large_kib / small_kib), most=11)


if __name__ == "__main__":
    dividend, divisor, *limits = map(float, sys.argv[3:])
    report(*sys.argv[1:3], dividend / divisor, *limits)

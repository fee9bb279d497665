# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The line that a benchmark prints for a figure and its target."""


def report(work, figures, ratio, least=0, most=float("inf")):
    target = f"at least {least}" if least else f"at most {most}"
    print(f"{work}: {figures}; ratio {ratio:.2f}, target {target}: {'met' if least <= ratio <= most else 'MISSED'}", flush=True)

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Our own tables put mlx5_2 before mlx5_10, and ibstat's text keeps ibstat's order."""

import re

import pytest

from fixture import DOWN

NATURAL = ["mlx5_1", "mlx5_2", "mlx5_10"]
WATCH = "watch --count 1 --interval 10ms --timeout 1m"


def order(host, command, port=None):
    for name in "mlx5_10", "mlx5_1", "mlx5_2":
        host.add_device(name, port)
    return list(dict.fromkeys(re.findall(r"mlx5_\d+", host.run(*command.split()).stdout)))


@pytest.mark.parametrize("command", ["--format csv", "baseline", "versions", WATCH, f"{WATCH} --counter symbol_error",
                                     f"{WATCH} --format csv"])
def test_tables(host, command):
    assert order(host, command) == NATURAL


@pytest.mark.parametrize("command", ["check --brief", "check --brief --expect-ports 3"])
def test_verdicts(host, command):
    assert order(host, command, DOWN) == NATURAL


@pytest.mark.parametrize("command", ["", "-l", "ibstat"])
def test_ibstats_text(host, command):
    assert order(host, command) == sorted(NATURAL)

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A device that stays is listed once, though the kernel skips or repeats it as others go."""

import json
import os

import pytest

from fixture import OUT
from recording import events, json_lines

# In the last two, no two passes ever agree.
pytestmark = pytest.mark.parametrize("plan", ["x...", ".x..", "xxx..", "2", "x.", ".x"])


def run_skipping(host, name, plan, *args):
    return host.run(*args, env={**os.environ, "LD_PRELOAD": str(OUT / "test-bin/libskipping-readdir.so"),
                                "SKIP_NAME": name, "SKIP_PLAN": plan})


def test_the_listing_has_it(host, plan):
    host.add_devices(3)
    result = run_skipping(host, "mlx5_1", plan, "-l")
    assert (result.returncode, result.stdout, result.stderr) == (0, "mlx5_0\nmlx5_1\nmlx5_2\n", "")


@pytest.mark.parametrize("name", ["mlx5_1", "uverbs1"])
def test_check_is_unmoved(host, name, plan):
    host.add_devices(3)
    args = "check", "--json", "--expect-ports", 3
    calm, verdict = json.loads(host.run(*args).stdout), json.loads(run_skipping(host, name, plan, *args).stdout)
    assert verdict["status"] == "ok"
    assert (verdict["devices"], verdict["findings"]) == (calm["devices"], calm["findings"])


def test_watch_sees_no_change(host, plan):
    host.add_devices(3)
    lines = json_lines(run_skipping(host, "mlx5_1", plan, "watch", "--json", "--count", 6, "--interval", "10ms"))
    assert [[port["device"] for port in line["ports"]] for line in lines] == [["mlx5_0", "mlx5_1", "mlx5_2"]] * 6
    assert not events(lines)

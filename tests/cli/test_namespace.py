# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Where no port shows counters, reading the device's own can crash the kernel."""

import os
import subprocess

import pytest

from fixture import TOOL
from verdict import check

ONCE = "--interval 10ms --count 2"
READERS = ["check", "check --window 10ms --state-file state --json", "check --format prometheus efa_0/1", "doctor",
           f"watch {ONCE}", f"record --dir history --textfile prom {ONCE}", "snapshot saved"]
OTHERS = ["", "--json", "ibstat", "count", "baseline", "versions"]


def calls_on_device_counters(host, line):
    """Every system call that names the directory or a file in it, by path or by descriptor."""
    log = host.path.parent / "calls"
    subprocess.run(["strace", "-f", "-y", "-s", "4096", "-o", log, "-e", "trace=%file,%desc", TOOL, *line.split(),
                    "--timeout", "1m", "--sysroot", host.path], cwd=log.parent, stdout=subprocess.DEVNULL,
                   env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
    calls = log.read_text().splitlines()
    assert any("node_type" in call for call in calls)
    return [call for call in calls if "efa_0/hw_counters" in call or 'efa_0>, "hw_counters' in call]


@pytest.mark.parametrize("line", READERS + OTHERS)
def test_no_command_touches_them_in_another_namespace(host, line):
    host.add_efa().port.write("hw_counters", None)
    assert calls_on_device_counters(host, line) == []


@pytest.mark.parametrize("line", READERS)
def test_they_are_read_elsewhere(host, line):
    host.add_efa()
    assert any("no_completion_cmds" in call for call in calls_on_device_counters(host, line))


def test_a_port_that_is_not_selected_vouches_for_the_device(host):
    device = host.add_device("mlx4_0", files={"hw_counters/own": 7}, counters=False)
    assert check(host).document["devices"][0]["counters"] == {}
    device.add_port(2)
    assert check(host, "mlx4_0/1").document["devices"][0]["counters"]["own"]["value"] == 7

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What one architecture stores, the other reads alike. arm64.slow.test names the two programs."""

import json
import os
import subprocess
import time

import pytest

from fixture import DOWN, TOOL

TOOLS = TOOL, os.environ["OTHER_IBV_HEALTH"]
pytestmark = pytest.mark.parametrize("writer", TOOLS, ids=["arm64", "amd64"])


def output(tool, *args):
    result = subprocess.run([tool, *map(str, args)], capture_output=True, encoding="utf-8", timeout=120)
    assert not result.stderr
    return result.stdout


def read_by_both(*args):
    one, other = (output(tool, *args) for tool in TOOLS)
    assert one == other
    return one


def test_a_history(host, folder, writer):
    port = host.add_device("mlx5_\u00e9", {"counters/port_rcv_data": 2**63}).port
    for run in 1, 2:
        recorder = subprocess.Popen([writer, "record", "--dir", folder, "--interval=50ms", "--count=40", "--sysroot", host.path])
        while recorder.poll() is None:
            port.write("counters/symbol_error", int((port.path / "counters/symbol_error").read_text()) + 1)
            time.sleep(0.05)
    assert list(folder.glob("*.zst"))
    lines = [json.loads(line) for line in read_by_both("history", "--dir", folder, "--json").splitlines()]
    assert len(lines) == 80 and lines[0]["ports"][0]["device"] == "mlx5_\u00e9"
    read_by_both("explain", "--dir", folder, "--json", f"--since={lines[0]['time']}", f"--until={lines[-1]['time']}")
    assert "symbol_error" in read_by_both("review", "--dir", folder, "--sysroot", host.path, "--format=csv", "--all")


def test_a_state_file(host, tmp_path, writer):
    port = host.add_device("mlx5_0", {"counters/link_downed": 3}).port
    check = "check", "--json", "--sysroot", host.path, "--state-file", tmp_path / "state"
    output(writer, *check)
    port.write("counters/link_downed", 6)
    for tool in TOOLS[writer == TOOL], writer:
        assert [(it["code"], it["severity"]) for it in json.loads(output(tool, *check))["findings"]] == [("link_flap", "critical")]


def test_a_snapshot(host, tmp_path, writer):
    host.add_devices(2)[1].port.update(DOWN)
    output(writer, "snapshot", tmp_path / "saved", "--sysroot", host.path)
    for command in "ibstat", "check", "doctor":
        assert "Down" in read_by_both(command, "--sysroot", tmp_path / "saved")

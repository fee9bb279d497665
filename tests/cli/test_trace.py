# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""IBV_HEALTH_DEBUG=1 tells of each read of the host."""

import os
import re
import subprocess

import pytest

from fixture import TOOL
from nodes import add_ethernet
from simulation import reply
from test_versions import LIBRARY, add_process

DEBUG = {**os.environ, "IBV_HEALTH_DEBUG": "1"}
PORT = "/sys/class/infiniband/mlx5_0/ports/1"


def trace(text):
    """As (ms, verb, path, result). Every line must be a whole one of the trace."""
    lines = [re.fullmatch(r"ibv_health: debug: +([\d.]+) ms (\w+) (.*?): (.*)", line) for line in text.splitlines()]
    assert all(lines), text
    return [(float(line[1]), *line.groups()[1:]) for line in lines]


def results(text, path):
    return [result for _, verb, read, result in trace(text) if read == path and verb != "open"]


def test_values_and_failures_and_the_output_is_as_ever(host):
    host.add_device("mlx5_0").port.make_unreadable("counters/VL15_dropped")
    plain, traced = host.run("check"), host.run("check", env=DEBUG)
    assert (traced.returncode, traced.stdout, plain.stderr) == (plain.returncode, plain.stdout, "")
    assert results(traced.stderr, f"{PORT}/state") == ["'4: ACTIVE'"]
    assert results(traced.stderr, f"{PORT}/counters/VL15_dropped") == ["failed: Is a directory"]
    assert results(traced.stderr, f"{PORT}/counters")[-1] == "21 found"
    assert results(traced.stderr, "/etc/rdma/ibv_health.conf") == ["failed: No such file or directory"]


@pytest.mark.parametrize("value", ["", "0"])
def test_it_is_off(host, value):
    host.add_device("mlx5_0")
    assert host.run("check", env={**os.environ, "IBV_HEALTH_DEBUG": value}).stderr == ""


@pytest.mark.parametrize("command", ["doctor", "versions"])
def test_no_read_is_left_out(host, tmp_path, command):
    """strace is the witness. The trace is far longer than the pipe that it comes through."""
    host.add_devices(40)
    add_process(host, 1000, LIBRARY)
    result = subprocess.run(["strace", "-ffy", "-e", "trace=read,pread64", "-o", tmp_path / "calls", TOOL, command,
                             "--sysroot", host.path, "--timeout", "1m"], env=DEBUG, capture_output=True, text=True)
    calls = "".join(path.read_text() for path in tmp_path.glob("calls.*"))
    read = set(re.findall(rf"read(?:64)?\(\d+<({re.escape(str(host.path))}[^>]*)>", calls))
    traced = {os.path.realpath(f"{host.path}{path}") for _, _, path, _ in trace(result.stderr)}
    assert len(read) > 200 and len(result.stderr) > 65536 and read - traced == set()
    assert "SECRET" not in result.stderr


def test_files_that_are_kept_open_are_in_each_round(host):
    host.add_device("mlx5_0")
    result = host.run("watch", "--count", 3, "--interval", "10ms", "--timeout", "1m", env=DEBUG)
    assert len(results(result.stderr, f"{PORT}/counters/symbol_error")) >= 3


def test_a_reply_of_the_kernel(host):
    add_ethernet(host, "mlx5_0", "mlx5_core", "100 Gb/sec (2X HDR)", 100000)
    reply(host, "eth0", "ethtool", {"pause.rx": 7})
    assert results(host.run("check", env=DEBUG).stderr, "eth0/ethtool") == ["1 found, pause.rx=7"]


def test_a_stuck_read_is_named_with_its_time(host):
    host.add_device("mlx5_0").port.make_stuck("state")
    result = host.run("check", "--timeout", 2, env=DEBUG)
    (ms, verb, path), = [line[:3] for line in trace(result.stderr) if line[3] == "no answer yet"]
    assert (result.returncode, verb, path) == (3, "read", f"{PORT}/state") and 500 < ms < 10000


def test_a_hosts_text_stays_text(host):
    host.add_device("mlx5_0", files={"fw_ver": "1\x1b[2J\nibv_health: forged %s" + "\x01" * 3000})
    value, = results(host.run(env=DEBUG).stderr, "/sys/class/infiniband/mlx5_0/fw_ver")
    assert value.startswith(r"'1\x1b[2J\x0aibv_health: forged %s\x01")

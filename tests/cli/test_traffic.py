# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""check --traffic: what each port carried and lost between two runs."""

import re
import time

import pytest

from nodes import add_vf

NOTHING = "rx_bytes=0 tx_bytes=0 rx_packets=0 tx_packets=0 errors=0"
UNKNOWN = "rx_bytes=? tx_bytes=? rx_packets=? tx_packets=? errors=?"


def traffic(host, *args):
    result = host.run("check", "--traffic", "--state-file", host.path.parent / "state", *args)
    assert re.match("OK|WARNING|CRITICAL", result.stdout)
    return re.findall(r"^TRAFFIC (\S+) ms=\S+ (.*)", result.stdout, re.M)


def test_each_port_since_the_last_run(host):
    busy = host.add_device("mlx5_10", {"counters/port_rcv_data": 2**63}).port
    parent = host.add_device("mlx5_9")
    vf, _ = add_vf(host, parent), add_vf(host, parent)
    assert traffic(host) == [("mlx5_9/1", UNKNOWN), ("mlx5_10/1", UNKNOWN)]
    busy.update({"counters/port_rcv_data": 2**63 + 1001, "counters/port_xmit_packets": 3,
                 "counters/symbol_error": 12, "counters/link_downed": 1})
    vf.port.write("counters/port_xmit_data", 1)
    assert traffic(host) == [
        ("mlx5_2/1", NOTHING.replace("tx_bytes=0", "tx_bytes=4")), ("mlx5_9/1", NOTHING),
        ("mlx5_10/1", "rx_bytes=4004 tx_bytes=0 rx_packets=0 tx_packets=3 errors=13 link_downed=1 symbol_error=12")]
    assert traffic(host, "--brief", "mlx5_10") == [("mlx5_10/1", NOTHING)]


def test_what_is_not_exact_says_so(host):
    port = host.add_device("mlx5_0", {"counters/port_rcv_data": 1000}).port
    gone = host.add_device("mlx5_1")
    traffic(host)
    port.update({"counters/port_rcv_data": 10, "counters/symbol_error": 65535})
    port.make_unreadable("counters/port_xmit_data")
    port.make_unreadable("counters/port_rcv_errors")
    host.remove_device(gone)
    (_, line), missing = traffic(host)
    assert set(line.split()) >= {"rx_bytes>=40", "tx_bytes=?", "errors>=65535", "symbol_error>=65535", "port_rcv_errors=?"}
    assert missing == ("mlx5_1/1", UNKNOWN)


def test_a_window_is_an_interval_too(host):
    host.add_devices(1)
    began = time.monotonic()
    (ms,) = re.findall(f"^TRAFFIC mlx5_0/1 ms=(\\d+) {NOTHING}$",
                       host.run("check", "--traffic", "--window", "100ms").stdout, re.M)
    assert 100 <= int(ms) <= 1000 * (time.monotonic() - began) + 1
    assert traffic(host, "--window", "10ms") == [("mlx5_0/1", UNKNOWN), ("mlx5_0/1", NOTHING)]


@pytest.mark.parametrize("args", [[], ["--window", 1, "--json"]])
def test_usage_errors(host, args):
    result = host.run("check", "--traffic", *args)
    assert (result.returncode, result.stdout) == (3, "") and "--traffic" in result.stderr

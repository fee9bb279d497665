# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""check's counter rules, and the state file that carries them between runs."""

import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from fixture import DOWN, ETHERNET, PMA_COUNTERS, TOP
from verdict import check


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def again(host, state):
    return lambda *args: check(host, "--state-file", state, *args)


def test_lifetime_totals_never_alarm(host, again):
    port = host.add_device("mlx5_0").port
    port.update({"counters/link_downed": 255, "counters/excessive_buffer_overrun_errors": 15,
                 "counters/port_xmit_discards": 65535, "counters/symbol_error": 60000,
                 "counters/port_rcv_data": 2**32 - 1, "hw_counters/lifespan": 10, "hw_counters/big": 2**64 - 1})
    assert check(host).codes == [("counter_saturated", "notice")] * 3 + [("counters_unjudged", "notice")]
    for verdict in again(), again():
        assert verdict.codes == [("counter_saturated", "notice")] * 3
    counters = verdict.document["devices"][0]["ports"][0]["counters"]
    assert counters["link_downed"] == {"value": 255, "saturated": True}
    assert counters["big"]["value"] == 2**64 - 1 and "lifespan" not in counters


def test_odd_counters_are_null(host):
    host.add_device("i40iw0", {f"counters/{name}": "N/A (no PMA)" for name in PMA_COUNTERS})
    host.add_device("mlx5_0").port.make_unreadable("counters/VL15_dropped")
    verdict = check(host)
    odd, usual = (device["ports"][0]["counters"] for device in verdict.document["devices"])
    assert verdict.findings == [] and {counter["value"] for counter in odd.values()} == {None}
    assert usual["VL15_dropped"]["value"] is None and usual["symbol_error"]["value"] == 0
    metrics = host.run("check", "--format", "prometheus").stdout
    assert 'device="i40iw0",port="1",counter' not in metrics and "VL15" not in metrics


@pytest.mark.parametrize("name, rise, severity", [
    ("counters/local_link_integrity_errors", 1, "critical"),
    ("counters/excessive_buffer_overrun_errors", 15, "critical"),
    ("hw_counters/unrecoverable_err", 1, "notice"),
    ("counters/symbol_error", 9, None), ("counters/symbol_error", 500, "critical"),
    ("counters/link_error_recovery", 5, None), ("counters/link_error_recovery", 20, "warning"),
    ("counters/port_rcv_errors", 10, None), ("counters/port_rcv_errors", 5000, "warning"),
    ("counters/port_xmit_discards", 100, None), ("counters/port_xmit_discards", 50000, "warning"),
    ("hw_counters/CRC errors", 1, "warning"), ("hw_counters/req_transport_retries_exceeded", 1, "notice"),
    ("hw_counters/req_cqe_error", 10**6, None), ("counters/port_xmit_wait", 10**6, None),
])
def test_rise(host, again, state, name, rise, severity):
    port = host.add_device("mlx5_0", {name: 0}).port
    again()
    port.write(name, rise)
    found = [(f["counter"], f["severity"]) for f in again().findings if f["code"] == "counter_errors"]
    assert found == ([(name.split("/")[1], severity)] if severity else [])
    assert [(f["counter"], f["severity"]) for f in again().findings if f["code"] == "counter_errors"] == found
    assert host.run("repaired", "--state-file", state).returncode == 0
    assert again().status == "ok"


@pytest.mark.parametrize("packets, losses, status", [(10**6, 5000, "ok"), (10**6, 5001, "warning"), (100, 49, "ok"),
                                                     (100, 50, "warning")])
def test_loss_is_a_share_of_the_packets(host, again, packets, losses, status):
    port = host.add_device("mlx5_0", {"hw_counters/packet_seq_err": 0}).port
    again()
    port.update({"hw_counters/packet_seq_err": losses, "counters/port_rcv_packets": packets // 2,
                 "counters/port_xmit_packets": packets // 2})
    assert again().status == status


def test_reset(host, again):
    port = host.add_device("mlx5_0", {"counters/symbol_error": 500, "hw_counters/active_qps": 9}).port
    again()
    port.update({"counters/symbol_error": 3, "hw_counters/active_qps": 1})
    assert again().codes == [("counter_reset", "notice")]
    assert (port.path / "counters/symbol_error").read_text() == "3\n"


def test_window(host):
    port = host.add_device("mlx5_0").port
    stop = threading.Event()

    def raise_errors():
        for count in range(1000, 10**9, 1000):
            port.write("hw_counters/rx_icrc_encapsulated", count)
            if stop.wait(0.02):
                return

    assert check(host, "--window", "50ms").findings == []
    port.write("hw_counters/rx_icrc_encapsulated", 0)
    thread = threading.Thread(target=raise_errors)
    thread.start()
    try:
        assert check(host, "--window", 1).codes == [("counter_errors", "warning")]
    finally:
        stop.set()
        thread.join()


def test_flaps_count_and_clear(host, again):
    port = host.add_device("mlx5_0").port
    again()
    for count, severity in (1, "warning"), (2, "warning"), (3, "critical"):
        port.write("counters/link_downed", count)
        verdict = again()
        assert verdict.codes == [("link_flap", severity)] and f"dropped {count} time" in verdict.findings[0]["message"]
    assert again().status == "critical"
    host.write("etc/rdma/ibv_health.conf", "[flaps]\nwarning_for = 100ms\nwindow = 200ms")
    time.sleep(0.3)
    assert again().findings == []


def test_the_carrier_count_sees_more_flaps(host, again):
    port = host.add_device("rxe0", {**ETHERNET, "gid_attrs/ndevs/0": "v0", "hw_counters/link_downed": 0}, counters=False).port
    host.write("sys/class/net/v0/carrier_down_count", 7)
    again()
    port.write("hw_counters/link_downed", 2)
    host.write("sys/class/net/v0/carrier_down_count", 12)
    assert "dropped 5 times" in again().one("link_flap")["message"]


def test_a_drop_without_any_counter(host, again):
    host.add_device("mlx5_0")
    port = host.add_device("siw0", counters=False).port
    again()
    port.update(DOWN)
    assert again("--expect-ports", 1).codes == [("link_flap", "warning"), ("port_down", "warning")]
    assert "dropped 1 time " in again().one("link_flap")["message"]


def test_state_follows_a_rename(host, again):
    first, second = host.add_devices(2)
    second.port.write("counters/link_downed", 100)
    again()
    first.port.write("counters/link_downed", 1)
    names = host.path / "sys/class/infiniband"
    for old, new in ("mlx5_0", "spare"), ("mlx5_1", "mlx5_0"), ("spare", "mlx5_1"):
        (names / old).rename(names / new)
    verdict = again()
    assert verdict.codes == [("link_flap", "warning")] and verdict.findings[0]["device"] == "mlx5_1"


def test_state_outlives_a_run_on_other_devices(host, again):
    port = host.add_devices(2)[0].port
    again()
    port.write("counters/link_downed", 1)
    assert again("mlx5_1").status == "ok"
    assert again().status == "warning"


def test_reboot(host, again):
    port = host.add_device("mlx5_0", {"counters/symbol_error": 500}).port
    again()
    host.write("proc/sys/kernel/random/boot_id", "boot-2")
    port.update({"counters/symbol_error": 0, "counters/link_downed": 4})
    assert again().findings == []


@pytest.mark.parametrize("content", [b"\0\xff junk", b'{"ibv_health_state":1,"ports":[{', b"[]", b'{"ibv_health_state":1,"ports":[7]}'])
def test_damaged_state_restarts_and_is_kept(host, again, state, content):
    port = host.add_device("mlx5_0").port
    state.write_bytes(content)
    verdict = again()
    assert verdict.status == "ok" and "afresh" in verdict.stderr
    assert state.with_suffix(".damaged").read_bytes() == content
    port.write("counters/link_downed", 1)
    assert again().status == "warning"


def test_state_that_cannot_be_used_is_left_alone(host, again, state, tmp_path):
    host.add_device("mlx5_0")
    state.write_text('{"ibv_health_state": 2}')
    os.mkfifo(tmp_path / "fifo")
    (tmp_path / "link").symlink_to(state)
    for path in state, tmp_path / "fifo", tmp_path / "link", tmp_path, tmp_path / "no/such":
        assert check(host, "--state-file", path).codes == [("state_file_error", "unknown")]
    assert state.read_text() == '{"ibv_health_state": 2}' and (tmp_path / "fifo").is_fifo()


def test_concurrent_runs_count_a_drop_once(host, again, state):
    port = host.add_device("mlx5_0").port
    again()
    port.write("counters/link_downed", 1)
    with ThreadPoolExecutor(12) as pool:
        results = list(pool.map(lambda _: host.run("check", "--state-file", state, "--timeout", 60), range(24)))
    assert {(result.returncode, result.stderr) for result in results} == {(1, "")}
    assert "dropped 1 time " in again().one("link_flap")["message"]
    assert sorted(path.name for path in state.parent.iterdir()) == ["root", "state"]


def test_format_1_still_opens(host, again, state):
    host.add_device("mlx5_0", {"counters/link_downed": 2, "counters/local_link_integrity_errors": 4})
    host.write("etc/rdma/ibv_health.conf", "[flaps]\nwindow = 500w")
    shutil.copy(TOP / "tests/samples/state-1.json", state)
    verdict = again()
    assert "dropped 3 times" in verdict.one("link_flap")["message"]
    assert "rose by 1 " in verdict.one("counter_errors")["message"]

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Hosts that change, or stop answering, between two readings. unit/test_counter_rules.c has the long times."""

import time

import pytest

from fixture import DOWN, PMA_COUNTERS, run, validate
from recording import history, metrics, port, running, textfile_findings, wait_for, watching
from setups import add_mic, doctor, set_memlock
from verdict import check, check_around


@pytest.fixture
def again(host, tmp_path):
    return lambda *args: check(host, "--state-file", tmp_path / "state", *args)


def recorded(host, tmp_path):
    path = tmp_path / "textfile"
    assert host.run("record", "--dir", tmp_path / "history", "--count", 1, "--interval", "10ms", "--textfile", path).returncode == 0
    return metrics(path)["status"], textfile_findings(path)


def test_an_smi_device_of_any_name_hides_no_fault_from_the_recorder(host, tmp_path):
    real = host.add_device("mlx5_0", DOWN)
    smi = host.add_device("plane0", uverbs=False)
    (smi.path / "device").unlink()
    smi.link("device", real.pci.path)
    assert check(host).codes == [("port_down", "warning"), ("too_few_ports", "critical")]
    assert recorded(host, tmp_path) == (2, [("port_down", "warning", "mlx5_0", "1"), ("too_few_ports", "critical", "", "")])


def test_the_recorder_sees_a_lid_of_0(host, tmp_path):
    host.add_devices(2)[1].port.write("lid", "0x0")
    assert recorded(host, tmp_path) == (1, [("port_not_active", "warning", "mlx5_1", "1")])


def test_a_rise_covers_the_time_that_its_counter_was_unreadable(host, tmp_path):
    files, folder, path = host.add_device("mlx5_0").port, tmp_path / "history", tmp_path / "textfile"
    with running(host, "record", "--dir", folder, "--interval", "50ms", "--textfile", path):
        wait_for(path.exists)
        files.update({"counters/port_rcv_data": "N/A", "counters/port_rcv_errors": "N/A"})
        time.sleep(2.5)
        # 200 Gb/s and 8 errors a second at most.
        files.write("counters/port_rcv_errors", 16)
        files.write("counters/port_rcv_data", 12_500_000_000)
        line, = wait_for(lambda: [line for line in history(folder) if port(line)["rx_bytes"]])
    seen = port(validate(line, "sample"))
    assert seen["rx_bytes"] == 50_000_000_000 and seen["elapsed_s"] >= 2.5
    assert seen["spans_s"]["port_xmit_data"] == line["elapsed_s"] and "port_rcv_data" not in seen["spans_s"]
    assert metrics(path)["status"] == 0
    rates = [float(row.split()[5]) for row in run("history", "--dir", folder).stdout.splitlines()[1:] if row.split()[5][0].isdigit()]
    assert max(rates) == pytest.approx(400 / seen["elapsed_s"], abs=0.01)


@pytest.mark.parametrize("from_the_start", [False, True])
def test_a_counter_that_fails_as_the_link_changes_is_back_within_seconds(host, from_the_start):
    files = host.add_device("mlx5_0").port
    # Behind a link, so that no directory of the device shows the file's return.
    host.write("elsewhere/symbol_error", 0)
    files.write("counters/symbol_error", None)
    files.link("counters/symbol_error", host.path / "elsewhere/symbol_error")
    if from_the_start:
        host.make_unreadable("elsewhere/symbol_error")
    with watching(host) as watch:
        host.make_unreadable("elsewhere/symbol_error")
        files.write("rate", "200 Gb/sec (2X NDR)")
        watch.until(lambda line: port(line)["rate_mbps"] == 200000 and port(line)["deltas"]["symbol_error"] is None)
        host.write("elsewhere/symbol_error", None)
        host.write("elsewhere/symbol_error", 0)
        before = len(watch.lines)
        watch.until(lambda line: port(line)["deltas"]["symbol_error"] == 0)
    assert len(watch.lines) - before < 400


def test_a_drop_that_two_runs_see_is_one(host, again):
    files = host.add_devices(2)[0].port
    again()
    files.write("counters/link_downed", 1)
    again()
    files.update(DOWN)
    assert "dropped 1 time " in again().one("link_flap")["message"]


def test_counters_that_can_no_longer_be_read(host, again):
    files = host.add_devices(2)[0].port
    again()
    files.make_unreadable("counters/VL15_dropped")
    assert again().findings == []
    for name in PMA_COUNTERS:
        files.make_unreadable(f"counters/{name}")
    for args in (), ("--expect-ports", 1):
        verdict = again(*args)
        assert verdict.codes == [("source_unreadable", "unknown")]
        assert (verdict.findings[0]["device"], verdict.findings[0]["port"]) == ("mlx5_0", 1)
    assert check(host).findings == [], "a host that never had them is healthy"
    files.write("counters", None)
    assert again().status == "unknown"
    files.write("counters/symbol_error", 0)
    assert again().findings == []


@pytest.mark.parametrize("others", [{}, {"hw_counters/submitted_cmds": 5}])
def test_efas_count_of_unanswered_commands_becomes_unreadable(host, again, others):
    device = host.add_efa()
    device.update(others)
    again()
    device.make_unreadable("hw_counters/no_completion_cmds")
    assert again().codes == again().codes == [("source_unreadable", "unknown")]


def test_a_device_that_is_stuck_at_the_start_of_a_window(host):
    files = host.add_devices(2)[1].port
    files.make_stuck("counters/symbol_error")
    verdict = check_around(host, lambda: files.write("counters/symbol_error", 0), "--timeout", 2)
    assert verdict.codes == [("device_timeout", "unknown")] and verdict.findings[0]["device"] == "mlx5_1"


def test_a_stuck_pci_file_is_not_healthy(host):
    host.add_devices(1)
    host.add_pci("0000:5e:00.0", None)
    assert check(host).status == "warning"
    host.add_pci("0000:00:1f.0", None, {"class": "0x060100"}).make_stuck("class")
    assert check(host, "--timeout", 2).codes == [("source_unreadable", "unknown")]


def test_the_pci_bus_can_no_longer_be_listed(host, again):
    host.add_devices(1)
    again()
    host.write("sys/bus/pci/devices", None)
    assert again().codes == [("source_unreadable", "unknown")] and check(host).findings == []


def test_what_a_counter_holds_after_a_reset_is_a_rise(host, again):
    files = host.add_device("mlx5_0", {"counters/symbol_error": 60000}).port
    again()
    files.write("counters/symbol_error", 50000)
    verdict = again()
    assert verdict.codes == [("counter_errors", "critical"), ("counter_reset", "notice")]
    assert "rose by at least 50000 " in verdict.one("counter_errors")["message"]


@pytest.mark.parametrize("before, delta", [(4294966296, 6000), (1000000, None)])
def test_a_fall_is_a_wrap_only_from_near_the_top(host, before, delta):
    files = host.add_device("mlx5_0", {"hw_counters/rx_write_requests": before}).port
    with watching(host, "--counter", "rx_write_requests") as watch:
        files.write("hw_counters/rx_write_requests", 5000)
        line = watch.until(lambda line: port(line)["readings"]["rx_write_requests"] == 5000)
    assert port(line)["deltas"]["rx_write_requests"] == delta and bool(line["events"]) == (delta is None)


def test_an_adapter_that_is_gone(host, again):
    _, second, virtual = host.add_devices(3)
    virtual.pci.write("physfn/vendor", "0x15b3")
    again()
    for device in second, virtual:
        host.remove_device(device)
        host.write(f"sys/bus/pci/devices/{device.pci.path.name}", None)
    assert again("mlx5_0").findings == again("--exclude", "mlx5_1").findings == []
    verdict = again()
    assert verdict.codes == [("port_missing", "warning")] and verdict.findings[0]["device"] == "mlx5_1"
    assert again("--expect-ports", 1).codes == [("port_missing", "warning")]
    assert again("mlx5_0", "mlx5_1").codes == [("port_missing", "critical")]
    host.write("etc/rdma/ibv_health.conf", "[flaps]\nwarning_for = 100ms")
    time.sleep(0.2)
    assert again().findings == []


def test_an_adapter_is_missed_when_another_takes_its_name(host, again):
    first, _ = host.add_devices(2)
    again()
    host.write("sys/class/infiniband/mlx5_0", None)
    (host.path / "sys/class/infiniband/mlx5_1").rename(host.path / "sys/class/infiniband/mlx5_0")
    assert again().one("port_missing")["device"] == "mlx5_0"
    host.link("sys/class/infiniband/mlx5_1", first.path)
    assert again().findings == []


def test_a_stuck_adapter_is_not_missing(host, again):
    device = host.add_devices(2)[1]
    again()
    device.make_stuck("node_type")
    assert again("--timeout", 2).codes == [("device_timeout", "unknown")]


def test_one_deadline_holds_for_all_sources(host, tmp_path):
    host.add_devices(3)
    add_mic(host, "mic0")
    set_memlock(host, "unlimited")
    host.write("proc/7/comm", "job")
    for name in ("sys/class/infiniband/mlx5_1/ports/1/state", "sys/class/infiniband/mlx5_2/device/max_link_speed",
                 "sys/class/infiniband/mlx5_0/device/class", "sys/class/mic/mic0/state", "proc/self/limits",
                 "proc/7/stat", "proc/sys/kernel/osrelease"):
        host.make_stuck(name)
    for command in ("doctor",), ("versions",), ("snapshot", tmp_path / "snapshot"):
        start = time.monotonic()
        host.run(*command, "--timeout", 3)
        assert 3 <= time.monotonic() - start < 5.9, command
    assert {code for code, _, _ in doctor(host, "--timeout", 2).codes} == {"device_timeout", "source_unreadable", "step_unreadable"}

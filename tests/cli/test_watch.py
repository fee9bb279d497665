# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The sampler, as watch shows it in a pipe, while the host's files change."""

import csv
import io
import os
import resource
import signal
import statistics
import subprocess
import time
from datetime import datetime

from fixture import DOWN, ETHERNET, OUT, TOOL, Folder, validate
from nodes import add_vf
from recording import (add_device_at_once, events, history, json_lines, port, rename_device, running, total,
                       wait_for, watching)
from simulation import Node

ONCE = ("watch", "--count", 1, "--interval", "10ms", "--timeout", "1m")


def test_every_counter_is_sampled_known_or_not(host):
    host.add_device("mlx5_0", {"counters_ext/port_rcv_data_64": 1, "hw_counters/brand new, odd": 1,
                               "hw_counters/lifespan": 10, "hw_counters/active_qps": 5,
                               "counters/symbol_error": "N/A (no PMA)"}, {"hw_counters/own": 1})
    lines = json_lines(host.run("watch", "--json", "--count", 3, "--interval", "10ms"))
    assert len(lines) == 3
    line = validate(lines[0], "sample")
    deltas = port(line)["deltas"]
    assert deltas["brand new, odd"] == deltas["port_rcv_data_64"] == deltas["link_downed"] == 0
    assert deltas["symbol_error"] is None and deltas["active_qps"] is None and "lifespan" not in deltas
    assert line["devices"] == [{"device": "mlx5_0", "deltas": {"own": 0}, "saturated": []}]
    assert not events(lines)


def test_units_are_right_and_arithmetic_is_exact(host):
    start = 2**64 - 5000
    files = host.add_device("mlx5_0", {"counters/port_rcv_data": start}).port
    with watching(host) as watch:
        for step in 1001, 2002, 3003:
            files.write("counters/port_rcv_data", start + step)
            line = watch.until(lambda line: port(line)["rx_bytes"])
            assert port(line)["rx_bytes"] == 4004 and port(line)["deltas"]["port_rcv_data"] == 1001
            assert port(line)["tx_bytes"] == 0 and port(line)["bytes_source"] == "port"


def test_a_software_device_has_its_netdevs_bytes_marked_as_such(host):
    host.add_device("rxe0", {**ETHERNET, "gid_attrs/ndevs/0": "v0", "hw_counters/sent_pkts": 0},
                    counters=False, driver=None)
    netdev = Folder(host.path / "sys/class/net/v0/statistics")
    netdev.update({"rx_bytes": 0, "tx_bytes": 0})
    with watching(host) as watch:
        netdev.write("tx_bytes", 1500)
        seen = port(watch.until(lambda line: port(line, "rxe0")["tx_bytes"]), "rxe0")
    assert (seen["tx_bytes"], seen["bytes_source"]) == (1500, "netdev")
    assert "~0.000" in host.run(*ONCE).stdout and "netdev counted" in host.run(*ONCE).stdout


def test_text_folds_only_vfs_that_are_known_to_be_idle(host):
    parent = host.add_device("mlx5_0")
    add_vf(host, parent)
    add_vf(host, parent, DOWN)
    add_vf(host, parent, {"counters/symbol_error": 65535})
    add_vf(host, parent).port.make_unreadable("counters/port_rcv_packets")
    add_vf(host, parent).port.make_unreadable("state")

    def places(*args):
        return [line.split(None, 2)[2].split("  ")[0] if "/" in line else " ".join(line.split()[3:])
                for line in host.run(*ONCE, *args).stdout.splitlines()[1:] if "**" not in line]

    assert places() == ["mlx5_0/1", "mlx5_3/1", "mlx5_4/1", "mlx5_5/1", "2 idle VFs"]
    assert places("mlx5_1") == ["mlx5_1/1"]
    assert len(places("--counter", "symbol_error")) == len(json_lines(host.run(*ONCE, "--json"))[0]["ports"]) == 6


def test_a_counter_that_matches_nothing_is_an_error(host):
    assert host.run(*ONCE, "--counter", "symbol_error").returncode == 0, "a device may yet appear"
    host.add_device("mlx5_0")
    host.add_device("mlx5_1", {"hw_counters/rare": 0})
    assert host.run(*ONCE, "--counter", "ra*").returncode == 0
    for args in ["--counter", "symbol_error", "--counter", "symbl_error"], ["--json", "--counter", "ra*", "mlx5_0"]:
        result = host.run(*ONCE, *args)
        assert (result.returncode, result.stdout) == (1, "") and result.stderr.count("no counter matches") == 1


def test_saturation_resets_and_unreadable_moments(host):
    files = host.add_device("mlx5_0", {"counters/link_downed": 255, "counters/symbol_error": 500}).port
    with watching(host) as watch:
        assert port(watch.lines[0])["saturated"] == ["link_downed"]
        files.write("counters/symbol_error", 3)
        reset = watch.until_event("counter_reset")
        assert (reset["device"], reset["port"], reset["counter"]) == ("mlx5_0", 1, "symbol_error")
        assert port(watch.lines[-1])["deltas"]["symbol_error"] is None
        watch.next()
        files.write("counters/symbol_error", "garbage")
        watch.until(lambda line: port(line)["deltas"]["symbol_error"] is None)
        files.write("counters/symbol_error", 10)
        watch.until(lambda line: port(line)["deltas"]["symbol_error"])
    assert total(watch.lines, "symbol_error") == 7
    assert all(port(line)["deltas"]["link_downed"] is None for line in watch.lines)
    assert [event["code"] for event in events(watch.lines)] == ["counter_saturated", "counter_reset"]


def test_a_refused_counter_is_not_asked_for_again_and_again(host, tmp_path):
    host.add_device("mlx5_0").port.make_unreadable("counters/VL15_dropped")
    time.sleep(0.1)  # A directory that has only just changed is read anew.
    log = tmp_path / "calls"
    subprocess.run(["strace", "-f", "-o", log, "-e", "trace=pread64", "-y", TOOL, "watch", "--count", "20",
                    "--interval", "10ms", "--sysroot", host.path], check=True, stdout=subprocess.DEVNULL,
                   env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
    # A stalled run can reach the first retry, after 2 s; the next is 16 s later.
    assert 1 <= log.read_text().count("VL15_dropped") <= 2 and log.read_text().count("symbol_error") > 10


def test_link_events(host):
    files = host.add_device("mlx5_0").port
    with watching(host) as watch:
        files.write("counters/link_downed", 2)
        assert watch.until_event("link_flap")["message"] == "the link went down 2 times"
        files.write("rate", "200 Gb/sec (2X NDR)")
        assert watch.until_event("rate_change")["message"] == "400 Gb/s (4X) -> 200 Gb/s (2X)"
        files.write("state", DOWN["state"])
        assert watch.until_event("state_change")["message"] == "Active -> Down/LinkUp"
        assert port(validate(watch.lines[-1], "sample"))["state"] == "Down"


def test_devices_come_go_and_are_renamed(host):
    host.add_device("mlx5_0")
    with watching(host, "--exclude", "new*") as watch:
        device = add_device_at_once(host, "late", port={"counters/symbol_error": 40})
        (device.port.path / "hw_counters").mkdir()
        assert watch.until_event("device_added")["device"] == "late"
        watch.until(lambda line: port(line, "late") and port(line, "late")["rx_bytes"] == 0)
        # A device is listed anew when it is renamed.
        device.port.write("hw_counters/added", 1)
        rename_device(host, "late", "renamed")
        assert watch.until_event("device_renamed")["message"] == "renamed from late"
        device.port.write("counters/symbol_error", 45)
        watch.until(lambda line: port(line, "renamed")["deltas"]["symbol_error"])
        watch.until(lambda line: port(line, "renamed")["deltas"].get("added") == 0)
        host.write("sys/class/infiniband/renamed", None)
        assert watch.until_event("device_removed")["device"] == "renamed"
        assert not port(watch.lines[-1], "renamed")
    assert total(watch.lines, "symbol_error", "late") == 0 and total(watch.lines, "symbol_error", "renamed") == 5
    assert len(events(watch.lines)) == 3 and all(port(line) for line in watch.lines)


def test_a_stuck_device_disturbs_no_other_and_comes_back(host):
    good, bad = (device.port for device in host.add_devices(2))
    env = {**os.environ, "LD_PRELOAD": str(OUT / "test-bin/libstuck-reads.so"), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    with watching(host, "--timeout", "1", env=env) as watch:
        watch.until(lambda line: port(line, "mlx5_1"))
        bad.write("counters/port_rcv_errors", "stuck")
        watch.until(lambda line: any(e["device"] == "mlx5_1" for e in events([line], "device_timeout")))
        good.write("counters/symbol_error", 9)
        line = watch.until(lambda line: port(line)["deltas"]["symbol_error"])
        assert port(line, "mlx5_1")["state"] is None and port(line, "mlx5_1")["rx_bytes"] is None
        for _ in range(10):
            watch.next()
        threads = len(os.listdir(f"/proc/{watch.children()[0]}/task"))
        bad.write("counters/port_rcv_errors", 6)
        line = watch.until(lambda line: port(line, "mlx5_1")["state"])
    assert threads <= 4, "the first, and one at most for each device and for the host's name"
    assert port(line, "mlx5_1")["deltas"]["port_rcv_errors"] == 6 and port(line, "mlx5_1")["elapsed_s"] >= 1
    assert events([line], "device_recovered")


def test_a_device_stuck_from_the_start_does_not_keep_the_pipes_open(host):
    host.add_devices(2)[1].port.make_stuck("state")
    lines = json_lines(host.run("watch", "--json", "--count", 2, "--interval", "10ms", "--timeout", "2"))
    assert port(lines[-1])["state"] == "Active"
    assert [event["device"] for event in events(lines, "device_timeout")] == ["mlx5_1"]


def test_the_reading_process_is_replaced_and_dies_with_us(host):
    files = host.add_device("mlx5_0").port
    with watching(host) as watch:
        first, = watch.children()
        os.kill(first, signal.SIGKILL)
        files.write("counters/symbol_error", 4)
        watch.until(lambda line: total([line], "symbol_error") == 4)
        second, = wait_for(lambda: set(watch.children()) - {first})
        watch.stop(signal.SIGKILL)
    assert not events(watch.lines)
    wait_for(lambda: subprocess.run(["ps", "-o", "stat=", str(second)], stdout=subprocess.PIPE).stdout[:1] in b"Z")


def test_hundreds_of_ports_fit_1024_descriptors(host):
    devices = host.add_devices(300)
    with watching(host, "--interval", "0.5", "--timeout", "1m",
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))) as watch:
        watch.until(lambda line: len(line["ports"]) == 300 and all(
            len(port["deltas"]) == 21 and None not in port["deltas"].values() for port in line["ports"]))
        devices[299].port.write("counters/symbol_error", 8)
        watch.until(lambda line: total([line], "symbol_error", "mlx5_299") == 8)


def test_the_schedule_does_not_drift_and_a_stall_is_a_gap(host):
    host.add_device("mlx5_0")
    with watching(host, "--interval", "200ms") as watch:
        watch.process.send_signal(signal.SIGSTOP)
        time.sleep(2.9)
        watch.process.send_signal(signal.SIGCONT)
        assert watch.until_event("gap")["lasted_s"] > 2.4
        after = [watch.next() for _ in range(10)]
    assert min(line["elapsed_s"] for line in after) > 0.05, "missed turns are not made up for"
    ends = [datetime.fromisoformat(line["time"][:-1]).timestamp() for line in watch.lines]
    start = ends[0] - watch.lines[0]["elapsed_s"]
    assert statistics.median(abs((end - start + 0.1) % 0.2 - 0.1) for end in ends[-10:]) < 0.03


def test_a_late_sample_does_not_move_the_next(host):
    """The clock stands still, so a schedule that slips by a millisecond never takes the sample that is waited for."""
    host.add_device("mlx5_0")
    node = Node(host)
    with node.recording():
        for seconds in 7, 3, 6, 4, 5:
            node.wait(seconds)
    assert [line["elapsed_s"] for line in history(node.work / "history")] == [7, 3, 6, 4, 5, 0], "the last is at the end"


def test_text_and_csv(host):
    host.add_device("mlx5_0", {"counters/VL15_dropped": 65535})
    host.add_device("odd\x1b[2J,name", DOWN, counters=False)
    header, event, first, second = (line.split() for line in host.run(*ONCE).stdout.splitlines())
    assert header == "TIME PORT STATE RATE RX_Gb/s TX_Gb/s RX_pkt/s TX_pkt/s CONGESTION ERRORS".split()
    assert event[2:5] == ["mlx5_0/1", "**", "counter_saturated:"]
    assert first[2:] == "mlx5_0/1 Active 400 0.000 0.000 0 0 0 VL15_dropped=saturated".split()
    assert second[2:] == r"odd\x1b[2J,name/1 Down/Polling 10 - - - - - -".split()

    rows = list(csv.DictReader(io.StringIO(host.run(*ONCE, "--format", "csv").stdout)))
    assert [(row["rx_bytes"], row["errors"], row["events"]) for row in rows] == [
        ("0", "0", "counter_saturated"), ("", "", "")]
    rows = list(csv.DictReader(io.StringIO(host.run(*ONCE, "--format", "csv", "--counter", "VL*").stdout)))
    assert [(row["counter"], row["delta"], row["reading"]) for row in rows] == [("VL15_dropped", "", "65535")]


def test_selection_and_bad_usage(host):
    host.add_devices(3)[0].add_port(2)
    line, = json_lines(host.run(*ONCE, "--json", "mlx5_0/2", "mlx5_2"))
    assert [(port["device"], port["port"]) for port in line["ports"]] == [("mlx5_0", 2), ("mlx5_2", 1)]
    missing = host.run(*ONCE, "nope")
    assert missing.returncode == 1 and "no RDMA device 'nope'" in missing.stderr
    for bad in ("--interval", "0"), ("--count", "0"), ("--format", "prometheus"), ("mlx5_0/x",):
        assert host.run("watch", *bad).returncode == 2


def test_it_waits_for_a_first_device(host):
    with running(host, "watch", "--json", "--interval", "50ms", "--exclude", "new*") as watch:
        assert watch.next()["ports"] == []
        add_device_at_once(host, "mlx5_0")
        watch.until(port)
        assert watch.stop(signal.SIGINT) == 0
    assert "no RDMA device yet" in watch.err.read_text()


def test_lost_output_ends_it(host):
    host.add_device("mlx5_0")
    with open("/dev/full", "w") as full:
        result = host.run("watch", "--interval", "10ms", stdout=full)
    assert result.returncode == 1 and "No space left" in result.stderr
    with subprocess.Popen([TOOL, "watch", "--interval", "10ms", "--sysroot", host.path], stdout=subprocess.PIPE) as watch:
        watch.stdout.readline()
        watch.stdout.close()
        assert watch.wait(60) == 1

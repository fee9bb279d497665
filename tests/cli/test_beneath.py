# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Faults beneath a port that stays Active. Replies and log lines are shaped from the drivers' source."""

import json
import os
import time

import pytest

from fixture import DOWN, Folder, Host, run, validate
from nodes import add_bond, add_ethernet, add_ipoib
from recording import events, history, metrics, port, running, wait_for, watching
from setups import doctor, link, put_behind
from simulation import reply
from verdict import check


@pytest.fixture
def again(host, tmp_path):
    return lambda: check(host, "--state-file", tmp_path / "state")


@pytest.fixture
def rail(host):
    return add_ethernet(host, "mlx5_0", "mlx5_core", "400 Gb/sec (4X NDR)", 400000)


@pytest.mark.parametrize("theirs, ours, rise, found", [
    *[(name, "pause_storms", 1, ("pause_storm", "warning")) for name in (
        "tx_pause_storm_warning_events", "tx_pause_storm_error_events", "continuous_roce_pause_events")],
    *[(name, "rx_crc_errors", 1, ("counter_errors", "warning")) for name in (
        "rx_crc_errors_phy", "rx_fcs_err_frames", "rx_crc_errors.nic")],
    *[(name, "fec_corrected_bits", rise, found) for name in ("fec.corrected_bits", "rx_corrected_bits_phy", "rx_corrected_bits")
      for rise, found in ((10**6, None), (10**10, ("fec_errors", "warning")))],
    *[(theirs, ours, rise, found)
      for theirs, ours in (("fec.uncorrectable_blocks", "fec_uncorrectable"), ("rx_pcs_symbol_err_phy", "symbol_errors"))
      for rise, found in ((1, None), (10**4, ("fec_errors", "warning")))],
    ("rx_prio3_pause_duration", "rx_prio3_pause_us", 10**9, ("congestion", "notice")),
    ("pfc_pri3_tx_duration_us", "tx_prio3_pause_us", 10**9, ("congestion", "notice")),
    ("rx_global_pause_duration", "rx_pause_us", 10, None),
    ("rx_prio3_pause", "rx_prio3_pause_frames", 10**6, None), ("tx_priority_5_xoff.nic", "tx_prio5_pause_frames", 1, None),
    ("pfc.tx.0", "tx_prio0_pause_frames", 1, None), ("link_xoff_rx.nic", "rx_pause_frames", 1, None),
    ("rx_discards_phy", "rx_discards", 1, None), ("rx_stat_discard", "rx_discards", 10**6, ("counter_errors", "warning")),
    ("module_high_temp", "module_faults", 1, ("counter_errors", "warning")), ("module_unplug", "module_unplugs", 1, None)])
def test_a_netdevs_statistics(host, rail, again, theirs, ours, rise, found):
    reply(host, "eth0", "ethtool", {theirs: 5, "rx7_packets": 1})
    verdict = again()
    assert verdict.findings == []
    assert set(verdict.document["devices"][0]["ports"][0]["counters"]) == {"netdev_carrier_down_count", f"netdev_{ours}"}
    reply(host, "eth0", "ethtool", {theirs: 5 + rise})
    verdict = again()
    assert verdict.codes == ([found] if found else [])
    assert not found or verdict.findings[0]["counter"] == f"netdev_{ours}"


def test_the_neutral_interface_wins_and_idle_priorities_are_left_out(host, rail):
    reply(host, "eth0", "ethtool", {"fec.corrected_bits": 1, "rx_corrected_bits": 2, "pfc.enabled": 8,
                                    **{f"pfc.rx.{n}": 9 * (n == 6) for n in range(8)}})
    counters = check(host).document["devices"][0]["ports"][0]["counters"]
    assert {name: one["value"] for name, one in counters.items() if "carrier" not in name} == {
        "netdev_fec_corrected_bits": 1, "netdev_rx_prio3_pause_frames": 0, "netdev_rx_prio6_pause_frames": 9}


@pytest.mark.parametrize("file", ["statistics/rx_crc_errors", "queues/tx-1/tx_timeout"])
def test_the_files_of_a_netdev_a_member_and_ipoib(host, rail, again, file):
    netdevs = rail.netdev, add_bond(host).members[1], add_ipoib(host, host.add_device("mlx5_9"))
    for count in 0, 1:
        for netdev in netdevs:
            netdev.update({"queues/tx-0/tx_timeout": 4, file: count})
        verdict = again()
        assert verdict.codes == [("counter_errors", "warning")] * 3 * count
    assert any("r1p1" in finding["message"] for finding in verdict.findings)


def test_why_a_link_is_down(host, rail):
    rail.port.update(DOWN)
    reply(host, "eth0", "ethtool", {"link.down_reason": 4})
    assert check(host).one("port_down")["advice"] == "The driver gives the reason: no cable."


def test_statistics_that_are_lost_are_unknown(host, rail, again):
    reply(host, "eth0", "ethtool", {"rx_crc_errors_phy": 0})
    again()
    host.write("ibv_health-snapshot/replies/eth0/ethtool", "#ibv_health-snapshot error 5")
    assert again().codes == [("source_unreadable", "unknown")]
    assert check(host).findings == []


@pytest.mark.parametrize("marked, found", [(400_000, []), (600_000, [("congestion", "notice")])])
def test_ecn_marks(host, again, marked, found):
    device = host.add_device("mlx5_0", {"hw_counters/np_ecn_marked_roce_packets": 0})
    again()
    device.port.update({"hw_counters/np_ecn_marked_roce_packets": marked, "counters/port_rcv_packets": 10**6})
    assert again().codes == found


def aer(corrected=0, nonfatal=0, fatal=0, probes=0):
    return {"aer_dev_correctable": f"RxErr 0\nBadTLP {corrected}\nNonFatalErr {probes}\nTOTAL_ERR_COR {corrected + probes}",
            "aer_dev_nonfatal": f"CmpltTO {nonfatal}\nUnsupReq {probes}\nTOTAL_ERR_NONFATAL {nonfatal + probes}",
            "aer_dev_fatal": f"DLP {fatal}\nTOTAL_ERR_FATAL {fatal}"}


def behind_a_switch(host, device):
    put_behind(host, device, {**link(), **aer()}, ("0000:00:01.0", {**link(), **aer(), "aer_rootport_total_err_fatal": 0}),
               ("0000:40:00.0", {**link(), **aer()}), ("0000:41:00.0", {**link(), **aer()}))


@pytest.mark.parametrize("hop", [".", "..", "../..", "../../.."])
@pytest.mark.parametrize("files, severity", [
    (aer(corrected=100), None), (aer(corrected=101), "warning"), (aer(probes=900), None), (aer(nonfatal=1), "warning"),
    (aer(fatal=1), "critical")])
def test_aer_on_each_hop(host, again, hop, files, severity):
    device = host.add_device("mlx5_0")
    behind_a_switch(host, device)
    again()
    Folder(device.pci.path / hop).update(files)
    assert again().codes == ([("pcie_errors", severity)] if severity else [])


def test_a_fatal_error_that_only_the_root_port_counts(host, again):
    device = host.add_device("mlx5_0")
    behind_a_switch(host, device)
    again()
    device.pci.write("../../../aer_rootport_total_err_fatal", 1)
    assert again().codes == [("pcie_errors", "critical")]
    device.pci.write("../aer_dev_fatal", "garbage")
    assert again().codes == [("pcie_errors", "critical"), ("source_unreadable", "unknown")]


def test_health_reporters(host, again):
    address = host.add_device("mlx5_0").pci.path.name
    for errors, failed, severities in (3, 0, []), (3, 1, ["critical"]), (3, 1, ["critical"]), (3, 0, []), (4, 0, ["warning"]):
        reply(host, address, "devlink", {"fw_fatal:errors": errors, "fw_fatal:failed": failed})
        assert again().codes == [("firmware_errors", severity) for severity in severities]


@pytest.mark.parametrize("name, recovers, counts", [
    ("fw", 0, False), ("mdd", 0, False), ("fw", 1, True), ("fw_fatal", 1, True), ("tx", 1, False),
    # A snapshot that does not say which reporters can recover
    ("fw", None, False), ("fw_fatal", None, True)])
def test_a_reporters_state_counts_only_if_it_can_end(host, again, name, recovers, counts):
    address = host.add_device("mlx5_0").pci.path.name
    values = {f"{name}:errors": 1, f"{name}:failed": 1, **({} if recovers is None else {f"{name}:recovers": recovers})}
    reply(host, address, "devlink", values)
    assert again().codes == [("firmware_errors", "critical")] * counts
    reply(host, address, "devlink", {**values, f"{name}:errors": 2})
    assert again().codes == [("firmware_errors", "critical")] * counts + [("firmware_errors", "warning")]


def test_lost_blocks_have_a_limit_of_their_own(host, rail, again):
    for blocks, symbols in (0, 0), (9, 900):
        reply(host, "eth0", "ethtool", {"fec.uncorrectable_blocks": blocks, "rx_pcs_symbol_err_phy": symbols})
        verdict = again()
    assert [(f["severity"], f["counter"]) for f in verdict.findings] == [
        ("warning", "netdev_fec_uncorrectable"), ("warning", "netdev_symbol_errors")]


@pytest.mark.parametrize("frames, status", [(10**9, "ok"), (10**4, "warning")])
@pytest.mark.parametrize("counted_by", ["rx_packets_phy", "statistics/rx_packets"])
def test_discards_are_a_share_of_the_netdevs_frames(host, rail, again, frames, status, counted_by):
    rail.port.update({"counters/port_rcv_packets": 0, "counters/port_xmit_packets": 0})
    for share in 0, 1:
        # A VF's driver has the name of the PHY's counter, and no count in it.
        reply(host, "eth0", "ethtool", {"rx_discards_phy": 60 * share, "rx_packets_phy": 0, counted_by: frames * share})
        rail.netdev.write("statistics/rx_packets", frames * share if "/" in counted_by else 0)
        verdict = again()
    assert verdict.status == status


@pytest.mark.parametrize("files, config, hot", [
    ({"input": 104999, "crit": 105000}, "", False), ({"input": 105000, "crit": 105000}, "", True),
    ({"input": 96000, "max": 95000, "crit": 105000}, "", True), ({"input": 120000}, "", False),
    ({"input": 40000, "crit": 0}, "", False), ({"input": 80000, "crit": 105000}, "temperature = 80", True)])
def test_temperature(host, files, config, hot):
    host.write("etc/rdma/ibv_health.conf", f"[counters]\n{config}")
    host.add_device("mlx5_0").pci.update({f"hwmon/hwmon3/temp1_{name}": value for name, value in {**files, "label": "asic"}.items()})
    assert check(host).codes == [("temperature_high", "warning")] * hot
    assert 'level{device="mlx5_0",counter="temperature:asic"}' in host.run("check", "--format", "prometheus").stdout


OWN = "0000:01:00.0"


def log(host, text, device=f"+pci:{OWN}", priority=3, seconds=3590):
    path = host.path / "dev/kmsg"
    host.write("proc/uptime", "3600.00 9000.00")
    with path.open("a") as file:
        file.write(f"{priority},{path.stat().st_size + 1},{seconds * 10**6},-;{text}\n" +
                   (f" SUBSYSTEM=pci\n DEVICE={device}\n" if device else ""))


@pytest.fixture
def logged(host, rail):
    behind_a_switch(host, rail)
    host.add_device("mlx5_1")
    log(host, "Linux version 6.12.0", None, 5, 0)


@pytest.mark.parametrize("text, device, severity", [
    (f"mlx5_core {OWN}: poll_health:819:(pid 0): device's health compromised - reached miss count", f"+pci:{OWN}", "critical"),
    (f"mlx5_core {OWN}: poll_health:798:(pid 0): Fatal error 3 detected", None, "critical"),
    (f"mlx5_core {OWN}: print_health_info:429:(pid 0): Health issue observed, High temperature, severity(3) ERROR:", None, "warning"),
    (f"mlx5_core {OWN}: Port module event[error]: module 0, Cable error, Bus stuck", f"+pci:{OWN}", "warning"),
    (f"bnxt_en {OWN} eth0: Fatal firmware reset event, data1: 0x201", f"+pci:{OWN}", "critical"),
    ("infiniband mlx5_0: FW STALL Detected", "+infiniband:mlx5_0", "critical"),
    ("NETDEV WATCHDOG: eth0 (mlx5_core): transmit queue 3 timed out", None, "warning"),
    (f"mlx5_core {OWN} eth0: NETDEV WATCHDOG: CPU: 2: transmit queue 3 timed out 5 ms", f"+pci:{OWN}", "warning"),
    (f"pcieport 0000:00:01.0: AER: Uncorrectable (Fatal) error message received from {OWN}", "+pci:0000:00:01.0", "critical"),
    ("pcieport 0000:41:00.0: DPC: containment event, status:0x1f01", "+pci:0000:41:00.0", "critical"),
    ("DMAR: [DMA Read NO_PASID] Request device [01:00.0] fault addr 0xfff0 [fault reason 0x06]", None, "warning"),
    (f"pcieport 0000:00:01.0: AER: Uncorrectable (Fatal) Error message received from {OWN}", "+pci:0000:00:01.0", "critical"),
    (f"pcieport 0000:00:01.0: AER: Multiple Uncorrectable (Fatal) Error messages received, first one from {OWN}",
     "+pci:0000:00:01.0", "critical"),
    (f"mlx5_core {OWN}: AER: aer_uncor_severity: 0x00062010", f"+pci:{OWN}", "warning"),
    (f"efa {OWN}: EFA device init failed", f"+pci:{OWN}", "critical"),
    (f"mlx4_core {OWN}: Internal error detected:", f"+pci:{OWN}", "critical"),
    (f"ice {OWN} irdma0: HMC Error", f"+pci:{OWN}", "critical"),
    (f"AMD-Vi: Event logged [IO_PAGE_FAULT device={OWN} domain=0x0009 address=0xf0 flags=0x0000]", None, "warning"),
    # A user chooses 15 characters of a process's name, and all of its file's.
    *[(f"{name}[812]: segfault at 0 ip 000055d0 sp 00007ffc error 6 in {file}[55d0+1000]", None, None) for name, file in [
        ("a mlx5_0 HMC Er", "a mlx5_0 HMC Error"), ("mlx5_0: x", "Driver is in error state"),
        ("ice 0:01:00.0: ", "device recovery failed"), ("a", f" (Fatal) error message received from {OWN} "),
        ("infiniband eth0", "Requesting a reset"), ("DMAR: [DMA Read", "Request device [01:00.0] fault addr"),
        ("a", "NETDEV WATCHDOG: eth0 (x): transmit queue"), ("AMD-Vi: Event l", f"IO_PAGE_FAULT device={OWN} ")]],
    (f"ib_mthca {OWN}: Process 'x: HMC Error' did not pass in MR attrs.", f"+pci:{OWN}", None),
    ("sd 0:0:0:0: Requesting a reset", "b8:0", None),
    # Look-alikes, and other devices' troubles
    (f"mlx5_core {OWN}: firmware version: 28.39.1002", f"+pci:{OWN}", None),
    ("pcieport 0000:00:01.0: AER: device recovery successful", "+pci:0000:00:01.0", None),
    (f"mlx5_core {OWN}: Detected insufficient power on the PCIe slot (27W).", f"+pci:{OWN}", None),
    (f"mlx5_core {OWN}: Port module event: module 0, Cable unplugged", f"+pci:{OWN}", None),
    (f"mlx5_core {OWN}: mlx5_cmd_out_err:808:(pid 9): ACCESS_REG(0x805) op_mod(0x1) failed", f"+pci:{OWN}", None),
    (f"bnxt_en {OWN} eth0: Non-fatal firmware reset event", f"+pci:{OWN}", None),
    (f"mlx5_core {OWN}: PCIe Bus Error: severity=Correctable, type=Data Link Layer", f"+pci:{OWN}", None),
    (f"mlx5_core {OWN}: PCIe Bus Error: severity=Uncorrectable (Non-Fatal), type=Transaction", f"+pci:{OWN}", None),
    ("pcieport 0000:00:01.0: AER: Uncorrectable (Fatal) error message received from 0000:42:00.0", "+pci:0000:00:01.0", None),
    ("mlx5_core 0001:01:00.0: Fatal error 3 detected", "+pci:0001:01:00.0", None),
    ("NETDEV WATCHDOG: eth01 (igb): transmit queue 3 timed out", None, None),
    ("DMAR: [DMA Read NO_PASID] Request device [81:00.0] fault addr 0xfff0", None, None)])
def test_lines_of_the_log(host, logged, text, device, severity):
    log(host, text, device)
    assert [(f["code"], f["severity"], f["device"]) for f in check(host).findings] == [
        ("kernel_log", severity, "mlx5_0")] * bool(severity)


FATAL = f"mlx5_core {OWN}: Fatal error 3 detected"


def test_which_lines_count(host, logged, again):
    log(host, f"mlx5_core {OWN}: CREATE_CQ(0x400) timeout. Will cause a leak of a command resource", seconds=2990)
    log(host, FATAL, None, priority=11)
    assert check(host).findings == again().findings == []
    log(host, FATAL, seconds=2995)
    assert again().status == again().status == "critical"
    log(host, FATAL + "\\x1b[2J")
    assert check(host).status == "critical" and doctor(host).steps["log"] == "critical"
    log(host, f"mlx5_core {OWN}: health recovery succeeded", priority=6)
    assert check(host).codes == [("kernel_log", "notice"), ("kernel_log", "warning")]


def test_a_user_cannot_forge_a_recovery(host, logged):
    log(host, FATAL)
    log(host, "a mlx5_0 x[812]: segfault at 0 ip 55d0 sp 7ffc error 6 in health recovery succeeded[55d0+1000]", None, 6)
    log(host, f"mlx5_core {OWN}: health recovery succeeded", None, priority=14)
    assert check(host).codes == [("kernel_log", "critical")]


@pytest.mark.parametrize("text", ["Port module event[error]: module 0", "Driver is in error state. Unloading"])
def test_lines_about_other_functions_push_none_out(host, logged, text):
    log(host, FATAL)
    for n in range(4000 if "Driver" in text else 5000):
        log(host, f"mlx5_core {n + 1:04x}:02:00.0: {text}", f"+pci:{n + 1:04x}:02:00.0")
    assert check(host).codes == [("kernel_log", "critical")]


def test_the_log_in_the_history_and_a_snapshot(host, logged, tmp_path):
    with running(host, "record", "--dir", tmp_path / "history", "--interval", "30ms", "--textfile", tmp_path / "prom"):
        wait_for((tmp_path / "prom").exists)
        log(host, "audit: a secret", None)
        log(host, FATAL)
        wait_for(lambda: metrics(tmp_path / "prom")["status"] == 2)
    assert [(e["device"], e["message"]) for e in events(history(tmp_path / "history"), "kernel_log")] == [("mlx5_0", FATAL)]
    host.run("snapshot", tmp_path / "saved")
    assert check(Host(tmp_path / "saved")).findings == check(host).findings
    assert "secret" not in (tmp_path / "saved/dev/kmsg").read_text()


def test_a_saved_log_past_the_limit_is_not_read(host, logged):
    log(host, FATAL)
    os.truncate(host.path / "dev/kmsg", 64 << 20)
    assert doctor(host).steps["log"] == "critical"
    os.truncate(host.path / "dev/kmsg", (64 << 20) + 1)
    assert doctor(host).steps["log"] == "not_checked" and "over 64 MiB" in host.run("doctor").stdout


def test_what_is_absent_or_forbidden_is_quiet(host, rail, again):
    host.update({"ibv_health-snapshot/format": 1, "dev/kmsg": "#ibv_health-snapshot error 1"})
    assert again().findings == again().findings == [] and host.run("check").stdout.count("\n") == 1
    assert doctor(host).steps["log"] == doctor(host).steps["ethernet"] == "not_checked"


def test_congestion_in_watch_the_history_and_the_plot(host, rail, tmp_path):
    rail.port.update({"counters/port_xmit_wait": 0})
    reply(host, "eth0", "ethtool", {"rx_prio3_pause_duration": 0})
    with running(host, "record", "--dir", tmp_path / "history", "--interval", "500ms", "--textfile", tmp_path / "prom"), \
            watching(host) as watch:
        started = time.monotonic()
        wait_for((tmp_path / "prom").exists)
        reply(host, "eth0", "ethtool", {"rx_prio3_pause_duration": 7 * 10**6})
        rail.port.write("counters/port_xmit_wait", 1000)
        assert watch.until(lambda line: port(line)["congestion"]["waits_per_s"])
        paused = port(validate(watch.until(lambda line: port(line)["congestion"]["paused"]), "sample"))
        assert time.monotonic() - started > 9 and "elapsed_s" not in paused
        assert paused["congestion"]["paused"] == pytest.approx(7 / paused["spans_s"]["netdev_rx_prio3_pause_us"], abs=0.001)
        wait_for(lambda: any('code="congestion"' in name for name in metrics(tmp_path / "prom")))
    text = run("history", "--dir", tmp_path / "history").stdout
    assert "CONGESTION" in text and " pause=" in text and " wait=" in text
    assert run("history", "--dir", tmp_path / "history", "--plot", tmp_path / "p.svg").returncode == 0
    picture = (tmp_path / "p.svg").read_text()
    assert picture.count(">Congestion") == 2
    assert 50 < int(picture.split("netdev_rx_prio3_pause_us: to ")[1].split("%")[0]) <= 70
    assert json.loads(host.run("check", "--json").stdout)["status"] == "ok"

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""How long a fault stands, who sees it, and how a repair ends it. The clock is simulated."""

import json
import os
import shutil
import stat
import time

import pytest

from fixture import DOWN, TOP, run, validate
from nodes import TRAFFIC, add_bond, add_ethernet, add_vf
from recording import events, history, metrics, rename_device, textfile_findings
from setups import Diagnosis, link, put_behind
from simulation import Node, reply
from verdict import check

HANG = "poll_health:819:(pid 0): device's health compromised - reached miss count"
FATAL = "counters/local_link_integrity_errors"
BUSY = "#ibv_health-snapshot error 16"


@pytest.fixture
def node(host):
    return Node(host)


@pytest.fixture
def rails(host):
    return host.add_devices(2)


@pytest.fixture
def hook(node):
    """A judge of the node's own, which others can see."""
    (node.host.path / "run/ibv_health-slurm").mkdir()
    node.state = node.host.path / "run/ibv_health-slurm/n1.state"
    return lambda *args: node.run("check", "--exit-status", "hook", "--state-file", node.state, *args).returncode


def standing(verdict):
    return [(code, severity) for code, severity in verdict.codes if severity != "notice"]


@pytest.mark.parametrize("config, lasts", [("", 600), ("[check]\nquiet_time = 1h", 3600)])
def test_an_event_ends_after_a_quiet_time(node, rails, config, lasts):
    node.host.write("etc/rdma/ibv_health.conf", config)
    node.again()
    rails[0].port.write(FATAL, 1)
    since = node.again().one("counter_errors")["since"]
    node.wait(lasts - 60)
    assert "It clears in 60 s unless it happens again" in node.run("check", "--state-file", node.state).stdout
    rails[0].port.write(FATAL, 2)
    node.again()
    node.wait(lasts - 1)
    assert since and node.again().one("counter_errors")["since"] == since
    node.wait(2)
    assert node.again().findings == []


def test_errors_from_long_ago_are_no_longer_critical(node, rails):
    node.again()
    rails[0].port.write(FATAL, 1)
    node.driver_logs(rails[1], "CREATE_CQ(0x400) timeout. Will cause a leak of a command resource")
    node.wait(13 * 3600)
    assert node.again().codes == [("counter_errors", "warning"), ("kernel_log", "warning")]
    assert node.again().codes == [("counter_errors", "warning")]


def test_a_trickle_adds_up_for_every_judge(node, rails):
    def corrected(count):
        rails[0].pci.write("aer_dev_correctable", f"TOTAL_ERR_COR {count}")

    corrected(0)
    with node.recording():
        node.again()
        for step, status in (1, 0), (2, 0), (3, 1):
            corrected(50 * step)
            node.sample_for(10)
            assert metrics(node.textfile)["status"] == status == (node.again().status == "warning")


@pytest.mark.parametrize("end", ["recovery", "probe", "new device", "reboot", "repair"])
def test_a_device_that_was_given_up(node, rails, end):
    node.again()
    node.driver_logs(rails[0], HANG)
    assert "recovers" in node.again().one("kernel_log")["clears"]
    node.wait(86400)
    assert node.check().codes == [("kernel_log", "critical")]
    node.overwrite_log()
    node.driver_logs(rails[1], "health recovery succeeded", 6)
    assert standing(node.again()) == [("kernel_log", "critical")]

    if end == "recovery":
        node.driver_logs(rails[0], "health recovery succeeded", 6)
    elif end == "probe":
        node.driver_logs(rails[0], "firmware version: 28.39.1002", 6)
    elif end == "new device":
        node.host.write("sys/class/infiniband/mlx5_0", None)
        assert ("kernel_log", "critical") in node.again().codes
        node.host.link("sys/class/infiniband/mlx5_0", rails[0].path)
    elif end == "reboot":
        node.host.write("proc/sys/kernel/random/boot_id", "boot-2")
    else:
        assert "Ended [kernel_log] mlx5_0" in node.run("repaired", "--state-file", node.state).stdout
    assert standing(node.again()) == standing(node.again()) == []


@pytest.mark.parametrize("text, attached, ends", [
    ("mlx4_core: Initializing {}", False, True),
    ("mlx4_core {}: 63.008 Gb/s available PCIe bandwidth (8.0 GT/s PCIe x8 link)", True, True),
    ("mlx4_core: Initializing 0000:42:00.0", False, False),
    ("mlx4_core: Init[812]: segfault at 0 ip 0 sp 0 error 6 in mlx4_core: Initializing {} [0+1]", False, False)])
def test_a_judge_that_first_looks_after_mlx4_was_reloaded(node, text, attached, ends):
    address = node.host.add_device("mlx4_0", driver="mlx4_core").pci.path.name
    node.log(f"mlx4_core {address}: Internal error detected:", f"+pci:{address}")
    node.log(text.format(address), f"+pci:{address}" if attached else None, 6)
    node.wait(3600)
    assert node.check().codes == node.again().codes == ([] if ends else [("kernel_log", "critical")])


def test_a_driver_that_was_reloaded_between_two_runs(host, tmp_path):
    device = host.add_device("irdma0", driver="ice")
    host.update({"proc/uptime": "9000 0", "dev/kmsg": "3,1,1000,-;ice 0000:01:00.0: Rebuild failed, unload and reload driver"})
    assert check(host, "--state-file", tmp_path / "state").status == "critical"
    shutil.copytree(device.path.rename(tmp_path / "old"), device.path, symlinks=True)
    assert check(host, "--state-file", tmp_path / "state").findings == []


def test_a_failed_pcie_recovery_an_hour_ago(node, rails):
    put_behind(node.host, rails[0], link(), ("0000:00:01.0", link()))
    node.log("pcieport 0000:00:01.0: AER: device recovery failed", "+pci:0000:00:01.0", 6)
    node.wait(3600)
    assert Diagnosis(node.run("doctor", "--json")).codes == [("kernel_log", "critical", "mlx5_0")]
    node.host.remove_device(rails[0])
    assert node.check().codes == [("kernel_log", "critical"), ("pci_without_device", "warning")]
    node.log("pcieport 0000:00:01.0: AER: device recovery successful", "+pci:0000:00:01.0", 6)
    assert node.check().codes == [("pci_without_device", "warning")]


def test_one_function_of_a_bond_does_not_recover_the_other(node):
    bond = add_bond(node.host)
    second = bond.pci.path.name[:-1] + "1"
    node.log(f"mlx5_core {second}: health recovery failed", f"+pci:{second}")
    node.driver_logs(bond, "health recovery succeeded", 6)
    assert node.check().status == "critical"


def test_a_state_outlasts_a_round_that_could_not_look(node, rails):
    address = rails[0].pci.path.name
    reply(node.host, address, "devlink", {"fw_fatal:errors": 1, "fw_fatal:failed": 1})
    node.again()
    for answer in BUSY, "#ibv_health-snapshot error 5":
        node.host.write(f"ibv_health-snapshot/replies/{address}/devlink", answer)
        assert "could not look" in node.again().one("firmware_errors")["clears"]
        assert node.again("mlx5_1").findings == []
    reply(node.host, address, "devlink", {"fw_fatal:errors": 1, "fw_fatal:failed": 0})
    assert node.again().findings == []


def test_the_recorder_keeps_a_state_through_a_reread_a_link_change_and_a_restart(node, rails):
    reply(node.host, rails[0].pci.path.name, "devlink", {"fw_fatal:errors": 1, "fw_fatal:failed": 1})
    with node.recording():
        node.sample_for(320)
        for rate in "200 Gb/sec (2X NDR)", "400 Gb/sec (4X NDR)", "200 Gb/sec (2X NDR)":
            rails[0].port.write("rate", rate)
            node.sample_for(5)
        rails[1].port.write("counters/link_downed", 3)
        node.sample_for(5)
    with node.recording():
        node.sample_for(10)
        assert [finding[:2] for finding in textfile_findings(node.textfile)] == [
            ("firmware_errors", "critical"), ("link_flap", "critical")]
    lines = [validate(line, "sample") for line in history(node.work / "history")]
    assert not events(lines, "verdict_change")
    assert len({line["faults"][0]["since"] for line in lines}) == 1

    answer = validate(json.loads(run("explain", "--json", "--dir", node.work / "history", "mlx5_0").stdout), "explain")
    assert [(f["device"], f["code"], f["severity"], f["since"], f["ended"]) for f in answer["faults"]] == [
        ("mlx5_0", "firmware_errors", "critical", lines[0]["faults"][0]["since"], None)]
    merged = run("explain", "--from", "-", input=json.dumps(answer)).stdout
    assert "n1 mlx5_0: firmware_errors, critical" in merged and "no fault is on record" not in merged


def test_a_fault_follows_its_device_through_a_rename(node, rails):
    node.again()
    rails[0].port.write(FATAL, 1)
    node.again()
    for old, new in ("mlx5_0", "spare"), ("mlx5_1", "mlx5_0"), ("spare", "mlx5_1"):
        rename_device(node.host, old, new)
    assert node.again().one("counter_errors")["device"] == "mlx5_1"


def test_a_vf_takes_its_faults_along(node, rails):
    vf = add_vf(node.host, rails[0])
    node.again()
    vf.port.write(FATAL, 1)
    assert node.again().status == "critical"
    node.host.remove_device(vf)
    assert node.again().findings == []


@pytest.mark.parametrize("becomes, severity", [("gone", "critical"), ("bare", "critical"), ("vfio", "warning")])
def test_an_adapter_that_was_in_use_and_is_gone(node, rails, becomes, severity):
    rails[0].port.update(TRAFFIC)
    node.again()
    node.host.remove_device(rails[0])
    if becomes == "gone":
        node.host.write(f"sys/bus/pci/devices/{rails[0].pci.path.name}", None)
    elif becomes == "vfio":
        rails[0].pci.write("driver", None)
        rails[0].pci.link("driver", node.host.path / "sys/bus/pci/drivers/vfio-pci")
    assert node.again().one("port_missing")["severity"] == severity
    for _ in range(2):
        node.wait(3 * 86400)
        assert (node.again().status == "critical") == (severity == "critical")
    if severity == "critical":
        assert node.run("repaired", "--state-file", node.state, "mlx5_0").returncode == 0
        assert node.again().status != "critical"


@pytest.mark.parametrize("phy, vf, found", [(0, False, []), (1, False, ["warning"]), (3, False, ["critical"]),
                                            (None, False, ["critical"]), (0, True, ["critical"])])
def test_the_phy_decides_what_is_a_drop(node, phy, vf, found):
    rail = add_ethernet(node.host, "mlx5_0", "mlx5_core", "400 Gb/sec (4X NDR)", 400000)
    rail.write("hca_type", "MT4126" if vf else "MT4129")
    reply(node.host, "eth0", "ethtool", {} if phy is None else {"link_down_events_phy": 7})
    with node.recording():
        node.again()
        rail.netdev.write("carrier_down_count", 4)
        reply(node.host, "eth0", "ethtool", {} if phy is None else {"link_down_events_phy": 7 + phy})
        node.sample_for(5)
        assert vf or phy is None or textfile_findings(node.textfile) == []
        node.sample_for(10)
        assert [finding[1] for finding in textfile_findings(node.textfile)] == found
    assert node.again().codes == [("link_flap", severity) for severity in found]


@pytest.mark.parametrize("phy, found", [(0, []), (3, [("link_flap", "critical")])])
def test_and_for_the_members_of_a_bond(node, phy, found):
    bond = add_bond(node.host)
    for drops in 0, 3:
        for netdev in bond.bond, *bond.members:
            netdev.write("carrier_down_count", drops)
        reply(node.host, "r0p0", "ethtool", {"link_down_events_phy": 0})
        reply(node.host, "r0p1", "ethtool", {"link_down_events_phy": min(drops, phy)})
        verdict = node.again()
    assert verdict.codes == found


def configure(node, netdev, mtu=1500, channels=8, ring=1024, **statistics):
    netdev.write("mtu", mtu)
    reply(node.host, netdev.path.name, "ethtool", {"channels": channels, "ring.rx": ring, "ring.tx": 256, **statistics})


TUNED = {"mtu": 9000, "channels": 32, "ring": 8160}


@pytest.mark.parametrize("vf", [False, True])
@pytest.mark.parametrize("drops, settings, found", [
    (3, TUNED, []), (4, TUNED, ["warning"]), (6, TUNED, ["critical"]), (3, {}, ["critical"]),
    *[(1, {name: value}, []) for name, value in TUNED.items()]])
def test_without_a_phy_each_new_setting_excuses_one_drop(node, vf, drops, settings, found):
    rail = add_ethernet(node.host, "rail0", "mlx5_core" if vf else "ice", "100 Gb/sec (4X EDR)", 100000)
    rail.write("hca_type", "MT4126" if vf else None)
    zeros = {"link_down_events_phy": 0} if vf else {}
    configure(node, rail.netdev, **zeros)
    with node.recording():
        node.again()
        configure(node, rail.netdev, **settings, **zeros)
        rail.netdev.write("carrier_down_count", 1 + drops)
        node.sample_for(15)
        assert [finding[1] for finding in textfile_findings(node.textfile)] == found
    assert node.again().codes == node.again().codes == [("link_flap", severity) for severity in found]


def test_a_setting_excuses_no_earlier_drop_and_no_later_one(node):
    rail = add_ethernet(node.host, "irdma0", "ice", "100 Gb/sec (4X EDR)", 100000)
    for settings, count, status in ({}, 1, "ok"), ({}, 3, "warning"), (TUNED, 3, "warning"), (TUNED, 4, "critical"):
        configure(node, rail.netdev, **settings)
        rail.netdev.write("carrier_down_count", count)
        node.wait(60)
        assert node.again().status == status


def test_nor_one_that_the_phy_has_counted(node):
    rail = add_ethernet(node.host, "mlx5_0", "mlx5_core", "400 Gb/sec (4X NDR)", 400000)
    configure(node, rail.netdev, link_down_events_phy=0)
    node.again()
    configure(node, rail.netdev, **TUNED, link_down_events_phy=3)
    assert node.again().codes == [("link_flap", "critical")]


def test_not_even_if_the_statistics_are_missing_from_some_readings(node):
    """They are while the number of channels changes, and the settings are read instead."""
    rail = add_ethernet(node.host, "mlx5_0", "mlx5_core", "400 Gb/sec (4X NDR)", 400000)
    for reading in {}, {"link_down_events_phy": 0}, {"link_down_events_phy": 3}, TUNED:
        configure(node, rail.netdev, **reading)
        verdict = node.again()
    assert verdict.codes == [("link_flap", "critical")]


@pytest.mark.parametrize("tuned, found", [(2, []), (1, ["r0p1"])])
def test_nor_one_of_another_member(node, tuned, found):
    bond = add_bond(node.host)
    for drops in 0, 3:
        for i, member in enumerate(bond.members):
            member.write("carrier_down_count", drops)
            configure(node, member, **TUNED if drops and i < tuned else {})
        bond.bond.write("carrier_down_count", drops)
        verdict = node.again()
    assert [finding["message"].split()[2] for finding in verdict.findings] == found


def test_a_busy_lock_keeps_the_last_reading(node):
    rail = add_ethernet(node.host, "mlx5_0", "mlx5_core", "400 Gb/sec (4X NDR)", 400000)
    reply(node.host, "eth0", "ethtool", {"rx_crc_errors_phy": 5, "link_down_events_phy": 0})
    time.sleep(0.1)  # a sysroot's directory that has just changed makes the next round start afresh
    with node.recording():
        node.again()
        node.host.write("ibv_health-snapshot/replies/eth0/ethtool", BUSY)
        rail.netdev.write("carrier_down_count", 4)
        node.sample_for(20)
        verdict = node.again()
        assert verdict.codes == [("source_unreadable", "notice")] and verdict.findings[0]["device"] == "mlx5_0"
        assert metrics(node.textfile)["status"] == 0
        assert metrics(node.textfile)['errors_total{device="mlx5_0",port="1",counter="netdev_rx_crc_errors"}'] == 5
    node.wait(601)
    assert node.again().codes == [("source_unreadable", "unknown")]
    reply(node.host, "eth0", "ethtool", {"rx_crc_errors_phy": 6, "link_down_events_phy": 0})
    assert node.again().codes == [("counter_errors", "warning")]


def test_one_round_without_an_answer_is_no_shortfall(host, rails, tmp_path):
    def again():
        return check(host, "--state-file", tmp_path / "state", "--expect-ports", 2, "--timeout", 2)

    again()
    rails[1].port.make_stuck("state")
    assert again().codes == [("device_timeout", "unknown")]
    assert again().codes == [("device_timeout", "unknown"), ("too_few_ports", "critical")]


def test_plain_check_shows_what_the_hooks_and_the_recorder_hold(node, rails, hook):
    rails[0].port.update({"counters/symbol_error": 48211, "counters/link_downed": 31})
    assert "link_downed 31, symbol_error 48211" in node.check().one("counters_unjudged")["message"]
    with node.recording("mlx5_1"):
        rails[1].port.write(FATAL, 1)
        node.sample_for(5)
    hook()
    rails[0].port.update({"counters/link_downed": 34, "rate": "200 Gb/sec (2X NDR)"})
    assert hook("--min-rate", 400) == 2
    assert [stat.S_IMODE(os.stat(f"{node.state}{end}").st_mode) for end in ("", ".public")] == [0o600, 0o644]

    verdict = node.check()
    assert verdict.codes == [("counter_errors", "critical"), ("link_flap", "critical"), ("rate_low", "notice")]
    assert "critical" in verdict.one("rate_low")["advice"] and "n1.state" in verdict.one("rate_low")["advice"]
    assert Diagnosis(node.run("doctor", "--json")).findings[:2] != [] and node.check("mlx5_1").codes == [
        ("counter_errors", "critical")]
    # The judges have stopped, and what has risen since is not found for ever.
    rails[1].port.write(FATAL, 5)
    node.wait(13 * 3600)
    assert node.check().findings == []
    node.host.write("proc/sys/kernel/random/boot_id", "boot-2")
    assert node.check().codes == [("counters_unjudged", "notice")]


def test_plain_check_shows_a_state_that_a_hook_can_no_longer_read(node, rails, hook):
    hook()
    rails[0].port.update(DOWN)
    hook()
    rails[0].port.write("state", "garbage")
    node.wait(3600)
    assert hook() == 2
    assert node.check().one("port_down")["severity"] == "critical"
    node.wait(3600)
    assert node.check().codes == [("port_unreadable", "unknown")]


def test_stored_faults_still_open(node):
    node.host.add_device("mlx5_0", {"counters/link_downed": 1, FATAL: 1})
    node.wait(20)
    node.overwrite_log()
    shutil.copy(TOP / "tests/samples/state-1-faults.json", node.state)
    assert node.again().codes == [("counter_errors", "critical"), ("kernel_log", "critical"), ("link_flap", "warning")]
    node.wait(600)
    assert node.again().codes == [("kernel_log", "critical")]


def test_a_state_file_elsewhere_stays_private(node, rails):
    node.again()
    assert not list(node.work.glob("*.public"))


def test_a_repair_is_for_every_judge(node, rails, hook):
    own = "--state-file", node.work / "own"
    with node.recording():
        hook(), node.check(*own)
        for rail in rails:
            rail.port.write("counters/link_downed", 3)
            node.driver_logs(rail, HANG)
        node.sample_for(5)
        assert hook() == 2 and node.check(*own).status == "critical"
        # The new cable
        rails[0].port.write("counters/link_downed", 4)
        rails[0].port.write("counters/symbol_error", 900)
        node.sample_for(5)

        result = node.run("repaired", "mlx5_0/1")
        assert result.returncode == 0 and "Ended [link_flap] mlx5_0/1" in result.stdout and "mlx5_1" not in result.stdout
        node.sample_for(5)
        for verdict in node.again(), node.check(*own), node.check():
            assert [(f["code"], f["device"]) for f in verdict.findings] == [("link_flap", "mlx5_1"), ("kernel_log", "mlx5_1")]
        assert {finding[2] for finding in textfile_findings(node.textfile)} == {"mlx5_1"}
        assert [name for name in metrics(node.textfile) if "repaired" in name] == [
            'port_repaired_timestamp_seconds{device="mlx5_0",port="1"}']

        assert node.run("repaired").returncode == 0
        rails[0].port.write(FATAL, 1)
        node.sample_for(5)
        assert [finding[:3] for finding in textfile_findings(node.textfile)] == [("counter_errors", "critical", "mlx5_0")]
        assert node.again().codes == node.check(*own).codes == node.check().codes == [("counter_errors", "critical")]
    assert [(event["device"], event["port"]) for event in events(history(node.work / "history"), "repaired")] == [
        ("mlx5_0", 1), (None, None)]


def test_a_repair_of_one_file_leaves_the_others_and_what_is_still_wrong(node, rails):
    other = "--state-file", node.work / "other"
    node.again(), node.check(*other)
    rails[0].port.update({**DOWN, "counters/link_downed": 3})
    node.again(), node.check(*other)
    assert node.run("repaired", "--state-file", node.state).returncode == 0
    assert node.again().codes == [("port_down", "critical")]
    assert node.check(*other).codes == [("link_flap", "critical"), ("port_down", "critical")]


def test_a_repair_takes_nothing_from_a_jobs_traffic(node, rails):
    node.again()
    rails[0].port.write("counters/port_xmit_data", 1000)
    node.run("repaired")
    assert " tx_bytes=4000 " in node.run("check", "--traffic", "--state-file", node.state).stdout


def test_a_repair_that_cannot_be_made_says_why(node, rails):
    node.again()
    for words, why in [(["mlx5_9"], "no such device"), (["mlx5_0/2"], "no such port"),
                       (["--state-file", node.work / "typo"], "No such file"), (["--state-file", node.work], "regular file")]:
        result = node.run("repaired", *words)
        assert (result.returncode, result.stdout) == (1, "") and why in result.stderr
    assert not (node.work / "typo").exists()
    node.host.make_unreadable("run/ibv_health-repaired.state")
    assert node.run("repaired").returncode == 1


def test_a_hook_drains_on_unknown_only_when_it_lasts(node, rails, hook):
    assert hook() == 0
    rails[0].port.write("state", "garbage")
    assert [hook(), hook()] == [4, 3]
    rails[0].port.write("state", "4: ACTIVE")
    assert hook() == 0


def test_and_never_for_its_own_files_or_a_typing_error(node, rails, hook):
    node.state.mkdir()
    assert [hook(), hook(), hook("--min-rat")] == [4, 4, 4]
    assert hook("--expect-ports", 3) == 2
    node.host.write("etc/rdma/ibv_health.d/x.conf", "[chek]")
    assert hook() == node.run("check", "--exit-status", "hook").returncode == 4


@pytest.mark.parametrize("cards, netdevs, statuses", [(0, True, [0, 0]), (1, True, [0, 0]), (8, True, [4, 3]), (1, False, [4, 3])])
def test_a_hook_leaves_a_node_without_an_adapter_alone(node, hook, cards, netdevs, statuses):
    for n in range(cards):
        node.host.add_pci(f"0000:{n + 0x30:x}:00.0", files={"class": "0x020000", **({f"net/eth{n}/mtu": 1500} if netdevs else {})})
    assert [hook(), hook()] == statuses
    assert hook("--expect-ports", 1) == 2

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""doctor on hosts that we lack. tests/vm/doctor.test causes the other faults for real."""

import json
import os
import resource
import time

import pytest

from fixture import CAPTURES, DISABLED, DOWN, ETHERNET, OUT, TOOL, run
from nodes import add_ipoib
from setups import (
    LIBDIR, Diagnosis, add_library, add_mic, add_reporting, add_roce, add_scif, as_snapshot, doctor, link,
    placeholder, put_behind, set_memlock)

ROOT_PORT = "0000:00:01.0"


def test_a_healthy_host(host):
    first, _ = host.add_devices(2)
    put_behind(host, first, link(), (ROOT_PORT, link()))
    add_roce(host, "mlx5_2", "eth0")
    add_library(host)
    set_memlock(host, "unlimited")
    result = host.run("doctor")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == f"""\
OK: 10 steps passed, 5 not checked
  pci         OK           3 RDMA functions, 3 with a device
  pcie        OK           1 of 3 links compared with what both ends can do
  modules     OK           3 devices in /sys/class/infiniband; ib_uverbs is loaded
  ibstat      not checked  a sysroot has no PATH
  nodes       OK           3 of 3 nodes in /dev/infiniband open to this user
  providers   OK           found for 3 of 3 devices; /{LIBDIR}/libibverbs.so.1.14.56.1
  open        not checked  a sysroot's devices cannot be opened
  memlock     OK           unlimited
  ports       OK           3 of 3 ports good
  roce        OK           1 of 1 port up, 1 with an address here
  ethernet    not checked  0 ports with a netdev's statistics, whose rises check judges
  infiniband  OK           2 of 2 ports with a LID and a subnet manager
  firmware    OK           3 devices of 1 kind
  log         not checked  the sysroot has no /dev/kmsg
  namespace   not checked  what a copy lacks may just not be copied
"""


def test_json_is_the_document_of_check_with_steps(host):
    host.add_device("mlx5_0")
    host.add_device("mlx5_1", DOWN)
    document = doctor(host).document
    assert len(document.pop("steps")) == 20
    assert document == json.loads(host.run("check", "--json").stdout)


def test_no_devices_is_never_ok(host):
    found = doctor(host)
    assert (found.exit, found.codes) == (3, [("no_devices", "unknown", None)])
    assert "doctor" not in found.findings[0]["advice"]


@pytest.mark.optional
@pytest.mark.parametrize("capture", ["gpud/h100", "node_exporter/host"])
def test_a_partial_copy_adds_nothing_to_what_check_finds(capture):
    if not (CAPTURES / capture).is_dir():
        pytest.skip("no captures")
    found = Diagnosis(run("doctor", "--json", "--sysroot", CAPTURES / capture))
    assert found.findings == json.loads(run("check", "--json", "--sysroot", CAPTURES / capture).stdout)["findings"]
    assert {found.steps[step] for step in ("pci", "nodes", "providers", "memlock")} == {"not_checked"}


def test_nothing_of_this_machine_reaches_a_sysroot(host):
    host.add_devices(1)
    found = doctor(host, env={**os.environ, "PATH": str(OUT / "bin")},
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_MEMLOCK, (0, 0)))
    assert not found.findings
    assert {found.steps[step] for step in ("ibstat", "providers", "memlock", "open")} == {"not_checked"}


@pytest.mark.parametrize("vendor, device, kind, driver, module", [
    ("0x15b3", "0x1021", "0x020700", None, "mlx5_ib"),
    ("0x15b3", "0x1003", "0x028000", "mlx4_core", "mlx4_ib"),
    ("0x1d0f", "0xefa1", "0x020000", None, "efa"),
])
def test_a_function_without_a_device_names_its_module(host, vendor, device, kind, driver, module):
    host.add_devices(1)
    host.add_pci("0000:5e:00.0", driver, {"vendor": vendor, "device": device, "class": kind})
    host.add_pci("0000:5f:00.0", "vfio-pci")
    host.add_pci("0000:5f:00.1", files={"physfn/vendor": "0x15b3"})
    host.add_pci("0000:60:00.1", files={"net/eth1/bonding_slave/state": "active"})
    found = doctor(host)
    finding = found.only("pci_without_device")
    assert "0000:5e:00.0" in finding["message"] and f"modprobe {module}." in finding["advice"]
    assert (found.exit, found.steps["pci"]) == (1, "warning")


@pytest.mark.parametrize("card, bridge, fault", [
    (link(16), link(16, max_speed=16), None),
    (link(width=8), link(width=8, max_width=8), None),
    (link(16, max_speed=16), link(16), None),
    (link(8), {}, None),
    ({**link(), "current_link_speed": "Unknown", "current_link_width": 0}, link(), None),
    ({**link(8), "max_link_speed": "Unknown speed", "max_link_width": 255}, link(8), None),
    (link(2.5), link(2.5, max_speed=16), "2.5 GT/s, expected 16"),
    (link(width=8), link(width=8), "x8, expected x16"),
    (link(8, 4), link(8, 4), "8 GT/s, expected 32, and at x4, expected x16"),
])
def test_a_link_is_held_to_the_lower_of_its_ends(host, card, bridge, fault):
    put_behind(host, host.add_device("mlx5_0"), card, (ROOT_PORT, bridge))
    found = doctor(host)
    assert [f["message"] for f in found.findings if f["code"] != "pcie_too_small"] == (
        [f"the PCIe link from 0000:01:00.0 to {ROOT_PORT} runs at {fault}"] if fault else [])
    assert found.exit == bool(fault)


def test_a_slow_uplink_of_a_switch_is_named_once(host):
    for index, device in enumerate(host.add_devices(2)):
        put_behind(host, device, link(), (ROOT_PORT, link(width=4)), ("0000:10:00.0", link(width=4)),
                   (f"0000:11:0{index}.0", link()))
    assert doctor(host).only("pcie_degraded")["message"] == (
        f"the PCIe link from 0000:10:00.0 to {ROOT_PORT} runs at x4, expected x16; it also serves mlx5_1")


def test_the_inside_of_a_switch_is_no_link(host):
    put_behind(host, host.add_device("mlx5_0"), link(), (ROOT_PORT, link(8, max_speed=8)),
               ("0000:10:00.0", link(8)), ("0000:11:00.0", link()))
    found = doctor(host)
    assert ROOT_PORT in found.only("pcie_too_small")["message"] and found.details["pcie"].startswith("2 of 2 links")


def test_ib_uverbs_is_missed_only_on_a_whole_host(host):
    host.add_device("mlx5_0", uverbs=False)
    assert not doctor(host).findings
    as_snapshot(host)
    found = doctor(host)
    assert found.codes == [("module_missing", "critical", None), ("device_node_missing", "critical", "mlx5_0")]
    assert {f["advice"] for f in found.findings} == {"Run: modprobe ib_uverbs"}


def test_a_missing_node_is_a_fact_of_its_own(host):
    host.add_devices(2)
    host.add_device("smi0", uverbs=False)
    host.write("dev/infiniband/uverbs1", None)
    found = doctor(host)
    assert found.codes == [("device_node_missing", "critical", "mlx5_1")]
    assert (found.exit, found.details["ports"]) == (2, "2 of 2 ports good")
    assert "udevadm" in found.findings[0]["advice"]
    host.write(".dockerenv", b"")
    assert "--device /dev/infiniband/uverbs1" in doctor(host, "mlx5_1").findings[0]["advice"]
    assert doctor(host, "--exclude", "mlx5_1").exit == doctor(host, "mlx5_0").exit == 0
    host.write("dev", None)
    assert doctor(host).steps["nodes"] == "not_checked"


@pytest.mark.parametrize("mode, errno, advice", [
    (20660, 13, "chmod 666 /dev/infiniband/uverbs0"), (20666, 1, "cgroup")])
def test_a_node_that_was_denied(host, mode, errno, advice):
    host.add_devices(1)
    as_snapshot(host)
    host.write("dev/infiniband/uverbs0",
               placeholder(f"node mode={mode} rdev=231:192 owner=0:5 dev=0:5 inode=1 access={errno}"))
    assert advice in doctor(host).only("device_node_denied")["advice"]


@pytest.mark.parametrize("lost, words", [
    ("etc/libibverbs.d/mlx5.driver", "no readable mlx5.driver"),
    (f"{LIBDIR}/libibverbs/libmlx5-rdmav34.so", "not installed"),
    (f"{LIBDIR}/libmlx5.so.1.25.56.1", "not installed"),
])
def test_a_missing_provider(host, lost, words):
    host.add_devices(1)
    add_library(host)
    host.write(lost, None)
    found = doctor(host)
    assert found.exit == 2 and words in found.only("provider_missing")["message"]


def test_releases_that_share_an_abi_number(host):
    host.add_devices(1)
    add_library(host, "44.0", "56.1")
    assert doctor(host).only("provider_mismatch")["message"] == (
        "libibverbs is from rdma-core 44.0, but 1 provider is not: mlx5 is from 56.1")


@pytest.mark.parametrize("limits, advice", [
    ({"soft": 1 << 30}, None),
    ({"soft": 65536, "capabilities": 1 << 14}, None),
    ({"soft": (1 << 30) - 4096}, "limits.d"),
    ({"soft": 0, "hard": "unlimited"}, "ulimit -l hard"),
    ({"soft": 8 << 20, "capabilities": ~(1 << 14) & 0xffffffff}, "limits.d"),
    ({"soft": 65536, "capabilities": 1 << 14, "uid_map": "0 1000 1"}, "limits.d"),
])
def test_locked_memory(host, limits, advice):
    host.add_devices(1)
    set_memlock(host, **limits)
    found = doctor(host)
    assert found.steps["memlock"] == ("warning" if advice else "ok")
    assert not advice or advice in found.only("memlock_low")["advice"]


def test_a_roce_port_needs_an_address_only_while_it_is_up(host):
    add_roce(host, "mlx5_0", "eth0")
    port = add_roce(host, "mlx5_1", "eth1", address=None).port
    found = doctor(host)
    assert found.codes == [("gid_missing", "warning", "mlx5_1")] and "dev eth1" in found.findings[0]["advice"]
    port.write("gids/12", "2001:0db8:0000:0000:0000:0000:0000:0001")
    assert not doctor(host).findings
    port.update({**DISABLED, "gids/12": None})
    assert doctor(host).codes == [("port_disabled", "warning", "mlx5_1")]


def test_iwarp_and_copies_without_a_gid_table_need_no_gid(host):
    add_roce(host, "siw0", "eth0", address=None, files={"node_type": "4: RNIC"})
    host.add_device("mlx5_1", ETHERNET)
    found = doctor(host)
    assert not found.findings and found.steps["roce"] == "not_checked"


def test_rails_that_are_all_at_the_default_mtu_get_a_notice(host):
    add_roce(host, "mlx5_0", "eth0", 1500)
    add_roce(host, "mlx5_1", "eth1", 1500)
    assert doctor(host).codes == [("mtu_small", "notice", None)]
    host.add_device("mlx5_2")
    assert not doctor(host).codes, "beside InfiniBand they are no rails"


def test_infiniband_has_no_ethernet_step(host):
    add_ipoib(host, host.add_device("mlx5_0"))
    assert doctor(host).steps["ethernet"] == "not_applicable"


@pytest.mark.parametrize("mtu, board, codes", [
    (4200, "MT_0000000838", []),
    (1500, "MT_0000000838", [("mtu_mismatch", "warning", "mlx5_1")]),
    (1500, "MT_0000000359", [("mtu_mismatch", "notice", "mlx5_1")]),
])
def test_mtus_are_compared_as_roce_uses_them(host, mtu, board, codes):
    add_roce(host, "mlx5_0", "eth0", 9000)
    add_roce(host, "mlx5_1", "eth1", mtu, files={"board_id": board})
    found = doctor(host)
    assert found.codes == codes
    assert all(f["advice"].endswith("ip link set eth1 mtu 9000") for f in found.findings)


def test_a_container_with_one_of_the_netdevs_is_no_alarm(host):
    for index in range(2):
        add_roce(host, f"mlx5_{index}", f"eth{index}")
    host.write("sys/class/net/eth1", None)
    assert doctor(host).codes == [("netdev_missing", "notice", "mlx5_1")]
    host.write("sys/class/net/eth0", None)
    assert doctor(host).exit == 1


@pytest.mark.parametrize("port, code", [
    ({"state": "2: INIT", "lid": "0xffff", "sm_lid": "0x0"}, "port_not_active"),
    ({"lid": "0x0"}, "port_not_active"),
    ({"sm_lid": "0x0"}, "sm_missing"),
])
def test_the_subnet_manager(host, port, code):
    host.add_devices(1)
    host.add_device("mlx5_1", port)
    found = doctor(host)
    assert "opensm" in found.only(code)["advice"] and found.steps["infiniband"] == "warning"


@pytest.mark.parametrize("versions, odd", [
    (["28.9.1", "28.9.1", "28.40.1"], [2]), (["28.9.1", "28.40.1"], [0]), (["28.9.1", ""], [])])
def test_firmware_is_compared_among_identical_cards(host, versions, odd):
    for index, version in enumerate(versions):
        host.add_device(f"mlx5_{index}", files={"fw_ver": version})
    host.add_device("mlx5_9", files={"fw_ver": "22.1.1", "board_id": "MT_0000000359"})
    assert doctor(host).codes == [("firmware_mismatch", "warning", f"mlx5_{index}") for index in odd]


@pytest.mark.parametrize("state, codes", [
    ("enabled", []),
    (None, [("efa_reporting_off", "notice", "efa_0")]),
    ("disabled", [("efa_reporting_off", "notice", "efa_0")]),
    ("unsupported", [("efa_reporting_off", "notice", "efa_0")]),
    ("failed", [("efa_reporting_failed", "warning", "efa_0")]),
])
def test_efa_reporting(host, state, codes):
    device = host.add_efa()
    device.port.write("hw_counters/rx_drops", 0)
    assert doctor(host).steps["efa"] == "not_checked"
    as_snapshot(host)
    if state:
        add_reporting(device, state, 22)
    assert doctor(host).codes == codes


@pytest.mark.parametrize("state, status", [
    *[("online", status) for status in ("not present", "initializing", "sleeping", "stopping", "stopped")],
    *[(state, "online") for state in ("lost", "no response", "boot failed")],
    ("ready", "not present"),
])
def test_scif_offline_names_the_card_behind_an_active_scif0(host, state, status):
    add_scif(host)
    add_mic(host, "mic0")
    add_mic(host, "mic1", state, status)
    found = doctor(host)
    assert (found.exit, found.codes) == (2, [("scif_offline", "critical", "mic1")])
    assert f"state is {state} and its scif_status is {status}" in found.findings[0]["message"]
    assert doctor(host, "--exclude", "mic1").exit == 0


def test_mic_cards_that_are_online_unreadable_or_mainline(host):
    add_scif(host)
    add_mic(host, "mic0")
    found = doctor(host)
    assert (found.exit, found.details["mic"]) == (0, "scif0 is there; mic0 online, SCIF online")
    host.make_unreadable("sys/class/mic/mic0/scif_status")
    assert doctor(host).codes == [("step_unreadable", "unknown", "mic0")]
    host.write("sys/class/mic/mic0/scif_status", None)
    assert not doctor(host).findings


@pytest.mark.parametrize("file, code", [
    ("sys/class/infiniband/mlx5_1/ports/1/state", "device_timeout"),
    ("sys/class/infiniband/mlx5_1/device/max_link_speed", "device_timeout"),
    ("sys/class/mic/mic0/state", "step_unreadable"),
    ("proc/self/limits", "step_unreadable"),
])
def test_a_stuck_file_costs_only_its_own_step(host, file, code):
    host.add_devices(2)
    add_mic(host, "mic0")
    set_memlock(host, "unlimited")
    host.make_stuck(file)
    start = time.monotonic()
    found = doctor(host, "--timeout", "1")
    assert time.monotonic() - start < 20
    assert found.exit == 3 and found.only(code) and found.steps["nodes"] == "ok"


def test_a_configured_severity_reaches_the_step(host):
    host.add_devices(1)
    set_memlock(host, 65536)
    host.write("etc/rdma/ibv_health.conf", "[severity]\nmemlock_low = critical")
    found = doctor(host)
    assert (found.exit, found.steps["memlock"]) == (2, "critical")


def test_the_hosts_text_cannot_reach_the_terminal(host):
    host.add_devices(1)
    add_mic(host, "mic0", "\x1b[2J\nlost")
    output = host.run("doctor").stdout
    assert "\x1b" not in output and r"\x1b[2J\x0alost" in output


def test_whose_ibstat_is_on_the_path(tmp_path):
    def detail(*dirs):
        return Diagnosis(run("doctor", "--json", "--no-open", env={"PATH": ":".join(map(str, dirs))})).details["ibstat"]

    ibstat = tmp_path / "ibstat"
    assert detail(tmp_path).startswith("none on PATH")
    ibstat.write_text(f"#!/bin/sh\n: >{tmp_path}/ran\n")
    assert detail(tmp_path, OUT / "bin") == f"{OUT}/bin/ibstat is not a link to ibv_health"
    ibstat.chmod(0o755)
    assert detail(tmp_path, OUT / "bin") == f"{ibstat} is not a link to ibv_health"
    assert not (tmp_path / "ran").exists()
    ibstat.unlink()
    ibstat.symlink_to(TOOL)
    assert detail(tmp_path) == f"{ibstat} is ibv_health's"


def test_usage_errors_and_lost_output_are_unknown(host):
    host.add_devices(1)
    assert host.run("doctor", "--format", "csv").returncode == 3
    with open("/dev/full", "w") as full:
        assert host.run("doctor", stdout=full).returncode == 3

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""check's verdicts on ports and devices, and count."""

import json
import os
import shutil
import subprocess
import time

import pytest

from fixture import CAPTURES, DISABLED, DOWN, ETHERNET, run, validate
from verdict import check

SLOW = {"rate": "200 Gb/sec (2X NDR)"}


def test_healthy(host):
    host.add_devices(8)
    for args in [], ["--expect-ports", 8, "--min-rate", 400, "--min-lanes", 4], ["--expect-ports", "ALL"]:
        verdict = check(host, *args)
        assert (verdict.status, verdict.findings) == ("ok", [])
    assert host.run("check").stdout == "OK: 8 good ports (up: 8 at 400 Gb/s)\n"


def test_no_devices_is_never_ok(host):
    assert check(host).codes == [("no_devices", "unknown")]
    for expectation in "1", "all":
        verdict = check(host, "--expect-ports", expectation)
        assert verdict.status == "critical" and verdict.one("no_devices")["severity"] == "critical"


@pytest.mark.parametrize("files, code, cause", [
    (DOWN, "port_down", "cable"),
    ({"state": "1: DOWN", "phys_state": "4: PortConfigurationTraining"}, "port_down", "cable"),
    ({"phys_state": "6: LinkErrorRecovery"}, "port_down", "cable"),
    (DISABLED, "port_disabled", "administratively"),
    ({"state": "2: INIT"}, "port_not_active", "subnet manager"),
    ({"state": "3: ARMED"}, "port_not_active", "subnet manager"),
    ({"lid": "0x0"}, "port_not_active", "subnet manager"),
    ({"state": "1: DOWN"}, "port_not_active", "virtual function"),
])
def test_port_that_is_not_up(host, files, code, cause):
    good = host.add_device("mlx5_0")
    host.add_device("mlx5_1", files)
    verdict = check(host)
    assert verdict.codes == [(code, "warning")]
    advice = verdict.one(code)["advice"]
    assert cause in advice and ("cable" in advice) == (code != "port_not_active")
    # A cable that has trained is meant to be used.
    assert check(host, "--expect-ports", 1).codes == [(code, "warning" if code == "port_not_active" else "notice")]
    for expectation in "2", "all":
        verdict = check(host, "--expect-ports", expectation)
        assert verdict.codes == [(code, "critical"), ("too_few_ports", "critical")]
        assert "mlx5_1/1" in verdict.one("too_few_ports")["message"]
    good.port.update(DOWN)
    assert check(host).status == "critical"


def test_spare_ethernet_ports(host):
    host.add_devices(8)
    for address in "0000:b1:00.0", "0000:b1:00.1", "0000:b2:00.0":
        host.add_device(f"mlx5_{host.count}", {**ETHERNET, **DISABLED}, address=address)
    assert check(host, "--expect-ports", 8).codes == [("port_disabled", "notice")] * 3
    assert check(host).status == "warning"
    assert check(host, "--link-layer", "infiniband", "--expect-ports", "all").findings == []
    assert check(host, "--link-layer", "RoCE").status == "critical"
    assert check(host, "--link-layer", "efa").status == "critical"


def test_slow_is_not_missing(host):
    host.add_devices(18, port=SLOW, counters=False)
    verdict = check(host, "--expect-ports", 8, "--min-rate", 400)
    assert verdict.codes == [("rate_low", "critical")] * 18 + [("too_few_ports", "critical")]
    assert "lanes" not in verdict.findings[1]["advice"]
    first = host.run("check", "--expect-ports", 8, "--min-rate", 400).stdout.splitlines()[0]
    assert first.startswith("CRITICAL: ") and "18 slow" in first and len(first) <= 120


def test_minimums_without_an_expectation(host):
    host.add_device("mlx5_0")
    host.add_device("mlx5_1", SLOW)
    assert check(host, "--min-rate", "200.5").codes == [("rate_low", "critical")]
    assert check(host, "--min-rate", "200").status == "ok"
    assert check(host, "--min-lanes", 4).codes == [("width_low", "critical")]
    assert check(host, "--min-mtu", 4096).codes == [("port_unreadable", "unknown")] * 2


def test_unreadable_values(host):
    host.add_device("mlx5_0")
    port = host.add_device("mana_0", {"gids/0": None, "lid": None}).port
    port.make_unreadable("rate")
    assert check(host).status == "ok"
    assert check(host, "--min-rate", 100).codes == [("port_unreadable", "unknown")]
    assert check(host, "--min-rate", 100, "--expect-ports", 2).status == "critical"
    for name in "phys_state", "state":
        port.write(name, "")
        assert check(host).codes == [("port_unreadable", "unknown")]
    shutil.rmtree(port.path)
    assert check(host).codes == [("port_unreadable", "unknown")]
    assert check(host, "--expect-ports", "all").status == "critical"


def test_only_iwarp_may_lack_a_physical_state(host):
    device = host.add_device("cxgb4_0", {**ETHERNET, "phys_state": "0: <unknown>"}, {"node_type": "4: RNIC"})
    assert check(host).status == "ok"
    device.write("node_type", "1: CA")
    assert check(host).status == "unknown"


def test_ranking(host):
    devices = host.add_devices(3)
    devices[1].port.update(DOWN)
    devices[2].port.write("state", None)
    assert check(host).status == "unknown"
    assert check(host, "--min-rate", 800).status == "critical"


def test_more_stuck_devices_than_threads(host):
    for device in host.add_devices(40, counters=False):
        device.port.make_stuck("state")
    host.add_device("z_0")
    start = time.monotonic()
    verdict = check(host, "--timeout", 3)
    assert time.monotonic() - start < 15
    assert verdict.codes == [("device_timeout", "unknown")] * 40
    assert verdict.document["devices"][-1]["ports"][0]["state"] == "Active"
    assert subprocess.run(["pgrep", "-f", str(host.path)], capture_output=True).stdout == b""


def test_efa(host):
    device = host.add_efa()
    assert check(host, "--expect-ports", 1).findings == []
    assert check(host, "--expect-ports", 1, "--min-rate", 400).codes == [("minimum_unchecked", "notice")]
    device.write("hw_counters/no_completion_cmds", 1)
    assert check(host).codes == [("efa_admin_queue_dead", "critical")]
    assert ("too_few_ports", "critical") in check(host, "--expect-ports", 1).codes


def test_pci_function_without_a_device(host):
    first = host.add_devices(7)[0]
    host.add_pci("0000:c1:00.0", driver=None)
    host.add_pci("0000:c2:00.1").link("physfn", first.pci.path)
    host.add_pci("0000:c3:00.0", driver="vfio-pci")
    host.add_pci("0000:c4:00.1", files={"class": "0x020000", "net/eth1/bonding_slave/state": "active"})
    host.add_pci("0000:c5:00.0", driver="ena", files={"class": "0x020000", "vendor": "0x1d0f", "device": "0xec20"})
    host.add_pci("0000:c6:00.0", driver="pcieport", files={"class": "0x060400"})
    verdict = check(host, "--expect-ports", 8)
    assert verdict.codes == [("pci_without_device", "warning"), ("too_few_ports", "critical")]
    assert "0000:c1:00.0" in verdict.one("pci_without_device")["message"]
    assert check(host, "--exclude", "mlx5_3").codes == [("pci_without_device", "warning")]


def test_smi_devices_and_idle_vfs_fail_nothing(host):
    parent = host.add_device("mlx5_0")
    host.add_device("smi0", {"state": "2: INIT"}, uverbs=False)
    renamed = host.add_device("management", uverbs=False)
    renamed.write("device", None)
    renamed.link("device", parent.pci.path)
    host.add_device("mlx5_9", {"state": "1: DOWN"}).pci.link("physfn", parent.pci.path)
    assert check(host).status == check(host, "--expect-ports", "all").status == "ok"
    assert check(host, "--expect-ports", 2).status == "critical"


def test_missing_device_node_is_a_separate_fact(host):
    host.add_devices(2)
    host.write("dev/infiniband/uverbs1", None)
    verdict = check(host, "--expect-ports", 2)
    assert verdict.codes == [("verbs_unavailable", "notice")]
    assert [device["device_node"] for device in verdict.document["devices"]] == ["/dev/infiniband/uverbs0", None]


def test_operands(host):
    host.add_device("mlx5_0").add_port(2, DOWN)
    assert check(host, "mlx5_0/1").status == "ok"
    assert check(host, "mlx5_0").status == "warning"
    assert check(host, "mlx5_0/1", "mlx5_0/3").codes == [("port_missing", "critical")]
    assert check(host, "mlx5_0/1", "typo").codes == [("port_missing", "critical")]


@pytest.mark.parametrize("name, status", [
    ("A100", 0), ("NVIDIA A100-SXM4-80GB", 0), ("h100", 2), ("NVIDIA H200", 2), ("B200", 2),
    ("A1000", 3), ("GH200", 0), ("GB200", 2), ("A10", 3), ("auto", 1),
])
def test_gpu_names(host, name, status):
    host.add_device("mlx5_0", SLOW)
    assert host.run("check", "--gpu", name).returncode == status


def test_gpu_is_only_a_default(host):
    host.add_devices(2, port=SLOW)
    host.write("proc/driver/nvidia/gpus/0000:18:00.0/information", "Model: \t\t NVIDIA H100 80GB HBM3\nIRQ: 1")
    assert check(host).status == "ok"
    assert check(host, "--gpu", "auto").status == "critical"
    assert check(host, "--gpu", "auto", "--expect-ports", 2).status == "critical"
    assert check(host, "--expect-ports", 2, "--min-rate", 200, "--gpu", "auto").status == "ok"
    host.write("etc/rdma/ibv_health.conf", "[gpu GB200]\nexpect_ports = 2\nmin_rate = 200")
    assert check(host, "--gpu", "NVIDIA GB200").status == "ok"


@pytest.mark.parametrize("args", [
    ["--expect-ports", "0"], ["--expect-ports", "-1"], ["--expect-ports", "8x"], ["--min-rate", "fast"],
    ["--min-rate", "nan"], ["--min-rate", "1e99"], ["--window", "5y"], ["--link-layer", "token-ring"], ["--expect", "8"],
    ["--min-rate"], ["--format", "csv"], ["mlx5_0/x"], ["--brief", "--json"], ["--config", "/no/such"],
])
def test_usage_errors(args):
    result = run("check", *args)
    assert result.returncode == 3 and result.stderr and not result.stdout


def test_brief_is_the_same_on_nodes_that_are_alike(host):
    device = host.add_devices(2)[1]
    device.port.update(DOWN)
    before = host.run("check", "--brief").stdout
    assert before == "WARNING: 1 of 2 ports good (up: 1 at 400 Gb/s); port_down mlx5_1/1; firmware 28.39.1002\n"
    host.write("proc/sys/kernel/hostname", "n2")
    device.update({"node_guid": "0000:0000:0000:0001", "ports/1/counters/link_downed": 255})
    assert host.run("check", "--brief").stdout == before


def test_colour_only_on_a_terminal(host):
    host.add_devices(1)
    for environment, coloured in ({}, True), ({"NO_COLOR": "1"}, False):
        master, slave = os.openpty()
        host.run("check", stdout=slave, env={"TERM": "xterm", **environment})
        assert (b"\x1b[" in os.read(master, 4096)) == coloured
        os.close(master)
        os.close(slave)


def test_count(host):
    host.add_devices(3)
    host.add_device("mlx5_3", SLOW)
    port = host.add_device("mlx5_4", {**ETHERNET, **DISABLED}).port
    for args, count in [([], 5), (["--state", "active"], 4), (["--state", "ACTIVE", "--min-rate", 400], 3),
                        (["--phys-state", "disabled"], 1), (["--link-layer", "ethernet"], 1),
                        (["--state", "init"], 0), (["mlx5_0"], 1)]:
        result = host.run("count", *args)
        assert (result.stdout, result.returncode) == (f"{count}\n", 0)
    assert host.run("count", "--state", "up").returncode == 2
    assert host.run("count", "typo").returncode == 1

    port.write("state", None)
    assert host.run("count", "--state", "active", "--link-layer", "ib").returncode == 0
    result = host.run("count", "--state", "active", "--json")
    assert result.returncode == 1 and "lower bound" in result.stderr
    assert validate(json.loads(result.stdout), "count") == {"schema": 1, "host": "n1", "count": 4, "complete": False}


@pytest.mark.optional
@pytest.mark.skipif(not CAPTURES.exists(), reason="no captures beside the checkout")
def test_real_h100_node():
    result = run("check", "--gpu", "H100", "--sysroot", CAPTURES / "gpud/h100")
    assert result.returncode == 0 and "counter_saturated" in result.stdout
    assert len(result.stdout.splitlines()) <= 5 and "cable" not in result.stdout

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The configuration file, and baseline, which writes one."""

import re

import pytest

from fixture import DOWN, ETHERNET, TOP, Host
from verdict import check

CONF = "etc/rdma/ibv_health.conf"


@pytest.fixture
def baseline(host, tmp_path):
    """A good node's configuration; host is its sibling."""
    good = Host(tmp_path / "good")
    for node in good, host:
        node.devices = [node.add_device(f"mlx5_{n}") for n in range(3)]
        node.add_device("mlx5_spare", DOWN)
        node.add_device("n" * 63, {**ETHERNET, "rate": "2.5 Gb/sec (1X SDR)"})
        node.add_efa()
    for device in good.devices:
        device.update({"node_guid": "0200:0000:0050:0000", "ports/1/lid": "0x500"})
    result = good.run("baseline")
    assert result.returncode == 0 and "mlx5_spare/1 is not up" in result.stderr
    path = tmp_path / "good.conf"
    path.write_text(result.stdout)
    return lambda *args: check(host, "--config", path, *args)


def test_baseline_fits_a_sibling(baseline):
    assert baseline().codes == [("port_down", "notice")]
    assert baseline("mlx5_0").findings == []


def test_baseline_names_what_differs(host, baseline):
    host.remove_device(host.devices[0])
    host.devices[1].port.write("rate", "200 Gb/sec (2X NDR)")
    host.devices[2].write("fw_ver", "28.40.1000")
    found = {(f["code"], f["device"]) for f in baseline().findings if f["severity"] != "notice"}
    assert found == {("port_missing", "mlx5_0"), ("rate_low", "mlx5_1"), ("width_low", "mlx5_1"),
                     ("firmware_mismatch", "mlx5_2"), ("pci_without_device", None)}


def test_a_spare_does_not_stand_in_for_a_named_port(host, baseline):
    host.add_device("mlx5_new")
    host.devices[0].port.update(DOWN)
    assert baseline().status == "critical"
    assert baseline("--exclude", "mlx5_0").status == "ok"
    assert baseline("--expect-ports", 5).status == "ok"
    host.devices[0].port.update({**ETHERNET, "state": "4: ACTIVE", "phys_state": "5: LinkUp"})
    assert "expected InfiniBand" in baseline().one("port_missing")["message"]


def test_flags_win(host, baseline):
    host.devices[0].port.write("rate", "200 Gb/sec (4X HDR)")
    assert baseline().status == "critical"
    assert baseline("--min-rate", 2.5).status == baseline("--min-rate", 0).status == "ok"


def test_no_baseline_from_a_bad_node(host):
    assert host.run("baseline").returncode == 1
    host.add_devices(2)[0].port.write("state", None)
    result = host.run("baseline")
    assert (result.returncode, result.stdout) == (1, "") and "ports/1/state" in result.stderr


def test_default_file_and_severities(host):
    host.add_device("mlx5_0", {"counters/link_downed": 255})
    host.add_device("mlx5_1", DOWN)
    host.write(CONF, "[severity]\nport_down = notice\ncounter_saturated = Critical")
    assert check(host).codes == [("counter_saturated", "critical"), ("port_down", "notice")]
    host.write(CONF, "exclude = *_1\n[check]\nexpect_ports = 2")
    assert check(host).status == "critical" and check(host, "--expect-ports", 1).status == "ok"
    assert "mlx5_1" in host.run("-l").stdout


@pytest.mark.parametrize("text", [
    b"\xef\xbb\xbf[check]\r\nexpect_ports = 2\r\n", "[check]\r\nexpect_ports = 2".encode("utf-16"),
    "\ufeff[check]\xa0# \u00e9t\u00e9\n\xa0expect_ports\xa0=\xa0\u201c2\u201d".encode(),
    "[check]\nexpect_ports\xa0= \u20182\u2019".encode("cp1252"), "[check]\nexpect_ports = \u201c2\u201d".encode("utf-16-be"),
    b"#" * 500 + b"\n[check]\nexpect_ports = 2 # " + b"x" * 500, b"[check]\nexpect_ports = 2\n\x1a",
    b"  [ Check ] ; why\n\tmin_rate=400G\n\tExpect-Ports : \"2\"  # why\n",
])
def test_as_people_write_it(host, text):
    host.add_device("mlx5_0")
    host.write(CONF, text)
    assert "expected 2" in check(host).one("too_few_ports")["message"]


@pytest.mark.parametrize("written, value", [
    ('"28.39 #2"', "28.39 #2"), ("'28.39 ;2' ; why", "28.39 ;2"), ('"28.39" # not "28.40"', "28.39"),
    ("28.39#2 # why", "28.39#2"), ("28.39;2", "28.39;2"), ("\"it's\"", "it's"), ('"a"b"', 'a"b'),
    ("\u00e9dition 2", "\u00e9dition 2"),
])
def test_a_value_is_whole(host, written, value):
    device = host.add_device("mlx5_\u00e9", {}, {"fw_ver": value})
    host.write(CONF, f"[device mlx5_\u00e9]\nfirmware = {written}\n")
    assert check(host).findings == []
    device.write("fw_ver", "1")
    assert value in check(host).one("firmware_mismatch")["message"]


@pytest.mark.parametrize("text, line, word", [
    ("junk\nmore = junk", 1, "junk"), ("[check] junk", 1, "junk"), ("= 1", 1, "unknown key"),
    ("[check]\n\nexpect_prots = 8", 3, "expect_prots"), ("[check]\nmin_rate = fast", 2, "fast"),
    ("[check]\nmin_rate =", 2, "min_rate"), ("# x\n[chekc]", 2, "chekc"), ("[check]\njunk", 2, "junk"),
    ("[severity]\nport_down = fatal", 2, "fatal"), ("[severity]\nport_gone = notice", 2, "port_gone"),
    ("[port mlx5_0]", 1, "DEVICE/NUMBER"), ("version = 2", 1, "newer"), ("[check", 1, "[check"),
    ("exclude = " + "x" * 300, 1, "longer"), ("[flaps]\nwindow = -1", 2, "duration"),
])
def test_refused_with_file_and_line(host, text, line, word):
    host.write(CONF, text)
    result = host.run("check")
    assert result.returncode == 3 and f"{host.path}/{CONF}:{line}: " in result.stderr and word in result.stderr


def test_file_that_is_huge_or_stuck(host):
    host.write(CONF, b"#" * (2**20 + 1))
    assert "1 MiB" in host.run("check").stderr
    host.make_stuck(CONF)
    assert host.run("check", "--timeout", "100ms").returncode == 3


def test_the_manual_is_accepted(host):
    host.add_devices(8)
    page = (TOP / "ibv_health/man/ibv_health.conf.5.md").read_text()
    counters, named, flaps, example, dgx = re.findall(r"```ini\n(.*?)```", page, re.S)
    host.write(CONF, f"{example}[counters]\n{counters}{named}[flaps]\n{flaps}")
    assert check(host).status == "ok"
    host.update({"etc/rdma/ibv_health.d/dgx.conf": dgx, "sys/class/dmi/id/product_name": "DGXH100"})
    assert check(host).status == "ok" and len(check(host).document["config_files"]) == 2


def test_format_1_still_opens(host):
    host.add_device("mlx5_0", {"rate": "200 Gb/sec (2X NDR)"}, {"fw_ver": "1"})
    host.add_device("mlx5_bond_0", DOWN)
    verdict = check(host, "--config", TOP / "tests/samples/config-1.conf")
    assert verdict.codes == [("firmware_mismatch", "critical"), ("rate_low", "critical"),
                             ("too_few_ports", "critical"), ("width_low", "critical")]

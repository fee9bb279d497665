# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The ibstat forms, where they do better than ibstat, and their other formats."""

import csv
import io
import json
import os
import subprocess

import pytest

from fixture import CAPTURES, ETHERNET, TOOL, run, validate


def devices(host, *args):
    result = host.run(*args, "--json")
    assert result.returncode == 0
    return {device["name"]: device for device in validate(json.loads(result.stdout), "host")["devices"]}


def test_plain_form_shows_efa_and_iwarp(host):
    host.add_devices(1)
    host.add_efa()
    host.add_device("irdma0", ETHERNET, {"node_type": "4: RNIC", "board_id": None, "hca_type": None}, counters=False)
    assert host.run("-l").stdout == "efa_0\nirdma0\nmlx5_0\n"
    assert host.run("ibstat", "-l").stdout == "mlx5_0\n"
    assert host.run("ibstat", "efa_0").returncode == 255
    assert list(devices(host, "ibstat")) == ["mlx5_0"]
    result = host.run("efa_0")
    assert result.stdout.startswith("CA 'efa_0'\n\tCA type: \n\tNumber of ports: 1\n\tFirmware version: \n")
    assert result.stdout.endswith("\t\tLink layer: Unknown\n") and not result.stderr


def test_json_values(host):
    host.add_device("mlx5_0", {"rate": "200 Gb/sec (2X NDR)", "lid": "0x4b"}, {"node_guid": "946d:ae03:00cd:e72c"})
    document = json.loads(host.run("--json").stdout)
    assert list(document) == ["schema", "host", "devices"] and document["host"] == "n1"
    device = document["devices"][0]
    assert (device["firmware"], device["node_guid"]) == ("28.39.1002", "0x946dae0300cde72c")
    wanted = {"port": 1, "state": "Active", "phys_state": "LinkUp", "rate_mbps": 200000, "lanes": 2, "lid": 75,
              "link_layer": "InfiniBand", "mtu_bytes": None}
    assert wanted.items() <= device["ports"][0].items() and "counters" not in device["ports"][0]


@pytest.mark.parametrize("damage", [None, b"", b"junk\n", b"4\0\n", b"4" * 5000, "unreadable"])
@pytest.mark.parametrize("name, label, key", [
    ("rate", "Rate", "rate_mbps"), ("state", "State", "state"), ("lid", "Base lid", "lid"),
    ("gids/0", "Port GUID", "port_guid"), ("cap_mask", "Capability mask", "cap_mask"),
])
def test_one_odd_file_is_one_unknown_value(host, name, label, key, damage):
    host.add_devices(2)
    port = host.add_device("mlx5_an0").port
    port.make_unreadable(name) if damage == "unreadable" else port.write(name, damage)
    result = host.run("ibstat")
    assert result.returncode == 0 and result.stdout.count("CA '") == 3
    assert result.stdout.count("???") == 1 and f"{label}: ???\n" in result.stdout
    assert f"mlx5_an0: cannot read ports/1/{name}" in result.stderr
    assert devices(host)["mlx5_an0"]["ports"][0][key] is None


def test_nothing_is_invented(host):
    device = host.add_device("mlx5_0", {"link_layer": None, "pkeys": None}, {"node_type": None})
    device.make_unreadable("fw_ver")
    text = host.run("ibstat").stdout
    assert text.startswith("??? 'mlx5_0'\n") and "Link layer: ???" in text and "Firmware version: ???" in text


def test_no_fixed_limits(host):
    name, firmware = "n" * 63, "1.2.3-" + "f" * 60
    device = host.add_device(name, files={"fw_ver": firmware})
    for num in (2, 10, 300):
        device.add_port(num, counters=False)
    host.add_devices(70, counters=False)
    found = devices(host)
    assert len(found) == 71 and found[name]["firmware"] == firmware
    assert [port["port"] for port in found[name]["ports"]] == [1, 2, 10, 300]
    assert host.run(name, 10).stdout.startswith(f"CA: '{name}'\nPort 10:\nState: Active\n")


def test_smallest_rate(host):
    host.add_device("rxe0", {"rate": "2.5 Gb/sec (1X SDR)"})
    assert "Rate: 2.5\n" in host.run().stdout and devices(host)["rxe0"]["ports"][0]["rate_mbps"] == 2500


def test_stuck_device_is_shown_with_what_was_read(host):
    host.add_devices(2)[0].port.make_stuck("state")
    result = host.run("--timeout", "2")
    first, second = result.stdout.split("CA 'mlx5_1'")
    assert "Firmware version: 28.39.1002" in first and "State: ???" in first and "???" not in second
    assert result.returncode == 0 and "mlx5_0: no answer" in result.stderr


def test_excluded_device_is_not_touched(host):
    host.add_devices(2)[0].make_stuck("node_type")
    result = host.run("--exclude", "*_0", "--exclude", "other", "--timeout", "100", timeout=50)
    assert "mlx5_0" not in result.stdout + result.stderr and "mlx5_1" in result.stdout


def test_a_device_named_like_a_command(host):
    host.add_device("check")
    assert run("--sysroot", host.path, "--", "check").stdout.startswith("CA 'check'\n")


def test_links_do_not_lead_out_of_the_sysroot(host, tmp_path):
    (tmp_path / "secret").write_text("outside\n")
    host.write("inside", "inside")
    device = host.add_device("mlx5_0", files={"fw_ver": None, "hca_type": None, "hw_rev": None})
    (device.path / "fw_ver").symlink_to(tmp_path / "secret")
    (device.path / "hw_rev").symlink_to(os.path.relpath(tmp_path / "secret", device.path))
    (device.path / "hca_type").symlink_to(host.path / "inside")
    text = host.run().stdout
    assert "outside" not in text and "CA type: inside" in text


@pytest.mark.parametrize("command", [[], ["check"]])
@pytest.mark.parametrize("form", ["text", "json", "prometheus", "ibstat-json"])
def test_host_text_cannot_drive_a_terminal(host, command, form):
    host.add_device('a"\\\x1b[2J', {"state": "\x1b[2J"}, {"fw_ver": b"\x1b]0;x\x07\x9b\xc2\x9b\xff\r\n"})
    result = host.run(*command, "--format", form)
    assert not set(result.stdout + result.stderr) & set("\x1b\x07\x9b\r")
    assert "[2J" in result.stdout


def test_csv(host):
    host.add_device('=a,"b"')
    host.add_device("mlx5_1", {"rate": None})
    rows = list(csv.DictReader(io.StringIO(host.run("--format", "csv").stdout)))
    assert [(row["device"], row["rate_mbps"]) for row in rows] == [("'=a,\"b\"", "400000"), ("mlx5_1", "")]


def test_ibstat_json(host):
    host.add_device("mlx5_0").add_port(2, {"lid": None})
    document = validate(json.loads(host.run("--format", "ibstat-json").stdout), "ibstat-json")
    card = document["parsed"][0]
    assert (card["CA name"], card["Number of ports"], card["Node GUID"]) == ("mlx5_0", "2", "0x0200000000000000")
    assert card["Port 1"] == {"State": "Active", "Physical state": "LinkUp", "Rate": 400, "Base lid": 2,
                              "Link layer": "InfiniBand"}
    assert card["Port 2"]["Base lid"] is None and "ports/2/lid" in document["errors"][0]
    assert document["raw"] == host.run().stdout


@pytest.mark.parametrize("command, status", [([], 255), (["check"], 3), (["count"], 1), (["baseline"], 1)])
def test_lost_output_is_a_failure(host, command, status):
    host.add_devices(1)
    with open("/dev/full", "w") as full:
        result = host.run(*command, stdout=full)
    assert result.returncode == status and "No space left" in result.stderr
    reader, writer = os.pipe()
    os.close(reader)
    assert host.run(*command, stdout=writer).returncode == status
    os.close(writer)
    closed = subprocess.run(["sh", "-c", '"$@" >&-', "sh", TOOL, *command, "--sysroot", host.path], capture_output=True)
    assert closed.returncode == status


@pytest.mark.parametrize("args", [["--sysroot", "/no/such"], ["--sysroot"], ["--format", "xml"], ["--timeout", "0"],
                                  ["--json", "--format", "csv"], ["--json=1"]])
def test_usage_errors(args):
    result = run(*args)
    assert result.returncode == 2 and result.stderr and not result.stdout


@pytest.mark.optional
@pytest.mark.skipif(not CAPTURES.exists(), reason="no captures beside the checkout")
def test_partial_capture():
    document = json.loads(run("--json", "--sysroot", CAPTURES / "gpud/h100").stdout)
    assert sorted(device["ports"][0]["rate_mbps"] for device in document["devices"]) == [200000] + [400000] * 8

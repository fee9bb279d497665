# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""One configuration for every kind of node: globs, a directory, and [match]."""

import json
import os
import threading

import pytest

from fixture import DOWN, run
from nodes import add_gpu, add_vf
from recording import events, history, metrics, total
from setups import doctor
from simulation import Node
from verdict import check

MAIN, DIR = "etc/rdma/ibv_health.conf", "etc/rdma/ibv_health.d"
HALF = "200 Gb/sec (2X NDR)"


@pytest.fixture
def rails(host):
    host.write("sys/class/dmi/id/product_name", "DGX H100 (R2)")
    return host.add_devices(3)


def places(verdict):
    return [(f["code"], f["severity"], f["device"]) for f in verdict.findings]


def test_a_glob_means_the_ports_that_match(host, rails):
    add_vf(host, rails[0], DOWN)
    host.add_device("other0", DOWN)
    host.write(MAIN, "[port mlx5_2/1]\nmin_rate = 200\n[port mlx5_*/1]\nmin_rate = 400\n[device mlx5_*]\nfirmware = 28.39.1002")
    assert places(check(host)) == [("port_down", "notice", "other0")]
    for rail in rails[1:]:
        rail.port.write("rate", HALF)
    rails[0].write("fw_ver", "1")
    assert places(check(host))[:2] == [("rate_low", "critical", "mlx5_1"), ("firmware_mismatch", "warning", "mlx5_0")]
    assert places(check(host, "mlx5_1")) == [("rate_low", "critical", "mlx5_1")]
    assert check(host, "other0").one("port_down")["severity"] == "warning"


@pytest.mark.parametrize("title", ["port efa_*/1", "port mlx5_*/2", "device efa_*", "port mlx5_[3-9]/1"])
def test_a_glob_that_matches_no_port_is_missing(host, rails, title):
    add_vf(host, rails[0])
    host.write(MAIN, f"[{title}]")
    assert check(host).codes == [("port_missing", "critical")]


def test_the_directory_is_read_in_order_after_the_main_file(host, rails):
    host.update({MAIN: "[check]\nexpect_ports = 9\nmin_rate = 800", f"{DIR}/20-b.conf": "[check]\nexpect_ports = 3",
                 f"{DIR}/10-a.conf": "[check]\nexpect_ports = 8\nmin_rate = 400",
                 **dict.fromkeys([f"{DIR}/30-c.conf.rpmnew", f"{DIR}/.#20-b.conf", f"{DIR}/README"], "no configuration")})
    files = [f"/{MAIN}", f"/{DIR}/10-a.conf", f"/{DIR}/20-b.conf"]
    verdict = check(host)
    assert verdict.findings == [] and verdict.document["config_files"] == files
    assert doctor(host).details["config"] == ", ".join(files)
    assert check(host, "--config", host.path / DIR).document["config_files"] == [f"{host.path}{name}" for name in files[1:]]
    assert check(host, "--config", "/dev/null").document["config_files"] == []
    assert check(host, "--expect-ports", 4).status == "critical"


@pytest.mark.parametrize("match, applies", [
    ("product = DGX H100 (R2)", True), ("product = dgx*", True), ("product = DGX", False), ("product = p5.*", False),
    ("hostname = n[10-12]", True), ("hostname = n[1-9]", False), ("hostname = login*, n1?", True), ("hostname = N11", True),
    ("hostname = n[1-3,11],m1", True), ("hostname = *.example.org", True), ("hostname = n1", False), ("hostname = [mn]11", True),
    ("gpu = H100", True), ("gpu = *HBM3", True), ("gpu = H10", False), ("gpu = H100\nproduct = p5.*", False),
    ("gpu = H100\nproduct = DGX*\nhostname = n11", True)])
def test_a_file_applies_where_all_its_keys_match(host, rails, match, applies):
    add_gpu(host, 0, [])
    host.update({"proc/sys/kernel/hostname": "n11.example.org",
                 f"{DIR}/a.conf": f"[check]\nexpect_ports = 8\n[match]\n{match}\n[general]\nexclude = mlx5_0"})
    verdict = check(host)
    assert (verdict.status == "critical", len(verdict.document["devices"])) == (applies, 3 - applies)
    assert ("does not apply" in check(host, "--config", host.path / DIR / "a.conf").stderr) != applies


def test_what_a_node_does_not_show_does_not_match(host):
    host.add_devices(1)
    host.update({f"{DIR}/{key}.conf": f"[match]\n{key} = *\n[check]\nexpect_ports = 8" for key in ("product", "gpu")})
    assert check(host).findings == []
    host.write("sys/class/dmi/id/product_name", "DGX")
    host.make_stuck("sys/class/dmi/id/product_name")
    result = host.run("check", "--timeout", 1)
    assert result.returncode == 3 and "cannot tell which configuration applies" in result.stderr


@pytest.mark.parametrize("text, error", [
    ("[match]\nproduct = other\n[check]\nexpect_port = 8", "b.conf:4: unknown key"), ("[match]\nhost = n1", "b.conf:2: unknown key"),
    ("[match]\nhostname = n[1-", "b.conf:2: bad value"), ("[match]\nhostname = n[1-9999999]", "at most 100000"),
    ("[match]\nhostname = n1 n2", "b.conf:2: bad value"), ("[port mlx5_0/1, mlx5_1]", "b.conf:1: expected [port")])
def test_an_error_is_named_on_every_node(host, rails, text, error):
    host.write(f"{DIR}/b.conf", text)
    result = host.run("check")
    assert result.returncode == 3 and error in result.stderr


def test_a_directory_without_a_file_is_refused(host, rails, tmp_path):
    result = host.run("check", "--config", tmp_path)
    assert result.returncode == 3 and "no file that ends in .conf" in result.stderr


def test_a_baseline_is_for_its_product_and_folds_like_ports(host, rails):
    host.add_devices(29)
    text = host.run("baseline").stdout
    assert "[match]\nproduct = DGX H100 (R2)\n" in text and text.count("[port ") == 3
    host.write(f"{DIR}/dgx.conf", text)
    assert check(host).status == "ok"
    host.remove_device(rails[1])
    assert ("port_missing", "critical", "mlx5_1") in places(check(host))
    host.write("sys/class/dmi/id/product_name", "PowerEdge R650")
    assert check(host).document["config_files"] == []


def test_saved_text_is_judged_only_by_what_is_named(host, rails, tmp_path):
    text = "".join(f"n{n}: {line}\n" for n in (1, 2, 3) for line in host.run().stdout.splitlines())

    def statuses(*args):
        result = run("check", "--json", "--from-ibstat", "-", *args, input=text)
        return result.stderr or [(one["status"], len(one["config_files"])) for one in json.loads(result.stdout)["hosts"]]

    host.update({"a/big.conf": "[match]\nhostname = n[2-9]\n[check]\nexpect_ports = 3",
                 "a/odd.conf": "[match]\nhostname = n2\n[general]\nexclude = mlx5_0",
                 "dgx.conf": "[match]\nproduct = DGX*\n[check]\nexpect_ports = 8"})
    assert statuses("--config", host.path / "a") == [("ok", 0), ("critical", 2), ("ok", 1)]
    assert statuses("--config", host.path / "dgx.conf") == [("critical", 1)] * 3
    (host.path / "dgx.conf").rename(host.path / "a/dgx.conf")
    assert "name one file" in statuses("--config", host.path / "a")


def test_the_recorder_follows_a_name_that_comes_after_it(host, rails):
    node = Node(host)
    host.update({"proc/sys/kernel/hostname": "localhost",
                 f"{DIR}/a.conf": "[match]\nhostname = n[1-9]\n[general]\nexclude = mlx5_0\n[check]\nexpect_ports = 3"})
    with node.recording():
        assert metrics(node.textfile)["status"] == 0
        host.write("proc/sys/kernel/hostname", "n1")
        node.wait(310)
        node.sample_for(10)
        assert (metrics(node.textfile)["status"], metrics(node.textfile)["good_ports"]) == (2, 2)


@pytest.mark.parametrize("named", [False, True])
def test_the_recorder_follows_the_files_as_they_change(host, rails, named):
    def status_after(changes):
        host.update(changes)
        node.sample_for(25)
        return metrics(node.textfile)["status"]

    node = Node(host)
    host.write(f"{DIR}/a.conf", "[check]\nexpect_ports = 3")
    with node.recording(*(["--config", host.path / DIR] if named else [])) as recorder:
        assert status_after({}) == 0 and recorder.err.read_text() == ""
        assert status_after({f"{DIR}/b.conf": "[match]\nproduct = DGX*\n[check]\nexpect_ports = 4"}) == 2
        assert status_after({f"{DIR}/b.conf": "[check]\nexpect_prots = 3"}) == 2
        assert status_after({f"{DIR}/b.conf": "[check]\ngpu = H1000"}) == 2
        assert status_after({f"{DIR}/b.conf": "[match]\nproduct = HGX*\n[check]\nexpect_ports = 4"}) == 0
        assert status_after({f"{DIR}/b.conf": "[general]\nexclude = mlx5_0"}) == 2
        assert status_after({f"{DIR}/b.conf": None}) == 0
    told = recorder.err.read_text().splitlines()
    assert len(told) == 6 and "b.conf:2:" in told[1] and "H1000" in told[2] and told[1].endswith("keeps the configuration that it has")


def test_a_change_of_the_files_ends_no_fault_and_loses_no_count(host, rails):
    node = Node(host)
    with node.recording():
        rails[0].port.write("counters/link_downed", 3)
        host.write(MAIN, "[check]\nexpect_ports = 3")
        for errors in range(1, 8):
            rails[1].port.write("counters/port_xmit_discards", errors)
            node.sample_for(5)
            assert metrics(node.textfile)["status"] == 2
    lines = history(node.work / "history")
    assert total(lines, "port_xmit_discards", "mlx5_1") == 7 and not events(lines, "device_added")


def test_the_recorder_keeps_a_configuration_from_a_pipe(host, rails, tmp_path):
    node = Node(host)
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=["[check]\nexpect_ports = 4"], daemon=True).start()
    with node.recording("--config", tmp_path / "pipe") as recorder:
        node.sample_for(25)
        assert metrics(node.textfile)["status"] == 2 and recorder.err.read_text() == ""


def test_files_that_hang_do_not_stop_the_recorder(host, rails):
    node = Node(host)
    host.write(MAIN, "[check]\nexpect_ports = 4")
    with node.recording() as recorder:
        host.write(MAIN, None)
        os.mkfifo(host.path / MAIN)
        node.sample_for(35)
        assert metrics(node.textfile)["status"] == 2 and recorder.err.read_text().count("give no answer") == 1


@pytest.mark.parametrize("options", [[], ["--redact"]])
def test_a_snapshot_keeps_which_files_apply(host, rails, tmp_path, options):
    host.update({"proc/sys/kernel/hostname": "secret7", f"{DIR}/a.conf": "[match]\nhostname = secret[1-9]\nproduct = DGX*",
                 f"{DIR}/b.conf": "[match]\nHostName: secret[10-19]"})
    assert host.run("snapshot", *options, tmp_path / "saved").returncode == 0
    assert json.loads(run("check", "--json", "--sysroot", tmp_path / "saved").stdout)["config_files"] == [f"/{DIR}/a.conf"]
    assert [("secret" in path.read_text()) for path in (tmp_path / "saved" / DIR).iterdir()] == [not options] * 2

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What --gpu expects of a node."""

import pytest

from fixture import DOWN, run
from nodes import add_gpu
from recording import metrics
from verdict import check

HALF = {"rate": "200 Gb/sec (4X HDR)"}


@pytest.mark.parametrize("model, ports, files", [
    ("NVIDIA A100-SXM4-80GB", 1, HALF), ("NVIDIA A800-SXM4-80GB", 1, HALF), ("NVIDIA H800", 4, HALF), ("NVIDIA H20", 1, HALF),
    ("NVIDIA GH200 480GB", 1, HALF), ("NVIDIA H100 80GB HBM3", 8, {}), ("NVIDIA H200", 8, {}), ("NVIDIA B200", 8, {}),
    ("NVIDIA B300 SXM6 AC", 8, {}), ("NVIDIA GB200", 4, {}), ("NVIDIA GB300", 4, {})])
def test_products(host, model, ports, files):
    host.write("proc/driver/nvidia/gpus/0000:18:00.0/information", f"Model: \t\t {model}\nIRQ: 1")
    last = host.add_devices(ports, port=files)[-1]
    assert check(host, "--gpu", "auto").findings == []
    last.port.write("rate", "100 Gb/sec (4X EDR)")
    assert check(host, "--gpu", "auto").status == "critical"


@pytest.mark.parametrize("model", ["NVIDIA H100 PCIe", "NVIDIA H100 NVL", "NVIDIA H200 NVL", "NVIDIA A100-PCIE-40GB", "NVIDIA L40S"])
def test_cards_imply_no_fabric(host, model):
    host.add_devices(2, port={"rate": "100 Gb/sec (4X EDR)"})
    assert check(host, "--gpu", model).findings == []


@pytest.mark.parametrize("model", [None, "NVIDIA Z900"])
def test_auto_without_a_known_product_still_judges(host, tmp_path, model):
    host.write("etc/rdma/ibv_health.conf", "[check]\ngpu = auto")
    host.write("proc/driver/nvidia/gpus/0000:18:00.0/information", model and f"Model: {model}")
    port = host.add_device("mlx5_0").port
    assert check(host).codes == [("gpu_unknown", "warning")]
    port.update(DOWN)
    assert check(host).status == "critical" and check(host).one("gpu_unknown")
    recorder = host.run("record", "--count", 2, "--interval", "20ms", "--dir", tmp_path / "h", "--textfile", tmp_path / "prom")
    assert recorder.returncode == 0 and metrics(tmp_path / "prom")["status"] == 2
    assert run("check", "--gpu", "auto", "--from-ibstat", "-", input=host.run().stdout).returncode == 2


def test_on_efa_the_product_gives_no_count(host):
    host.add_efa()
    verdict = check(host, "--gpu", "H100")
    assert verdict.codes == [("minimum_unchecked", "notice")] and "--expect-ports" in verdict.findings[0]["advice"]
    assert check(host, "--gpu", "H100", "--expect-ports", 32).status == "critical"
    host.write("etc/rdma/ibv_health.conf", "[gpu H100]\nexpect_ports = 32")
    assert check(host, "--gpu", "H100").status == "critical"


@pytest.mark.parametrize("fault, code", [(DOWN, "port_down"), (HALF, "rate_low")])
def test_a_gpu_needs_its_nearest_adapter(host, fault, code):
    devices = host.add_devices(10)
    for switch in range(8):
        add_gpu(host, switch, [devices[switch]])
    devices[9].port.update(fault)
    assert check(host, "--gpu", "H100").codes == [(code, "notice")]
    devices[3].port.update(fault)
    assert check(host, "--gpu", "auto").codes == [(code, "critical"), (code, "notice")]
    assert check(host, "--expect-ports", 8, "--min-rate", 400).status == "ok"


def test_two_gpus_and_three_adapters_under_one_switch(host):
    devices = host.add_devices(3)
    add_gpu(host, 0, devices)
    add_gpu(host, 0, [], slot=1)
    devices[2].port.update(DOWN)
    assert check(host, "--gpu", "A100").status == "ok"
    devices[1].port.update(DOWN)
    assert check(host, "--gpu", "A100").status == "critical"


def test_sharing_only_a_host_bridge_is_not_near(host):
    host.add_devices(2)[1].port.update(DOWN)
    host.add_pci("0000:18:00.0", "nvidia", {"vendor": "0x10de", "class": "0x030200"})
    assert check(host, "--gpu", "A100").status == "ok"

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""doctor: the settings by which a job's libraries choose their ports."""

import json
import os

import pytest

from fixture import DOWN, ETHERNET, run
from nodes import add_bridge, add_gpu, add_netdev
from setups import NO_GID, doctor

CLEAN = {name: value for name, value in os.environ.items() if not name.startswith(("NCCL_", "UCX_", "FI_"))}


def judge(host, *args, **settings):
    """Gives the step's line, and each finding as "SEVERITY DEVICE MESSAGE ADVICE"."""
    found = doctor(host, *args, env={**CLEAN, **settings})
    return found.details["job"], [f"{it['severity']} {it['device']} {it['message']} {it['advice']}"
                                  for it in found.findings if it["code"] == "job_setting"]


def taken(host, **settings):
    return judge(host, **settings)[0].split(";")[0].removeprefix("NCCL would take ")


def only(host, *args, **settings):
    finding, = judge(host, *args, **settings)[1]
    return finding


@pytest.mark.parametrize("value, ports", [
    ("mlx5", "mlx5_0:1,mlx5_1:1,mlx5_2:1"), ("", "mlx5_0:1,mlx5_1:1,mlx5_2:1"), ("mlx5_2,,mlx5_0:1", "mlx5_0:1,mlx5_2:1"),
    ("=mlx5_1", "mlx5_1:1"), ("^mlx5_1", "mlx5_0:1,mlx5_2:1"), ("^=mlx5_0,mlx5_2", "mlx5_1:1"),
])
def test_a_list_that_is_right_is_quiet(host, value, ports):
    host.add_devices(3)
    assert judge(host, NCCL_IB_HCA=value) == (f"NCCL would take {ports}; set: NCCL_IB_HCA", [])


def test_without_a_gpu_or_a_setting_the_step_is_left_out(host):
    host.add_devices(2)[1].port.update(DOWN)
    assert doctor(host, env=CLEAN).steps["job"] == "not_applicable"


def test_a_prefix_that_takes_more(host):
    host.add_devices(11)
    assert taken(host, NCCL_IB_HCA="mlx5_0,mlx5_1") == "mlx5_0:1,mlx5_1:1,mlx5_10:1"
    assert only(host, NCCL_IB_HCA="mlx5_0,mlx5_1").startswith("warning mlx5_10 NCCL_IB_HCA in the environment has 'mlx5_1', which is a prefix")
    assert "leaves out this port too" in only(host, NCCL_IB_HCA="^mlx5_1")
    assert not judge(host, NCCL_IB_HCA="mlx5_1,mlx5_10")[1] and not judge(host, NCCL_IB_HCA="=mlx5_1")[1]


@pytest.mark.parametrize("value", ["ib0", "=mlx5", "mlx5_0:2", "^mlx5", "^"])
def test_a_list_that_leaves_tcp(host, value):
    host.add_devices(2)
    detail, findings = judge(host, NCCL_IB_HCA=value)
    assert detail.startswith("NCCL would take no port") and findings[0].startswith("warning") and "TCP" in findings[0]


def test_an_entry_that_matches_nothing_warns_only_if_a_rail_is_lost(host):
    host.add_devices(2)
    assert only(host, NCCL_IB_HCA="mlx5_0,mlx5_1,mlx5_7").startswith("notice")
    assert only(host, NCCL_IB_HCA="mlx5_0, mlx5_1").startswith("warning") and "A blank" in only(host, NCCL_IB_HCA="mlx5_0, mlx5_1")


def test_an_excluded_device_is_not_called_absent(host):
    host.add_devices(2)
    assert judge(host, "--exclude=mlx5_1", NCCL_IB_HCA="=mlx5_1", UCX_NET_DEVICES="mlx5_1:1") == (
        "NCCL would take no port; not examined: mlx5_1; set: NCCL_IB_HCA, UCX_NET_DEVICES", [])


def test_with_no_setting_it_takes_everything_that_is_active(host):
    rails = host.add_devices(3)
    add_gpu(host, 0, rails[:1])
    assert judge(host) == ("NCCL would take mlx5_0:1,mlx5_1:1,mlx5_2:1", [])
    rails[2].port.update(DOWN)
    assert only(host).startswith("notice mlx5_2 it is not Active") and only(host, NCCL_IB_HCA="mlx5_1,mlx5_2").startswith("warning mlx5_2")
    host.add_device("mlx5_3", {**ETHERNET, "rate": "25 Gb/sec (1X EDR)"})
    assert only(host, NCCL_IB_HCA="^mlx5_2").endswith("set: NCCL_IB_HCA==mlx5_0:1,mlx5_1:1")
    add_bridge(host)
    assert len(judge(host, NCCL_IB_HCA="^=mlx5_2")[1]) == 5 and not judge(host, NCCL_IB_HCA="=mlx5_0,mlx5_3")[1]


def test_the_files_as_nccl_reads_them(host):
    host.add_devices(2)
    host.write("etc/nccl.conf", "# NCCL_IB_HCA=none\nNCCL_IB_HCA==mlx5_1\nNCCL_IB_HCA=mlx5_0\nUCX_NET_DEVICES=none:1")
    assert judge(host) == ("NCCL would take mlx5_1:1; set: NCCL_IB_HCA", []) and taken(host, NCCL_IB_HCA="mlx5_0") == "mlx5_0:1"
    host.write("own.conf", "NCCL_IB_DISABLE=1")
    assert "NCCL_IB_DISABLE in $NCCL_CONF_FILE is set, so NCCL would use TCP" in only(host, NCCL_CONF_FILE="/own.conf")
    assert not judge(host, NCCL_CONF_FILE="/own.conf", NCCL_IB_DISABLE="0")[1]
    for line in 'NCCL_IB_HCA=mlx5_0,mlx5_1\r', 'NCCL_IB_HCA=mlx5_0,"mlx5_1"':
        host.write("etc/nccl.conf", line)
        assert "in /etc/nccl.conf" in only(host) and "carriage return" in only(host)


def add_roce_port(host, *gids):
    table = [gid for gid in ("fe80:0000:0000:0000:0200:0000:0000:0001", *gids) for _ in "12"]
    files = {f"gids/{n}": NO_GID for n in range(32)}
    for n, gid in enumerate(table):
        files.update({f"gids/{n}": gid, f"gid_attrs/types/{n}": "RoCE v2" if n % 2 else "IB/RoCE v1"})
    host.add_device(f"mlx5_{host.count}", {**ETHERNET, **files})


def test_the_gid_index(host):
    ipv4, ipv6 = "0000:" * 5 + "ffff:0a00:0001", "fd00:" + "0000:" * 6 + "0001"
    for _ in range(2):
        add_roce_port(host, ipv4)
    host.add_device("mlx5_2")
    settings = {"NCCL_IB_HCA": "=mlx5_0,mlx5_1,mlx5_2,mlx5_3"}
    add_roce_port(host, ipv6, ipv4)
    assert not judge(host, NCCL_IB_GID_INDEX="-1", **settings)[1]
    assert only(host, NCCL_IB_GID_INDEX="3", **settings).startswith(
        "warning mlx5_3 NCCL_IB_GID_INDEX in the environment is 3, and that GID is IPv6 for RoCE v2 here, but IPv4 for RoCE v2 on other")
    empty = judge(host, NCCL_IB_GID_INDEX="5", **settings)[1]
    assert [it.split()[:2] for it in empty] == [["warning", "mlx5_0"], ["warning", "mlx5_1"]] and "RoCE v2 at 3." in empty[0]
    assert all(it.startswith("notice") and "no router" in it for it in judge(host, NCCL_IB_GID_INDEX="0", **settings)[1])
    assert len(judge(host, NCCL_IB_GID_INDEX="0", **settings)[1]) == 3


@pytest.mark.parametrize("value, words", [
    ("all", None), ("mlx5_0:1,eth0", None), ("mlx5_*", None), ("^mlx5_9:1", None), ("mlx5_9:1", "matches no port"),
    ("mlx5_0:2", "matches no port"), ("ib0", "no netdev"), ("mlx5_0", "Name its port too: mlx5_0:1"), ("mlx5_1:1", "not Active"),
])
def test_ucx(host, value, words):
    host.add_devices(2)[1].port.update(DOWN)
    add_netdev(host, "eth0")
    assert [words in it for it in judge(host, UCX_NET_DEVICES=value)[1]] == [True] * bool(words)


def test_efa(host):
    add_gpu(host, 0, [])
    host.add_efa()
    assert judge(host, FI_EFA_IFACE="efa_0", NCCL_IB_HCA="mlx5")[1] == []
    assert "'efa_1', which is no device here" in only(host, FI_EFA_IFACE="efa_0,efa_1")


def test_a_snapshot_keeps_the_settings_and_nothing_else_of_their_file(tmp_path):
    (tmp_path / "nccl.conf").write_text("NCCL_TOKEN=s3cret\nNCCL_IB_HCA=mlx5_4\n")
    run("snapshot", tmp_path / "saved", env={**CLEAN, "NCCL_CONF_FILE": str(tmp_path / "nccl.conf"), "FI_EFA_IFACE": "efa_9"})
    assert not any(b"s3cret" in path.read_bytes() for path in (tmp_path / "saved").rglob("*") if path.is_file())
    document = json.loads(run("doctor", "--json", "--sysroot", tmp_path / "saved", env={**CLEAN, "UCX_NET_DEVICES": "x:1"}).stdout)
    assert document["steps"][-1]["detail"].endswith("set: NCCL_IB_HCA, FI_EFA_IFACE")

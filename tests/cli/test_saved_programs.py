# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Saved text of ibv_devinfo and rdma link, for hardware that we lack; vm/real-nodes.test has the real programs."""

import pytest

from fixture import run
from verdict import Verdict


def devinfo(name="mlx5_0", state="PORT_ACTIVE (4)", verbose=None, efa=False):
    """Laid out by the format strings of libibverbs/examples/devinfo.c."""
    card = [("transport", "unspecified (4)" if efa else "InfiniBand (0)"), ("fw_ver", "28.39.1002"),
            ("node_guid", "0200:0000:0000:0001"), ("sys_image_guid", "0200:0000:0000:0002"),
            ("vendor_id", "0x1d0f" if efa else "0x02c9"), ("vendor_part_id", 4129), ("hw_ver", "0x0"),
            ("phys_port_cnt", 1), *([("max_mr_size", "0xffffffffffffffff"), ("max_qp", 131072)] if verbose else [])]
    port = [("state", state), ("max_mtu", "4096 (5)"), ("active_mtu", "2048 (4)"), ("sm_lid", 0 if efa else 1),
            ("port_lid", 0 if efa else 17), ("port_lmc", "0x00"), ("link_layer", "Unspecified" if efa else "InfiniBand"),
            *(verbose or {}).items()]
    return (f"hca_id:\t{name}\n" + "".join(f"\t{key}:\t\t{value}\n" for key, value in card) + "\t\tport:\t1\n" +
            "".join(f"\t\t\t{key}:\t\t{value}\n" for key, value in port) + "\n")


VERBOSE = {"port_cap_flags": "0xa751e848", "subnet_timeout": 18, "active_width": "2X (16)",
           "active_speed": "100.0 Gbps (128)", "phys_state": "LINK_UP (5)", "GID[  0]": "fe80:0000:0000:0000:0200:0000:0000:0001"}


def check(text, *args):
    return Verdict(run("check", "--json", "--from-ibstat", "-", *args, input=text))


def ports(verdict, *keys):
    return [(device["name"], *(port[key] for key in keys)) for device in verdict.document["devices"] for port in device["ports"]]


def test_an_old_efa_device_calls_its_link_layer_infiniband():
    text = devinfo("efa_0", efa=True).replace("Unspecified", "InfiniBand")
    assert check(text).findings == []
    assert check(text.replace("PORT_ACTIVE (4)", "PORT_DOWN (1)")).status == "critical"


def test_the_host_with_another_mtu_stands_out():
    text = "".join(f"n{n}: {line}\n" for n in range(1, 5) for line in
                   devinfo().replace("2048 (4)", "1024 (3)" if n == 3 else "4096 (5)").splitlines())
    odd = run("check", "--brief", "--from-ibstat", "-", input=text).stdout.split("Odd ones out:")[1]
    assert "1 at MTU 1024" in odd and odd.split()[-1] == "n3"


def test_the_traces_of_ibstat_d_are_no_errors(host):
    host.add_devices(2)
    traces = ("ibwarn: [41] umad_init: umad_init\nibwarn: [41] umad_get_ca: ca_name mlx5_0\n"
              "ibwarn: [41] umad_get_ca: opened mlx5_0\n")
    cards = host.run("ibstat").stdout
    assert check(traces + cards).findings == []
    assert check(traces + cards + "ibpanic: [41] main: stat of IB device 'mlx5_2' failed: Input/output error\n").status == "unknown"


def test_devinfo():
    verdict = check(devinfo() + devinfo("mlx5_1", "PORT_DOWN (1)") + devinfo("mlx5_2", "PORT_INIT (2)"))
    assert verdict.codes == [("port_down", "warning"), ("port_not_active", "warning")]
    assert ports(verdict, "state", "phys_state", "lid", "mtu_bytes", "rate_mbps") == [
        ("mlx5_0", "Active", "LinkUp", 17, 2048, None), ("mlx5_1", "Down", None, 17, 2048, None),
        ("mlx5_2", "Initializing", "LinkUp", 17, 2048, None)]
    device = verdict.document["devices"][0]
    assert (device["type"], device["firmware"], device["node_guid"]) == ("MT4129", "28.39.1002", "0x0200000000000001")


def test_what_it_cannot_show_is_a_notice(host):
    assert check(devinfo(), "--min-rate", 400).codes == [("minimum_unchecked", "notice")]
    assert check(devinfo(), "--min-mtu", 4096).one("mtu_low")
    assert "200 Gb/s" in check(devinfo(verbose=VERBOSE), "--min-rate", 400).one("rate_low")["message"]
    host.add_device("mlx5_0")
    assert check(host.run().stdout, "--min-lanes", 4).codes == [("minimum_unchecked", "notice")]


def test_what_is_cut_off_is_unknown():
    text = devinfo(verbose=VERBOSE)
    assert check(text[:text.index("active_width")], "--min-rate", 100).status == "unknown"
    for word in "port:", "state:", "ACTIVE":
        assert check(text[:text.index(word)]).status == "unknown", word
    assert check(devinfo() + "Failed to open device\n").status == "unknown"


def test_efa():
    text = devinfo("rdmap16s27", efa=True) + devinfo("rdmap32s27", efa=True)
    assert check(text, "--expect-ports", 2, "--link-layer", "EFA").findings == []
    assert check(text, "--expect-ports", 4).status == "critical"


@pytest.mark.parametrize("line", ["link {}/1 {} ", "1/1: {}/1: {}"])
def test_rdma_link(line):
    verdict = check("".join(line.format(*words) + "\n" for words in [
        ("mlx5_0", "subnet_prefix fe80:0000:0000:0000 lid 17 sm_lid 1 lmc 0 state ACTIVE physical_state LINK_UP"),
        ("mlx5_1", "state DOWN physical_state DISABLED netdev ens1f1np1"),
        ("mlx5_2", "subnet_prefix fe80:0000:0000:0000 lid 65535 sm_lid 0 lmc 0 state DOWN physical_state ARMED"),
        ("rdmap0s6", "state ACTIVE physical_state LINK_UP")]))
    assert ports(verdict, "phys_state", "link_layer", "netdev") == [
        ("mlx5_0", "LinkUp", "InfiniBand", None), ("mlx5_1", "Disabled", "Ethernet", "ens1f1np1"),
        ("mlx5_2", "PortConfigurationTraining", "InfiniBand", None), ("rdmap0s6", "LinkUp", None, None)]
    assert verdict.codes == [("port_disabled", "warning"), ("port_down", "warning")]
    assert check("link mlx5_0/1 state ACTIVE physical_st").status == "unknown"


def test_programs_complete_each_other(host):
    host.add_device("mlx5_0")
    verdict = check(host.run().stdout + devinfo() + "link mlx5_0/1 state ACTIVE physical_state LINK_UP\n")
    assert verdict.findings == [] and ports(verdict, "rate_mbps", "mtu_bytes") == [("mlx5_0", 400000, 2048)]


def test_a_tickets_words_are_not_devinfos(host):
    host.add_device("mlx5_0")
    assert check(host.run().stdout + "port: 22\ntransport: ssh\nlink mlx5_0/1 went down\n").findings == []

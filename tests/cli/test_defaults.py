# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What is critical, and what is not, on a node with no configuration."""

import pytest

from fixture import CAPTURES, DISABLED, DOWN, ETHERNET, Folder, Host, run
from nodes import TRAFFIC, add_bond, add_netdev, add_switchdev, add_vf
from setups import doctor, link, put_behind
from verdict import Verdict, check

HALF = {"rate": "200 Gb/sec (2X NDR)"}
NO_ROCE = {**ETHERNET, "cap_mask": "0x00000000", "gids/0": None}


def as_text(host, *args):
    return Verdict(run("check", "--json", "--from-ibstat", "-", *args, input=host.run().stdout))


@pytest.mark.parametrize("cards, down, status", [(8, 7, "critical"), (8, 5, "critical"), (8, 4, "warning"), (8, 1, "warning"),
                                                 (3, 2, "critical"), (2, 1, "warning")])
def test_most_like_cards_are_down(host, cards, down, status):
    for rail in host.add_devices(cards)[:down]:
        rail.port.update(DOWN)
    assert check(host).codes == as_text(host).codes == [("port_down", status)] * down
    assert check(host, "--expect-ports", 1).status == "ok"


def test_every_rail_is_down_beside_a_management_port(host):
    host.add_devices(8, port={"state": "2: INIT"})
    host.add_device("mlx5_8", ETHERNET, {"board_id": "MT_0000000359"})
    assert host.run("check").stdout.startswith("CRITICAL: mlx5_0/1: Initializing and LinkUp, expected Active and LinkUp; 8 of 8")


@pytest.mark.parametrize("second", [DOWN, {**DISABLED, **ETHERNET}])
def test_second_ports_that_never_had_a_cable(host, second):
    for card in range(8):
        for function, files in enumerate([{}, second]):
            host.add_device(f"mlx5_{host.count}", files, {"sys_image_guid": f"0200:0000:aaaa:{card:04x}"},
                            address=f"0000:{card + 0x30:x}:00.{function}")
    assert check(host).status == as_text(host).status == "warning"


def test_a_quad_port_card_with_one_cable(host):
    for function in range(4):
        host.add_device(f"irdma{function}", {**ETHERNET, **(DISABLED if function else {})}, {"hca_type": None, "board_id": None},
                        driver="ice", address=f"0000:30:00.{function}")
    assert check(host).status == as_text(host).status == "warning"


@pytest.mark.optional
def test_no_public_capture_with_its_rails_up_is_drained():
    if not CAPTURES.is_dir():
        pytest.skip("no captures")
    assert run("check", "--sysroot", CAPTURES / "gpud/h100").returncode == 0
    statuses = {path.name: run("check", "--from-ibstat", path).returncode for path in CAPTURES.glob("gpud/ibstat/ibstat.47*")}
    assert len(statuses) == 6 and statuses == {name: int("down" in name) for name in statuses}


def test_a_port_that_was_in_use_is_needed(host, tmp_path):
    used, seen, never = host.add_devices(8)[:3]
    never.port.update(DOWN)
    check(host, "--state-file", tmp_path / "state")
    used.port.update({**DOWN, **TRAFFIC})
    seen.port.update(DOWN)
    for args, severities in ((), "cww"), (("--state-file", tmp_path / "state"), "ccw"):
        assert "".join(f["severity"][0] for f in check(host, *args).findings if f["code"] == "port_down") == severities
    assert check(host, "--expect-ports", 5).status == "warning"


@pytest.mark.parametrize("rate, words", [("200 Gb/sec (2X NDR)", "200 Gb/s, but 7 of 8 like ports have 400"),
                                         ("400 Gb/sec (2X XDR)", "2 lanes, but 7 of 8 like ports have 4")])
def test_a_rail_that_is_below_its_likes(host, rate, words):
    host.add_devices(8)[3].port.write("rate", rate)
    verdict = check(host)
    assert verdict.codes == [("port_differs", "warning")] and verdict.findings[0]["message"] == words
    assert check(host, "--expect-ports", 8).status == "warning"
    assert check(host, "--expect-ports", 7).codes == [("port_differs", "notice")]
    assert check(host, "--min-rate", 200).findings == []
    baseline = host.run("baseline")
    assert baseline.returncode == 0 and f"mlx5_3/1 differs: {words}" in baseline.stderr
    host.write("etc/rdma/ibv_health.conf", baseline.stdout)
    assert check(host).findings == []


def test_what_is_unlike_or_no_minority_does_not_differ(host):
    rails = host.add_devices(4) + host.add_devices(4, port=HALF)
    host.add_devices(2, port={"rate": "100 Gb/sec (2X HDR)"}, files={"board_id": "MT_0000000359"})
    host.add_devices(1, port={**ETHERNET, "rate": "100 Gb/sec (2X HDR)"})
    add_vf(host, rails[0], {"rate": "10 Gb/sec (4X SDR)"})
    add_bond(host), add_bond(host)
    assert check(host).findings == []


def test_a_pcie_link_that_cannot_carry_the_minimum(host):
    put_behind(host, host.add_devices(2)[0], link(width=8), ("0000:00:01.0", link(width=8)))
    for args, severity in ((), "warning"), (("--min-rate", 200), "warning"), (("--min-rate", 400), "critical"), \
            (("--min-rate", 400, "--expect-ports", 1), "warning"), (("--min-rate", 400, "--expect-ports", 2), "critical"):
        assert check(host, *args).codes == [("pcie_degraded", severity)]


def test_a_slot_that_is_too_small_by_design(host):
    put_behind(host, host.add_device("mlx5_0"), link(16), ("0000:00:01.0", link(16, max_speed=16)))
    assert check(host, "--min-rate", 400).findings == []
    assert doctor(host).codes == [("pcie_too_small", "notice", "mlx5_0")]
    assert "carries 252 of the port's 400 Gb/s" in doctor(host).findings[0]["message"]


def test_a_port_that_cannot_do_roce(host):
    host.add_device("mlx5_0", ETHERNET)
    host.add_device("mlx5_1", NO_ROCE)
    add_switchdev(host, 2)
    assert check(host).codes == [("roce_disabled", "warning")]
    assert check(host, "--expect-ports", 3).codes == [("roce_disabled", "critical"), ("too_few_ports", "critical")]
    assert check(host, "--expect-ports", 2).status == "ok"
    assert as_text(host).one("roce_disabled")["device"] == "mlx5_1"


def add_function(host, model, **netdev):
    function = host.add_pci("0000:5e:00.0", files={"class": "0x020000", "device": model})
    add_netdev(host, "eth9", function, **netdev)
    return function


def test_a_management_adapter_needs_no_device(host):
    host.add_devices(2)
    add_function(host, "0x1015", **{"master/mtu": 1500})
    assert check(host).findings == []


@pytest.mark.parametrize("netdev, found", [({}, 1), ({"master/mtu": 1500}, 1), ({"bonding_slave/state": "active"}, 0)])
def test_but_a_rail_does_unless_it_is_in_a_bond(host, netdev, found):
    host.add_devices(2)
    add_function(host, "0x1021", **netdev)
    assert check(host).codes == [("pci_without_device", "warning")] * found


def test_the_second_half_of_a_socket_direct_card(host):
    host.add_devices(2)
    half = host.add_pci("0000:5e:00.0", files={"class": "0x020000"})
    assert check(host).status == "warning"
    half.link("mlx5_core.eth.2/driver", Folder(host.path / "sys/bus/auxiliary/drivers/mlx5_core.eth").path)
    assert check(host).findings == []


@pytest.mark.parametrize("address", ["0000:5e:00.0", "5E:00.0", "0000:5e:00.*", "mlx5_9,0000:5e:00.0"])
def test_exclude_takes_a_pci_address(host, tmp_path, address):
    host.add_devices(2)
    function = host.add_pci("0000:5e:00.0")
    assert check(host, "--exclude", address).findings == []
    (tmp_path / "good.conf").write_text(host.run("baseline").stdout)
    assert check(host, "--config", tmp_path / "good.conf").findings == []

    host.write(f"sys/bus/pci/devices/{function.path.name}", None)
    function.write("driver", None)
    host.add_device("mlx5_2", address="0000:5e:00.0").port.make_stuck("state")
    assert check(host, "--exclude", address).findings == doctor(host, "--exclude", address).findings == []
    assert host.run("snapshot", "--exclude", address, tmp_path / "saved").returncode == 0
    assert check(Host(tmp_path / "saved")).findings == []


def make_pod(host, own):
    host.write("var/run/secrets/kubernetes.io/token", "")
    for index in set(range(host.count)) - {own.index}:
        host.write(f"dev/infiniband/uverbs{index}", None)


def test_a_pod_is_judged_by_its_own_devices(host):
    rails = host.add_devices(9)
    rails[0].port.update({**DOWN, **TRAFFIC})
    make_pod(host, rails[4])
    assert doctor(host).findings == [] and check(host).document["left_out"]["foreign"] == 8
    assert host.run("check", "--expect-ports", 2).stdout.startswith("CRITICAL: 1 good port, expected 2")
    assert host.run("count").stdout == "1\n"
    assert doctor(host, "mlx5_1").codes == [("device_node_missing", "critical", "mlx5_1")]


def test_also_if_that_is_a_vf_beside_its_parent(host):
    make_pod(host, add_vf(host, host.add_device("mlx5_0")))
    assert host.run("check", "--expect-ports", 1).stdout.startswith("OK: 1 good port")


def test_a_container_without_any_node_judges_them_all(host):
    rail = host.add_devices(2)[0]
    make_pod(host, rail)
    host.write("dev/infiniband/uverbs0", None)
    assert host.run("check", "--expect-ports", 2).stdout.startswith("OK: 2 good ports")


def test_vfs_fill_no_count(host):
    rails = host.add_devices(8)
    for rail in rails[:7]:
        rail.port.update(DOWN)
        add_vf(host, rails[7])
    assert [host.run("count", "--state", "active", *role).stdout for role in ((), ("--role", "all"))] == ["1\n", "8\n"]


def test_down_and_linkup_on_a_physical_function(host):
    host.add_device("mlx5_0", {"state": "1: DOWN", "sm_lid": "0x0"})
    assert "subnet manager" in check(host).one("port_not_active")["advice"]
    assert "subnet manager" in doctor(host).findings[1]["advice"]

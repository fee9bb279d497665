# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The files of contrib/ that need no server, and ClusterShell's folding."""

import json
import os
import re
import shutil
import subprocess

import pytest

from fixture import DOWN, OUT, TOOL, TOP, Host, run

CONTRIB = TOP / "ibv_health/contrib"
BUILT = OUT / "ibv_health/contrib"
COMMANDS = [line.split()[0] for line in run("--help").stdout.split("\n\n")[1].splitlines()]


def output(*command, **options):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                            timeout=300, **options)
    assert result.returncode == 0, result.stdout
    return result.stdout


def complete(*words, **options):
    script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _ibv_health "$1"; printf "%s\\n" "${COMPREPLY[@]}"'
    return set(output("bash", "-c", script, CONTRIB / "completion.bash", TOOL, *words, **options).splitlines()) - {""}


def test_completion_offers_every_command():
    assert complete("") >= set(COMMANDS)
    assert complete("ch") == {"check"}
    assert not complete("check", "") & set(COMMANDS)
    assert complete("he") == {"help"} and complete("help", "") == set(COMMANDS)


@pytest.mark.parametrize("command", [[]] + [[name] for name in COMMANDS], ids=str)
def test_completion_offers_every_option(command):
    usage = run(*command, "--help", stderr=subprocess.STDOUT).stdout
    listed = set(re.findall(r"^ +(?:-\w, )?(--[\w-]+)", usage, re.M))
    assert "--exclude" in listed
    assert complete(*command, "--") == listed | {"--help"}


def test_completion_offers_values(host, tmp_path):
    host.add_devices(2)
    (tmp_path / "report").touch()
    sysroot = ["check", "--sysroot", host.path]
    assert complete("check", "--format", "p") == {"prometheus"}
    assert complete("check", "--format", "=") >= {"text", "json"}
    assert complete("check", "--min-rate", "") == set()
    assert complete("check", "--expect-ports", "") == {"all"}
    assert complete("check", "--sysroot", "r", cwd=tmp_path) == {"root"}
    assert complete("check", "--config", "=", "r", cwd=tmp_path) == {"root", "report"}
    assert complete("explain", "--from", "r", cwd=tmp_path) == {"root", "report"}
    assert complete("explain", "--dir", "r", cwd=tmp_path) == {"root"}
    assert complete("explain", "--peer", "") == complete("explain", "--nodes", "") == set()
    assert complete("snapshot", "r", cwd=tmp_path) == {"root"}
    assert complete(*sysroot, "--exclude", "") == {"mlx5_0", "mlx5_1"}
    assert complete(*sysroot, "--json", "mlx5_1") == {"mlx5_1", "mlx5_1/1"}


def test_completion_quotes_a_device_name(host):
    host.add_device("a$(echo b)")
    assert complete("--sysroot", host.path, "") == {r"a\$\(echo\ b\)"}


def test_example_configuration_describes_its_node(host):
    check = ["check", "--config", CONTRIB / "ibv_health.conf"]
    devices = host.add_devices(8)
    host.add_device("mlx5_bond_0").port.make_stuck("state")
    assert host.run(*check).returncode == 0
    devices[0].port.update(DOWN)
    assert host.run(*check).returncode == 2


def granted(unit):
    rows = json.loads(output("systemd-analyze", "security", "--offline=true", "--threshold=30", "--json=short", unit))
    return {row["name"].split("~")[1] for row in rows if row["set"] is False and "BoundingSet=~" in row["name"]}


def test_systemd_accepts_the_unit_and_finds_it_confined():
    unit = BUILT / "ibv_health-record.service"
    assert unit.name not in output("systemd-analyze", "verify", "--man=no", unit)
    output("systemd-analyze", "security", "--offline=true", "--threshold=25", unit)
    assert granted(unit) == {"CAP_SYSLOG", "CAP_SYS_PTRACE"}


def test_the_drop_in_leaves_it_confined(tmp_path):
    unit = shutil.copy(BUILT / "ibv_health-record.service", tmp_path)
    os.mkdir(f"{unit}.d")
    shutil.copy(CONTRIB / "processes.conf", f"{unit}.d")
    assert "ibv_health-record" not in output("systemd-analyze", "verify", "--man=no", unit)
    assert granted(unit) == {"CAP_SYSLOG", "CAP_SYS_PTRACE", "CAP_(DAC_*|FOWNER|IPC_OWNER)"}


def nhc(host):
    """Debian has no NHC: this evaluates the line as it does, with a die() of our own."""
    line = (BUILT / "nhc.conf").read_text().splitlines()[-1].split("||", 1)[1]
    line = line.replace("--state-file /run", f"--sysroot {host.path} --state-file {host.path.parent}")
    return output("bash", "-fc", 'die() { echo "$2"; }; logger() { echo "$4"; }; ONLINE_NODE=resume; '
                  'eval $0; echo $? $ONLINE_NODE', line)


@pytest.mark.parametrize("ports, reason", [([{}, {}], ""), ([{}, DOWN], ""), ([DOWN], "CRITICAL"), ([], "")])
def test_nhc_line_dies_with_the_finding(host, ports, reason):
    for index, port in enumerate(ports):
        host.add_device(f"mlx5_{index}", port)
    for _ in range(2):
        assert re.fullmatch(f"ibv_health: {reason}: .*\n1 resume\n" if reason else "0 resume\n", nhc(host))


def test_nhc_line_dies_of_an_unknown_that_lasts(host):
    host.add_device("mlx5_0", {"state": "garbage"})
    assert re.fullmatch("no verdict: UNKNOWN: .*\n0 :\n", nhc(host))
    assert re.fullmatch("ibv_health: UNKNOWN: .*\n1 resume\n", nhc(host))


def test_nhc_neither_drains_nor_resumes_for_a_typing_error(host):
    host.add_devices(1)
    host.write("etc/rdma/ibv_health.conf", "[check]\nexpect_port = 1")
    for _ in range(2):
        assert re.fullmatch("no verdict: .*ibv_health.conf:2: .*\n0 :\n", nhc(host))


def test_clush_folds_identical_nodes(tmp_path):
    for number in range(1, 21):
        node = Host(tmp_path / f"n{number}")
        node.write("proc/sys/kernel/hostname", f"n{number}")
        for device in node.add_devices(2):
            device.write("node_guid", f"0200:0000:{device.index:04x}:{number:04x}")
            device.write("fw_ver", "28.36.1010" if number == 20 else "28.39.1002")
            device.port.update({"lid": hex(2 * number + device.index), "counters/symbol_error": number})
        if number in (7, 9):
            device.port.update(DOWN)

    folded = output("clush", "-R", "exec", "-w", "n[1-20]", "-q", "-b", "-L",
                    f"{TOOL} check --brief --timeout 60 --expect-ports 2 --sysroot {tmp_path}/%h",
                    stdin=subprocess.DEVNULL, env={**os.environ, "PATH": "/usr/bin:/bin"})
    groups = dict(line.split(": ", 1) for line in folded.splitlines() if not line.startswith("clush:"))
    assert set(groups) == {"n[1-6,8,10-19]", "n[7,9]", "n20"}
    assert re.match(r"CRITICAL.*port_down mlx5_1/1", groups["n[7,9]"].strip())
    assert "28.36.1010" in groups["n20"]

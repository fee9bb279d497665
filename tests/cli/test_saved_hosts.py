# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Whose lines are whose in saved text: real pdsh, clush and dshbak, prompts and login noise."""

import json
import subprocess
import time

import pytest

from fixture import DOWN, run, validate

NODE = """#!/bin/bash
case $1 in
n3|n4) echo "ssh: connect to host $1 port 22: No route to host" >&2; exit 255;;
n5) echo "bash: line 1: ibstat: command not found" >&2; exit 127;;
n6) head -n $(grep -n "^CA 'mlx5_1" good | cut -d: -f1) good | sed '$d'; exit 255;;
n7) echo "/home/a/.bashrc: line 9: module: command not found" >&2; cat good; echo "id: permission denied";;
n8|n9) exit 255;;
n10) cat down;;
*) cat good;;
esac
"""
UNREACHABLE = ("unknown", ["host_unreachable"])
GOOD = ("ok", [])
VERDICTS = {
    **dict.fromkeys(["n1", "n2", "n7", "gpu-a01", "gpu-a02"], GOOD),
    **dict.fromkeys(["n3", "n4", "n5", "n6", "n8", "n9"], UNREACHABLE),
    "n10": ("critical", ["too_few_ports", "port_down"]),
}


@pytest.fixture
def texts(host):
    devices = host.add_devices(2)
    good = host.run().stdout
    devices[1].port.update(DOWN)
    return good, host.run().stdout


def verdicts(text, *args):
    document = json.loads(run("check", "--json", "--expect-ports", 2, "--from-ibstat", "-", *args, input=text).stdout)
    hosts = validate(document, "cluster")["hosts"] if "hosts" in document else [document]
    return {host["host"]: (host["status"], [f["code"] for f in host["findings"]]) for host in hosts}


def prefixed(name, text):
    return "".join(f"{name}: {line}\n" for line in text.splitlines())


@pytest.mark.parametrize("command", [
    "clush {} 2>&1", "clush -b {} 2>&1", "clush -B {} 2>&1", "clush -L {} 2>&1", "clush -bL {} 2>&1",
    "clush {} 2>&1 | dshbak -c", "clush {} 2>&1 | clubak -b",
    "pdsh {} 2>&1", "pdsh {} 2>&1 | dshbak", "pdsh {} 2>&1 | dshbak -c",
])
def test_real_launchers(texts, tmp_path, command):
    for name, text in zip(("good", "down", "node"), (*texts, NODE)):
        (tmp_path / name).write_text(text)
    text = subprocess.run(command.format("-R exec -w 'n[1-10],gpu-a[01-02]' bash node %h"), shell=True,
                          cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout
    assert verdicts(text) == VERDICTS, text


@pytest.mark.parametrize("line, hosts", [
    ("clush: n[3-4] (2): exited with exit code 255", "n3 n4"),
    ("clush: r[1-2]n[08-10/2],x (5): command timeout", "r1n08 r1n10 r2n08 r2n10 x"),
    ("pdsh@head: n2: connect: Connection refused", "n2"),
    ("n2: ssh: connect to host n2 port 22: No route to host", "n2"),
    ("login: Permission denied (publickey).", "login"),
    ("n2: Please login as the user ubuntu", "n2"),
    ("n0: Welcome", "n0"),
    ("Note: denied\nmlx5_0: link is fine\nclush: in progress(2): n[1-2]\npdsh@head: interrupt, aborting.", ""),
])
def test_a_host_without_cards(texts, line, hosts):
    assert verdicts(f"{prefixed('n1', texts[0])}{line}\n") == {"n1": GOOD, **dict.fromkeys(hosts.split(), UNREACHABLE)}


def test_the_reason_is_the_hosts_own(texts):
    text = prefixed("n1", texts[0]) + "n2: ssh: No route to host\npdsh@head: n2: ssh exited with exit code 255\n"
    assert "n2: UNKNOWN: no whole answer: ssh: No route to host" in run("check", "--from-ibstat", "-", input=text).stdout
    assert run("count", "--from-ibstat", "-", input=text).returncode == 1


def test_no_host_answered():
    assert verdicts("clush: n[1-2] (2): exited with exit code 255\n") == {"n1": UNREACHABLE, "n2": UNREACHABLE}


def test_a_connection_that_broke(texts):
    assert verdicts(prefixed("n1", texts[0] + "Connection to n1 closed.\n")) == {"n1": GOOD}
    assert verdicts(prefixed("n1", texts[0] + "Connection to n1 closed by remote host.\n")) == {"n1": UNREACHABLE}


def test_a_login_message_under_a_banner(texts):
    rule, motd = "-" * 15, "-" * 40
    text = f"{rule}\nn[1-2] (2)\n{rule}\n{motd}\nWELCOME\n{motd}\n{texts[0]}"
    assert verdicts(text) == {"n1": GOOD, "n2": GOOD}


@pytest.mark.parametrize("prompt", [
    "root@{}:/# ibstat", "[root@{} my dir]# sudo ibstat", "(venv) a.b@{}:~/src$ ibstat",
    "root@head:~# ssh {} ibstat", "me@head:~$ ssh -p 2222 -q root@{} 'ibstat'",
])
def test_prompts_tell_hosts_apart(texts, prompt):
    text = "".join(f"{prompt.format(name)}\n{output}" for name, output in
                   [("alpha", texts[0]), ("beta", texts[1]), ("gamma", "-bash: ibstat: command not found\n")])
    assert verdicts(text + "root@elsewhere:~# \n") == {"alpha": GOOD, "beta": VERDICTS["n10"], "gamma": UNREACHABLE}


def test_one_shell_is_one_host(host):
    host.add_devices(2)
    text = f"{host.run('mlx5_0').stdout}root@alpha:/# ibstat mlx5_1\n{host.run('mlx5_1').stdout}root@alpha:/# "
    assert verdicts(text) == {"alpha": GOOD}


def test_the_launchers_own_host_is_none(texts):
    assert verdicts(f"root@head:~# pdsh -a ibstat\n{prefixed('n1', texts[0])}root@head:~# ") == {"n1": GOOD}


@pytest.mark.parametrize("names", ["n[1-999999999]", "n[1-999][1-999][1-999]"])
def test_a_huge_set_is_refused_quickly(names):
    start = time.monotonic()
    result = run("check", "--from-ibstat", "-", input=f"{names}: CA 'mlx5_0'\n" * 1000)
    assert result.returncode == 3 and "limit of 100000" in result.stderr and time.monotonic() - start < 20

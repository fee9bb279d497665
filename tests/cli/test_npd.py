# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""check as a plug-in of node-problem-detector: its statuses, its one line, and a bare image."""

import json
import os
import subprocess

import pytest

from fixture import DOWN, OUT, TOOL, run

NPD = ("--exit-status", "npd")


def answer(result):
    """The exit status and the line, which must be all of the output."""
    assert len(result.stdout.encode()) <= 80 and result.stdout.count("\n") == 1 and result.stdout.endswith("\n")
    return result.returncode, result.stdout[:-1]


@pytest.mark.parametrize("ports, status, nagios, word", [
    ([{}], 0, 0, "OK"), ([{}, DOWN], 0, 1, "WARNING"), ([DOWN] * 9, 1, 2, "CRITICAL"), ([], 2, 3, "UNKNOWN")])
def test_verdicts(host, ports, status, nagios, word):
    for index, port in enumerate(ports):
        host.add_device(f"mlx5_{index}", port)
    text = host.run().stdout
    for result in [host.run("check", *NPD), host.run("check", "--brief", "--exit-status=NPD"),
                   run("check", *NPD, "--from-ibstat", "-", input=text)]:
        assert answer(result)[0] == status and result.stdout.startswith(f"{word}: ")
    assert host.run("check", *NPD, "--exit-status", "nagios").returncode == nagios


def test_many_hosts_are_one_line(host):
    host.add_device("mlx5_0", DOWN)
    text = "".join(f"n{n}: {line}\n" for n in (1, 2) for line in host.run().stdout.splitlines())
    assert answer(run("check", *NPD, "--from-ibstat", "-", input=text)) == (1, "CRITICAL: 2 hosts: 2 critical")


def test_a_long_line_is_cut_between_characters_and_keeps_its_count(host):
    host.add_devices(2)
    for name in "é" * 31, "z\x1b[2J\n":
        host.add_device(name, DOWN)
    status, line = answer(host.run("check", *NPD))
    assert status == 0 and line.endswith("... (+1 more)") and line.isprintable()
    assert answer(host.run("check", *NPD, "--exclude", "z*"))[1].endswith("...")


def test_a_cut_leaves_no_part_of_a_number(host):
    ends = set()
    for length in range(15, 21):
        host.add_device("m" * length)
        ends.add(answer(host.run("check", *NPD, "--min-rate", 87654, "m" * length))[1].split()[-1])
    assert ends == {"87654", "...", "least..."}


@pytest.mark.parametrize("words", [
    ["--no-such"], ["--min-rate", "fast\n" * 40], ["--json"], ["--gpu", "Z9"], ["7"], ["--config", "/no/such"],
    ["--config", __file__], ["--sysroot", "/no/such"], ["--from-ibstat", "/no/such"],
    ["--from-ibstat", "-", "--window", 1]], ids=lambda words: words[0])
def test_every_error_is_unknown(words):
    for line in [*NPD, *words], [*words, *NPD]:
        result = run("check", *line)
        assert answer(result)[0] == 2 and result.stdout.startswith("UNKNOWN: ") and result.stderr


def test_another_convention_is_refused():
    result = run("check", "--exit-status", "k8s")
    assert result.returncode == 3 and "expected nagios, npd or hook" in result.stderr


@pytest.mark.parametrize("port, words, status", [({}, [], 2), (DOWN, [], 1), ({}, ["--no-such"], 2)])
def test_lost_output(host, port, words, status):
    host.add_device("mlx5_0", port)
    with open("/dev/full", "w") as full:
        assert host.run("check", *NPD, *words, stdout=full).returncode == status


def test_the_shipped_rule(host, tmp_path):
    config = json.loads((OUT / "ibv_health/contrib/node-problem-detector.json").read_text())
    (rule,), (condition,) = config["rules"], config["conditions"]
    assert rule["condition"] == condition["type"] and os.path.samefile(rule["path"], OUT / "bin/ibv_health")
    words = [word.replace("/run", str(tmp_path)) for word in rule["args"]]
    port = host.add_device("mlx5_0").port
    assert answer(host.run(*words))[0] == 0
    port.write("counters/symbol_error", 60000)
    status, line = answer(host.run(*words))
    assert status == 1 and "symbol_error" in line


def test_libibverbs_is_not_loaded_until_a_device_is_opened(host):
    host.add_devices(1)
    result = subprocess.run([TOOL, "check", *NPD, "--sysroot", host.path], capture_output=True, text=True,
                            env={**os.environ, "LD_DEBUG": "libs"})
    assert result.returncode == 0 and "libjson-c" in result.stderr and "libibverbs" not in result.stderr

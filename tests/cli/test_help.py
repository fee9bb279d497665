# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""help, --help, and what a mistyped command is told."""

import re

import pytest

from fixture import TOP, run

COMMANDS = re.findall(r"^  ([a-z]+)  ", run("--help").stdout, re.M)


def options(command):
    return set(re.findall(r"^  (--[a-z-]+)", run("help", command).stdout, re.M))


@pytest.mark.parametrize("words", [[], ["help"], ["--help"]])
def test_help_alone_is_the_usage(words):
    result = run("help", *words)
    assert (result.returncode, result.stdout) == (0, run("--help").stdout)
    assert "ibv_health help [COMMAND]" in result.stdout and "check" in COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_its_help_in_one_style(command):
    result, asked = run("help", command), run(command, "--help")
    assert (result.returncode, result.stdout) == (0, asked.stdout + asked.stderr)
    usage, listed, end = (part.splitlines() for part in result.stdout.split("\n\n"))
    assert usage[0].startswith(f"Usage: ibv_health {command} [OPTION...]")
    assert all(re.fullmatch(r"  -.{23}  [a-z].{,51}", line) for line in listed), listed
    assert len({line.split()[0] for line in listed}) == len(listed)
    assert ("--format" in options(command)) == end[0].startswith("Formats: text, ")
    assert end[-1].startswith("See ibv_health")


def test_help_lists_only_what_is_of_use(host):
    assert options("check") >= {"--format", "--json", "--sysroot", "--from-ibstat", "--timeout", "--config"}
    assert "--sysroot" not in options("selftest") and "--timeout" in options("selftest")
    assert not any("--format" in options(command) for command in ("record", "baseline", "snapshot"))
    host.add_devices(1)
    assert host.run("baseline", "--format", "text").returncode == 0


@pytest.mark.parametrize("word, meant", [
    ("chek", "check"), ("cehck", "check"), ("CHECK", "check"), ("version", "versions"), ("hist", "history"),
    ("self-test", "selftest"), ("docter", "doctor"), ("hlep", "help"),
    ("mlx5_9", None), ("efa", None), ("ib0", None), ("hfi", None), ("c", None), ("", None), ("x" * 5000, None),
], ids=lambda value: str(value)[:10])
def test_a_word_that_is_no_device_may_be_a_mistyped_command(host, word, meant):
    host.add_devices(1)
    for result, status in (host.run(word), 255), (host.run(word, "--brief"), 2), (run("help", word), 2):
        assert (result.returncode, result.stdout) == (status, "")
        assert re.findall("did you mean '(.*)'", result.stderr) == ([meant] if meant else [])


def test_a_command_after_an_option(host):
    result = host.run("--json", "check")
    assert result.returncode == 255 and "must be the first word: ibv_health check" in result.stderr


def test_ibstats_grammar_keeps_its_device_names(host):
    host.add_device("chek")
    host.add_device("help")
    for words in ["chek"], ["--", "help"], ["ibstat", "help"]:
        result = run("--sysroot", host.path, *words) if "--" in words else host.run(*words)
        assert (result.returncode, result.stderr) == (0, "") and result.stdout.startswith(f"CA '{words[-1]}'")
    assert "did you mean" not in host.run("ibstat", "docter").stderr


def test_each_command_has_a_page_and_all_have_one_header():
    pages = [*TOP.glob("ibv_health/man/*.md"), *TOP.glob("kernel/attach/*.8.md")]
    assert {f"ibv_health-{command}.8.md" for command in set(COMMANDS) - {"help", "ibstat"}} <= {page.name for page in pages}
    assert len({tuple(re.findall(r"^(?:footer|header): .*", page.read_text(), re.M)) for page in pages}) == 1

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Builds the tool of each release from git history, and holds today's to all that it offered."""

import csv
import json
import os
import re
import subprocess
import sys

import pytest

from fixture import DOWN, OUT, TOOL, TOP

sys.path.append(str(TOP / "tests/cli"))
import setups  # noqa: E402
from test_versions import LIBRARY, add_process  # noqa: E402

RELEASES = ["f578705", "6262e27"]

pytestmark = pytest.mark.optional


def runner(program):
    return lambda *args, **options: subprocess.run(
        [program, *map(str, args)], capture_output=True, text=True, timeout=120, **options)


new = runner(TOOL)


@pytest.fixture(scope="module", params=RELEASES)
def old(request, tmp_path_factory):
    source = subprocess.run(["git", "-C", TOP, "archive", request.param], capture_output=True)
    if source.returncode:
        pytest.skip(f"git history has no {request.param}")
    top = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-xC", top], input=source.stdout, check=True)
    subprocess.run(["cmake", "-GNinja", "-S", top / "ibv_health", "-B", top / "build", "-DCMAKE_BUILD_TYPE=None"],
                   env={**os.environ, "PKG_CONFIG_PATH": OUT / "lib/pkgconfig"}, check=True)
    subprocess.run(["ninja", "-C", top / "build", "ibv_health"], check=True)
    return runner(top / "build/ibv_health")


@pytest.fixture
def node(host):
    """Some of everything, so that few lists are empty and few values are null."""
    host.first = host.add_device("mlx5_0", {"counters/symbol_error": 3, "hw_counters/out_of_buffer": 1})
    setups.put_behind(host, host.first, setups.link(8, 4), ("0000:00:01.0", setups.link()))
    host.add_device("mlx5_1", DOWN)
    host.add_device("mlx5_2", {"counters/link_downed": 255})
    setups.add_roce(host, "mlx5_3", "eth0", 1500)
    setups.add_reporting(host.add_efa(), "enabled")
    setups.add_library(host)
    setups.set_memlock(host, 65536)
    add_process(host, 1000, LIBRARY)
    host.update({"proc/sys/kernel/osrelease": "6.12.0", "sys/module/mlx5_core/version": "24.10"})
    return host


def shape(value, path=""):
    """Each key's path, and with it the type of each value that is not null."""
    found = {(path, "present")}
    if isinstance(value, dict):
        return found.union(*(shape(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return found.union(*(shape(item, f"{path}[]") for item in value))
    return found if value is None else found | {(path, float if type(value) is int else type(value))}


def documents(text):
    return json.loads(text) if text.startswith("{\n") else [json.loads(line) for line in text.splitlines()]


def leaves(value, path=""):
    if isinstance(value, (dict, list)):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return set().union(*(leaves(item, f"{path}.{key}") for key, item in items))
    return set() if value is None else {(path, value)}


def metrics(text):
    """Each metric's type, and the names of its labels."""
    samples = re.findall(r"^(\w+)(?:\{(.*)\})? ", text, re.M)
    return {*re.findall(r"^# TYPE (.*)", text, re.M),
            *((name, label) for name, labels in samples for label in re.findall(r'(\w+)="', labels))}


def assert_keeps(then, now):
    assert then and not then - now


def test_commands_options_and_formats(old):
    def offered(tool, *command):
        text = tool(*command, "--help").stdout
        options = [line.strip().split("  ")[0] for line in text.splitlines() if line.lstrip().startswith("-")]
        return {*re.findall(r"(?:^| )(--?[\w-]+)", " ".join(options)), *re.findall(r"^  ([a-z]+)  ", text, re.M),
                *"".join(re.findall(r"^Formats: (.*)", text, re.M)).split(", ")}

    commands = re.findall(r"^  ([a-z]+)  ", old("--help").stdout, re.M)
    assert len(commands) >= 11
    for command in [[]] + [[name] for name in commands]:
        then, now = offered(old, *command), offered(new, *command)
        # One that is of no use to a command is no longer listed. A bad option stops it before --help.
        now |= {option for option in then - now
                if option.startswith("--") and new(*command, option, "text" if option == "--format" else "1",
                                                   "--help").returncode == 0}
        assert_keeps(then, now | {"text"})


@pytest.mark.parametrize("command", [
    "--json", "--format ibstat-json", "check --json --expect-ports 9", "check --json --window 50ms",
    "check --format ibstat-json", "count --json", "doctor --json", "versions --json",
    "watch --json --count 1 --interval 50ms", "watch --json --count 1 --interval 50ms --counter *error*",
])
def test_json_keys(old, node, command):
    then, now = (tool(*command.split(), "--sysroot", node.path) for tool in (old, new))
    assert then.returncode == now.returncode
    assert_keeps(shape(documents(then.stdout)), shape(documents(now.stdout)))


@pytest.mark.parametrize("command", ["--json", "check --json", "count --json"])
def test_json_keys_of_a_cluster(old, node, command):
    lines = node.run().stdout.splitlines(keepends=True)
    text = "".join(f"n{n}: {line}" for n in (1, 2) for line in lines)
    then, now = (tool(*command.split(), "--from-ibstat", "-", input=text) for tool in (old, new))
    assert then.returncode == now.returncode
    assert_keeps(shape(documents(then.stdout)), shape(documents(now.stdout)))


@pytest.mark.parametrize("command", ["", "ibstat", "-l", "-s", "-p", "mlx5_0 1", "count", "mlx5_9", "--no-such"])
def test_stable_text(old, node, command):
    then, now = (tool(*command.split(), "--sysroot", node.path) for tool in (old, new))
    assert (then.returncode, then.stdout) == (now.returncode, now.stdout)


@pytest.mark.parametrize("command", ["", "watch --count 1 --interval 50ms"])
def test_csv_columns(old, node, command):
    then, now = (next(csv.reader(tool(*command.split(), "--format", "csv", "--sysroot", node.path).stdout.splitlines()))
                 for tool in (old, new))
    assert len(then) > 5 and now[:len(then)] == then


def test_metrics(old, node, tmp_path):
    def exported(tool, name):
        tool("record", "--count", 2, "--interval", "50ms", "--dir", tmp_path / name, "--textfile",
             tmp_path / f"{name}.prom", "--sysroot", node.path)
        return [(tmp_path / f"{name}.prom").read_text(),
                *(tool(*command, "--format", "prometheus", "--sysroot", node.path).stdout for command in ([], ["check"]))]

    for then, now in zip(exported(old, "old"), exported(new, "new")):
        assert_keeps(metrics(then), metrics(now))


def test_its_baseline_still_judges(old, node, tmp_path):
    (tmp_path / "good.conf").write_text(old("baseline", "--sysroot", node.path).stdout)
    node.first.write("fw_ver", "1")
    node.first.port.write("rate", "200 Gb/sec (2X NDR)")
    then, now = ({(f["code"], f["severity"], f["device"]) for f in documents(tool(
        "check", "--json", "--config", tmp_path / "good.conf", "--sysroot", node.path).stdout)["findings"]}
        for tool in (old, new))
    assert ("firmware_mismatch", "warning", "mlx5_0") in then and ("rate_low", "critical", "mlx5_0") in then
    assert_keeps(then, now)


def test_its_state_file_is_continued(old, node, tmp_path):
    def findings(tool):
        result = tool("check", "--json", "--state-file", tmp_path / "state", "--sysroot", node.path)
        assert result.stderr == ""
        return {(f["code"], f["device"]) for f in documents(result.stdout)["findings"]}

    findings(old)
    node.first.port.write("counters/link_downed", 1)
    assert ("link_flap", "mlx5_0") in findings(old)
    node.first.port.write("counters/symbol_error", 60000)
    assert {("link_flap", "mlx5_0"), ("counter_errors", "mlx5_0")} <= findings(new)


def test_its_history_reads_the_same(old, node, tmp_path):
    old("record", "--count", 3, "--interval", "50ms", "--dir", tmp_path / "history", "--sysroot", node.path)
    then, now = (documents(tool("history", "--json", "--counter", "*", "--dir", tmp_path / "history").stdout)
                 for tool in (old, new))
    assert len(then) == len(now) == 3
    assert_keeps(leaves(then), leaves(now))


def test_one_directory_serves_an_upgrade_and_a_rollback(old, node, tmp_path):
    def read(tool, command):
        result = tool(command, "--json", "--dir", tmp_path / "history")
        assert result.stderr == ""
        return documents(result.stdout)

    def record(tool):
        assert tool("record", "--count", 10, "--interval", "50ms", "--dir", tmp_path / "history", "--sysroot",
                    node.path).stderr == ""

    record(old)
    segment, = (tmp_path / "history").glob("*.zst")
    names_users = b"command=train" in subprocess.check_output(["zstdcat", segment])
    assert [use["pid"] for use in read(new, "versions")[0]["userspace"]] == [1000] * names_users
    record(new)
    assert bool(segment.stat().st_mode & 0o004) != names_users
    record(old)
    assert len(read(old, "history")) == len(read(new, "history")) == 30


@pytest.mark.parametrize("command", ["", "check", "doctor", "versions"])
def test_its_snapshot_replays(old, node, tmp_path, command):
    assert old("snapshot", tmp_path / "snapshot", "--sysroot", node.path).returncode == 0
    then, now = (tool(*command.split(), "--json", "--sysroot", tmp_path / "snapshot") for tool in (old, new))
    assert then.returncode == now.returncode
    assert_keeps(*(leaves({"devices": documents(result.stdout).get("devices", [])}) |
                   {(f["code"], f["severity"], f["device"]) for f in documents(result.stdout).get("findings", [])}
                   for result in (then, now)))

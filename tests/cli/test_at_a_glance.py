# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What a person sees first of a history: in its plot, and on a terminal."""

import os
import pty
import re
import subprocess
from xml.etree import ElementTree

import pytest

from fixture import OUT, TOOL, run
from segments import START, Node

SVG = "{http://www.w3.org/2000/svg}"


def plot(tmp_path, *nodes):
    svg = ElementTree.fromstring(run("history", "--plot=-", *(f"--dir={node.write(tmp_path)}" for node in nodes)).stdout)
    return svg, [element.text or "" for element in svg.iter(SVG + "text")]


def test_stray_errors_hide_no_drop(tmp_path):
    node = Node("n1", seconds=3500, job=(0, 3500))
    for second in range(70, 3300, 70):
        node.rise("mlx5_0", "symbol_error", second, second + 1, 1)
    node.drop("mlx5_1", 3400)
    svg, words = plot(tmp_path, node)
    assert "mlx5_1/1 state_change: Active -> Down/Polling" in words
    assert not any("began to rise" in word for word in words) and any("47 lesser events" in word for word in words)
    assert len({element.get("x") for element in svg.findall(SVG + "rect[@class='event']")}) == 1
    assert len(svg.findall("*[@class='errors']")) >= 47


def test_a_flapping_port_hides_no_other(tmp_path):
    node = Node("n1")
    for second in range(10, 400, 10):
        node.event(second, "mlx5_0", "link_flap", "the link went down 1 time", 1)
    node.event(500, "mlx5_1", "rate_change", "400 -> 200 Gb/s", 1)
    node.lines[500].append(("link", "mlx5_1", 1, 4, 5, 200000, 2))
    svg, words = plot(tmp_path, node)
    assert "mlx5_1/1 rate_change: 400 -> 200 Gb/s" in words
    assert {"link of 400 Gb/s", "link of 400 Gb/s, down to 200"} < set(words)
    assert int(svg.find("*[@class='slow']").get("width")) == pytest.approx(900 / 6, abs=2)


def test_errors_that_grow_are_drawn_ever_darker(tmp_path):
    node = Node("n1", ports=1, seconds=700)
    for part in range(7):
        node.rise("mlx5_0", "symbol_error", part * 100, part * 100 + 100, 4**part)
    bands = plot(tmp_path, node)[0].findall("*[@class='errors']")
    brightness = [sum(bytes.fromhex(band.get("fill")[1:])) for band in bands]
    assert len(bands) >= 5 and brightness == sorted(brightness, reverse=True)


@pytest.mark.parametrize("slow", [[(0, 0), (1, 1), (2, 2)], [(0, 1), (1, 1), (2, 1)]], ids=["apart", "one rail"])
def test_slow_ports_of_several_hosts_are_those_that_are_drawn(tmp_path, slow):
    nodes = [Node(f"n{n}", ports=4) for n in range(4)]
    for node, port in slow:
        nodes[node].mbps[f"mlx5_{port}"] = 200000
        nodes[node].carry(f"mlx5_{port}", 0, 400, 5 * 10**8)
    assert {f"n{node} mlx5_{port}/1" for node, port in slow} < set(plot(tmp_path, *nodes)[1])


def on_terminal(*args, **environment):
    master, slave = pty.openpty()
    with subprocess.Popen([TOOL, *map(str, args)], stdout=slave, stderr=slave,
                          env={**os.environ, "TERM": "xterm", **environment}) as process:
        os.close(slave)
        shown = b""
        with pytest.raises(OSError):
            while part := os.read(master, 65536):
                shown += part
    os.close(master)
    assert process.returncode == 0, shown
    return shown.decode()


@pytest.mark.parametrize("seconds, args, lines, step", [
    (100, [], 200, None), (3000, [], 200, "30 s"), (3000, ["mlx5_1"], 100, "30 s"), (3000, ["--step", 1], 6000, None),
    (3000, ["--counter", "port_*"], 60, "5 min"), (3000, [f"--since=@{START + 2951}"], 100, None),
])
def test_a_terminal_gets_a_step_that_fits(tmp_path, seconds, args, lines, step):
    folder = Node("n1", seconds=seconds).write(tmp_path)
    shown = on_terminal("history", "--dir", folder, *args)
    assert shown.count("mlx5_") == lines
    assert re.findall("A line adds up (.*?)\\.", shown) == [step] * bool(step)
    assert run("history", "--dir", folder).stdout.count("mlx5_") == 2 * seconds, "a pipe gets every sample"


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo", "America/Los_Angeles"])
def test_a_day_bears_its_own_date(tmp_path, zone):
    folder = Node("n1", ports=1, seconds=60, start=START + 21 * 3600 - 60).write(tmp_path)
    assert "\n2026-01-05 UTC " in run("history", "--dir", folder, "--step", "1d", env={**os.environ, "TZ": zone}).stdout


@pytest.mark.native
def test_a_long_read_shows_progress_and_takes_it_back(tmp_path):
    node = Node("n1", seconds=2).write(tmp_path)
    first, = node.iterdir()
    for number in range(2, 400):
        first.with_name(first.name.replace("00000001", f"{number:08}")).write_bytes(first.read_bytes())
    slowly = {"LD_PRELOAD": str(OUT / "test-bin/libslow-reads.so"), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    shown = on_terminal("explain", "--dir", node, f"--since=@{START}", f"--until=@{START + 60}", **slowly)
    assert "of 399\r\033[K" in shown
    assert "Reading" not in re.sub(r"Reading the history: part \d+ of 399\r\033\[K", "", shown)


@pytest.mark.parametrize("second", range(1000, 1003))
def test_a_first_rise_is_a_mean_over_its_column_like_any_other(tmp_path, second):
    """A column has four seconds, so the errors' axis ends at 200 a second."""
    node = Node("n1", seconds=3599)
    node.rise("mlx5_0", "symbol_error", second, second + 1, 750)
    assert [word for word in plot(tmp_path, node)[1] if word.isdigit()][:5] == ["0", "50", "100", "150", "200"]

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""history, on the committed sample of format 1 and on simulated hours."""

import csv
import io
import os
import re
import shutil
import subprocess
import time
from xml.etree import ElementTree

import pytest

from fixture import DOWN, OUT, TOOL, TOP, run, validate
from recording import events, history, json_lines, port, running, total, wait_for
from segments import START, Node

SAMPLE = TOP / "tests/samples/history-1"
MONDAY = 1767571200
SVG = "{http://www.w3.org/2000/svg}"


def text(*args, zone="UTC"):
    result = run("history", "--dir", SAMPLE, *args, env={**os.environ, "TZ": zone})
    assert result.returncode == 0 and result.stderr == ""
    return result.stdout


def table(*args):
    return list(csv.DictReader(io.StringIO(text("--format", "csv", *args))))


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    """00:00 to 00:50 with a failing cable, then 01:30 to 02:10."""
    folder = tmp_path_factory.mktemp("simulated")
    for args in (MONDAY, 3000, "faults"), (MONDAY + 5400, 2400):
        subprocess.run([OUT / "test-bin/simulate-recording", folder, *map(str, args)], check=True)
    return folder


@pytest.fixture
def copy(simulated, tmp_path):
    return shutil.copytree(simulated, tmp_path / "copy")


def test_format_1_opens():
    lines = [validate(line, "sample") for line in json_lines(run("history", "--dir", SAMPLE, "--json"))]
    assert (lines[0]["time"], lines[0]["elapsed_s"]) == ("2026-01-05T09:59:57.953Z", 1.002)
    assert [port(line)["rx_bytes"] for line in lines] == [0, 50 * 10**9, 50 * 10**9, 0, 0, 0, 0]
    assert [port(line)["deltas"]["symbol_error"] for line in lines] == [0, 12, None, 0, 0, 0, 0]
    assert [port(line)["state"] for line in lines] == 3 * ["Active"] + 4 * ["Down"]
    assert all(port(line)["saturated"] == ["VL15_dropped"] for line in lines)
    assert [port(line, "efa_0")["rx_bytes"] for line in lines[:6]] == [0, 4096, 0, 0, None, 4096]
    assert port(lines[5], "efa_0")["elapsed_s"] == 2.001 and not port(lines[6], "efa_0")
    assert [event["code"] for event in events(lines)] == [
        "counter_saturated", "counter_reset", "state_change", "rate_change", "link_flap", "device_removed"]


def test_the_documented_awk_program_agrees():
    page = (TOP / "Documentation/history-format.md").read_text()
    command = re.search(r"```sh\n(zstdcat.*?)```", page, re.S)[1]
    printed = subprocess.check_output(["bash", "-ec", command], cwd=SAMPLE, text=True)
    assert [line.split()[1:] for line in printed.splitlines()] == [["mlx5_0/1", "12"]]


def test_text_is_in_local_time():
    lines = [line.split() for line in text("mlx5_0", zone="XYZ-2").splitlines()]
    assert "2026-01-05 11:59:58 mlx5_0/1 Active 400 401.204 0.000 - - - VL15_dropped=saturated symbol_error+12".split() in lines


def test_by_device_and_by_counter():
    assert {row["device"] for row in table("efa_0")} == {row["device"] for row in table("--exclude", "mlx*")} == {"efa_0"}
    assert [(row["delta"], row["reading"]) for row in table("--counter", "symbol_*")[:4]] == [
        ("0", "500"), ("12", "512"), ("", "3"), ("0", "3")]
    assert port(history(SAMPLE, "--counter", "port_rcv_data")[-1])["readings"] == {"port_rcv_data": 25000001000}
    for args in ("mlx5_0/2",), ("nope",), ("--counter", "nope"):
        result = run("history", "--dir", SAMPLE, *args)
        assert result.returncode == 1 and "these samples have no" in result.stderr


@pytest.mark.parametrize("since, until, count", [
    ("2026-01-05 10:00", "now", 4), ("2026-01-05T11:00:01+01:00", "-10m", 3), ("2026-01-05", "2026-01-05 10:00", 3),
    ("2026-01-05T09:59:58.949Z", "2026-01-05T09:59:58.949Z", 1), ("@0", "2026-01-04", 0),
])
def test_since_and_until(since, until, count):
    assert len(history(SAMPLE, "--since", since, "--until", until, env={**os.environ, "TZ": "UTC"})) == count


def test_events_are_the_timeline(simulated):
    result = run("history", "--dir", simulated, "--events", "mlx5_3", env={**os.environ, "TZ": "UTC"})
    assert [line.split()[1:4] for line in result.stdout.splitlines()[1:]] == [
        ["00:15:00", "mlx5_3/1", "counter_errors"], ["00:20:00", "mlx5_3/1", "state_change"],
        ["00:20:00", "mlx5_3/1", "link_flap"], ["00:22:30", "mlx5_3/1", "state_change"],
        ["00:22:30", "mlx5_3/1", "rate_change"], ["00:50:00", "-", "gap"],
        ["01:30:01", "mlx5_3/1", "rate_change"], ["01:30:01", "mlx5_3/1", "counter_reset"]]
    assert [row["code"] for row in table("--events", "efa_0")] == ["device_removed"]
    assert [len(validate(line, "sample")["events"]) for line in history(SAMPLE, "--events")] == [1, 1, 1, 3, 1]
    assert text("--events", "efa_0", "--until", "2026-01-05 10:00") == "No events.\n"


def test_steps_add_up_and_invent_nothing_in_a_gap(simulated):
    fine, coarse = (history(simulated, "mlx5_3", "--counter", "port_rcv_data", *step) for step in ((), ("--step", "10m")))
    assert total(fine, "port_rcv_data", "mlx5_3") == total(coarse, "port_rcv_data", "mlx5_3") > 0
    assert sum(line["elapsed_s"] for line in coarse) == pytest.approx(5400, abs=0.01)
    assert not any("T00:51" < line["time"][10:] < "T01:30" for line in coarse) and len(coarse) <= 11
    assert events(coarse) == events(fine)
    assert events(fine, "gap")[0]["lasted_s"] == pytest.approx(2400, abs=0.01)
    whole, = history(SAMPLE, "--step", "1d")
    assert port(whole)["deltas"]["VL15_dropped"] is None and port(whole, "efa_0")["rx_bytes"] == 8192


def flip_a_bit(data):
    return data[:-500] + bytes([data[-500] ^ 4]) + data[-499:]


@pytest.mark.parametrize("damage", [flip_a_bit, lambda data: data[:-1000], lambda data: b"", lambda data: b"junk\n"])
def test_a_damaged_segment_is_named_and_skipped(copy, damage):
    middle = sorted(copy.glob("*.zst"))[1]
    middle.write_bytes(damage(middle.read_bytes()))
    result = run("history", "--dir", copy, "--json", "--step", "1h", "mlx5_0")
    assert result.stderr.count("\n") == 1 and f"damaged segment {middle}" in result.stderr
    lines = json_lines(result)
    assert sum(line["elapsed_s"] for line in lines) == pytest.approx(3601, abs=0.01) and len(events(lines, "gap")) == 1
    assert run("history", "--dir", copy, "--until", f"@{MONDAY + 5}").stderr == "", "only the hour asked for is opened"


def test_plain_damage_and_a_later_version(tmp_path):
    plain = shutil.copy(next(SAMPLE.glob("*.tsv")), tmp_path)
    good = open(plain).read()
    for damaged, lines, status, message in [
        (good.replace("span\tefa_0\t-\t2001", "span\tefa_0\t-\t20x1"), 2, 0, "the rest of the damaged segment"),
        (good.replace("history\t1", "history\t2"), 0, 1, "needs a later ibv_health"),
    ]:
        with open(plain, "w") as file:
            file.write(damaged)
        result = run("history", "--dir", tmp_path, "--json")
        assert (result.stdout.count("\n"), result.returncode) == (lines, status) and message in result.stderr


def test_plot(simulated, tmp_path):
    path = tmp_path / "plot.svg"
    assert run("history", "--dir", simulated, "--plot", path).returncode == 0
    svg = ElementTree.parse(path).getroot()
    words = [element.text for element in svg.iter(SVG + "text")]
    assert "mlx5_3/1 link_flap: the link went down 1 time" in words
    assert any(word.startswith("mlx5_3/1 symbol_error: ") for word in words)
    labels = {element.text: element for element in svg.iter(SVG + "text") if re.fullmatch(r"mlx5_./1", element.text)}
    assert len({label.get("y") for label in labels.values()}) == 8, "each port has a strip"
    assert [name for name, label in labels.items() if label.get("fill")] == ["mlx5_3/1"]
    down, = svg.findall("*[@class='down']")
    assert 0 < float(labels["mlx5_3/1"].get("y")) - float(down.get("y")) < float(down.get("height"))
    gap = svg.find("*[@class='gap']")
    left, right = int(gap.get("x")), int(gap.get("x")) + int(gap.get("width"))
    assert (right - left) / 900 == pytest.approx(2400 / 7800, abs=0.01)
    traces = svg.findall("*[@class='trace']")
    assert len(traces) == 8 + 2 + 8 + 2 * 8, "sent, errors, waits, and pause each way"
    pieces = [trace.get("d").count("M") for trace in traces]
    assert (pieces.count(2), pieces.count(1)) == (18, 16), "only the second recording has pause"
    for trace in traces:
        assert not any(left + 1 < int(x) < right - 1 for x in re.findall(r"[MH](\d+)", trace.get("d")))


def test_plot_escapes_names(host, tmp_path):
    host.add_device("a<b>&\x01")
    assert host.run("record", "--dir", tmp_path / "h", "--count", 1, "--interval", "5ms").returncode == 0
    svg = ElementTree.fromstring(run("history", "--dir", tmp_path / "h", "--plot", "-").stdout)
    assert r"a<b>&\x01/1" in [element.text for element in svg.iter(SVG + "text")]


def test_errors(tmp_path):
    for args, status, message in [
        (("--dir", tmp_path / "missing"), 1, "ibv_health record makes it"),
        (("--dir", tmp_path), 1, "there is no history"),
        (("--since", "teatime"), 2, "expected a time"),
        (("--since", "-1m", "--until", "-2m"), 2, "later than --until"),
        (("--step", "0"), 2, "--step"),
        (("--plot", tmp_path / "a.svg", "--json"), 2, "--plot"),
        (("--plot", tmp_path / "a.png"), 2, "only SVG"),
        (("--plot", tmp_path / "a.PDF"), 2, "only SVG"),
        (("--plot", tmp_path / "missing/a.svg"), 1, "cannot write"),
        (("--plot", tmp_path / "a.svg", "--until", "@1"), 1, "no sample of that time"),
    ]:
        result = run("history", "--dir", SAMPLE, *args)
        assert result.returncode == status and message in result.stderr
    with open("/dev/full", "w") as full:
        assert run("history", "--dir", SAMPLE, stdout=full).returncode == 1


def event_lines(folder, *args):
    return [(event["code"], event["time"][11:19], event["message"]) for event in events(history(folder, "--events", *args))]


def test_a_gap_shows_at_either_end_of_the_window(tmp_path):
    folder = Node("n1", seconds=100).write(tmp_path)
    assert [line[:2] for line in event_lines(folder, f"--since=@{START - 60}", f"--until=@{START + 108}")] == [
        ("gap", "02:59:00"), ("gap", "03:01:40")]
    assert event_lines(folder, f"--since=@{START}", f"--until=@{START + 100}") == []


def test_a_recorder_that_died_just_now_is_a_gap(tmp_path):
    folder = Node("n1", seconds=20, start=int(time.time()) - 28).write(tmp_path)
    for since in "-10s", "-5s":
        assert " gap " in run("history", "--dir", folder, "--since", since, "--events").stdout


def test_a_port_that_went_down_in_a_gap_is_a_state_change(host, tmp_path):
    device = host.add_device("mlx5_0")
    for files in {}, DOWN:
        device.port.update(files)
        assert host.run("record", "--dir", tmp_path / "h", "--count", 2, "--interval", "5ms").returncode == 0
    codes = [line[0] for line in event_lines(tmp_path / "h")]
    assert codes[:2] == ["gap", "state_change"]


@pytest.mark.parametrize("since", [0, 100, 290, 299])
def test_a_burst_above_a_trickle_keeps_its_time_and_size(tmp_path, since):
    node = Node("n1")
    node.rise("mlx5_1", "symbol_error", 0, 600, 1)
    node.rise("mlx5_1", "symbol_error", 300, 310, 5000)
    (code, when, message), = event_lines(node.write(tmp_path), f"--since=@{START + since}", f"--until=@{START + 600}")
    assert (code, when) == ("counter_errors", "03:05:01") and "by 50000 in 10 s" in message


def test_a_counter_that_saturates_in_a_step_gives_a_lower_bound(host, tmp_path):
    device = host.add_device("mlx5_0", {"counters/symbol_error": 65000})
    with running(host, "record", "--dir", tmp_path / "h", "--interval", "20ms"):
        for value in 65000, 65100, 65535:
            device.port.write("counters/symbol_error", value)
            wait_for(lambda: f",{value}," in run("history", "--dir", tmp_path / "h", "--format=csv",
                                                 "--counter=symbol_error").stdout)
    rows = list(csv.DictReader(io.StringIO(run("history", "--dir", tmp_path / "h", "--format=csv", "--step=1w").stdout)))
    assert [(row["errors"], row["at_least"], row["host"]) for row in rows] == [("535", "1", "n1")]


@pytest.mark.native  # for libfaketime
@pytest.mark.parametrize("start, zone, now, since, count", [
    (MONDAY - 1260, "UTC", "2026-01-05 00:05", "23:50", 541),
    # 02:15 comes twice, at 00:15 and at 01:15 UTC.
    (1792886400, "CET-1CEST,M3.5.0,M10.5.0/3", "2026-10-25 09:00", "02:15", 301),
])
def test_a_time_of_day_is_the_one_that_was_meant(tmp_path, start, zone, now, since, count):
    folder = Node("n1", seconds=1200, start=start).write(tmp_path)
    lines = subprocess.check_output(["faketime", now, TOOL, "history", "--json", "--dir", folder, "--since", since],
                                    env={**os.environ, "TZ": zone, "ASAN_OPTIONS": "verify_asan_link_order=0"})
    assert lines.count(b"\n") == count


def test_several_directories_are_merged_and_name_their_hosts(tmp_path):
    dirs = [f"--dir={Node(name, ports=1, seconds=2, skew=skew).write(tmp_path)}" for name, skew in (("n2", 0.5), ("n1", 0))]
    order = ["n1", "n2", "n1", "n2"]
    assert [validate(line, "sample")["host"] for line in json_lines(run("history", "--json", *dirs))] == order
    assert [row["host"] for row in csv.DictReader(io.StringIO(run("history", "--format=csv", *dirs).stdout))] == order
    assert re.findall(r"\bn[12]\b", run("history", *dirs).stdout) == order


def test_a_plot_of_several_hosts_draws_the_suspects(tmp_path):
    nodes = [Node(f"n{n}") for n in range(1, 9)]
    nodes[6].drop("mlx5_1", 380)
    svg = ElementTree.fromstring(run("history", "--plot=-", *(f"--dir={node.write(tmp_path)}" for node in nodes)).stdout)
    words = " ".join(element.text or "" for element in svg.iter(SVG + "text"))
    assert "n7 mlx5_1/1" in words and "n5 " not in words

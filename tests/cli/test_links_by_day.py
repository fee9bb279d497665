# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""record: a row for each link and day, which outlives the segments."""

import csv
import shutil
import subprocess
import time

import pytest

from fixture import DOWN, OUT, TOP
from recording import events, history, more_samples, recording, wait_for

MONDAY, DAY = 1767571200, 86400


def rows(folder):
    found = []
    for path in sorted(folder.glob("links/*.tsv")):
        magic, *lines = path.read_text().splitlines()
        assert magic == "ibv_health-links\t1"
        found += csv.DictReader(lines, delimiter="\t")
    return found


def total(folder, column, device="mlx5_0"):
    """A test may run across midnight."""
    return sum(int(row[column].rstrip("+")) for row in rows(folder) if row["device"] == device)


def simulate(folder, start, seconds, *faults):
    result = subprocess.run([OUT / "test-bin/simulate-recording", folder, str(start), str(seconds), *faults],
                            capture_output=True, text=True)
    assert result.returncode == 0
    return result.stderr


def test_a_day_adds_up_across_runs_and_outlives_its_segments(host, folder):
    files = host.add_device("mlx5_0", {"counters/symbol_error": 500}).port
    host.add_device("mlx5_1", {"counters/link_error_recovery": 255})
    host.add_device("mlx5_2").pci.link("physfn", host.path / "sys/devices/pci0000:00/0000:01:00.0")
    host.add_efa()
    for run in 1, 2:
        with recording(host, folder):
            files.update({"counters/symbol_error": 500 + 7 * run, "counters/port_rcv_data": 1000 * run})
            files.update({**DOWN, "counters/link_downed": run})
            more_samples(folder, 4)
            files.update({"rate": f"{100 * run} Gb/sec ({run}X NDR)", "phys_state": "5: LinkUp", "state": "4: ACTIVE"})
            more_samples(folder)
        recorded = sum(round(line["elapsed_s"] * 1000) for line in history(folder))
        if run == 1:
            first = recorded
            for path in folder.glob("ibv_health-*"):
                path.unlink()
    assert [total(folder, column) for column in ("drops", "symbol_error", "rx_bytes", "tx_bytes", "recorded_ms")] == [
        2, 14, 8000, 0, first + recorded]
    assert 0 < total(folder, "down_ms") < total(folder, "recorded_ms") and total(folder, "down_ms", "mlx5_1") == 0
    by_device = {row["device"]: row for row in reversed(rows(folder))}
    assert sorted(by_device) == ["efa_0", "mlx5_0", "mlx5_1"]
    assert by_device["mlx5_0"]["guid"] == "0x0200000000000001"
    assert min(int(row["lowest_mbps"]) for row in rows(folder) if row["device"] == "mlx5_0") <= 100000
    assert (by_device["mlx5_1"]["link_error_recovery"], by_device["efa_0"]["symbol_error"]) == ("0+", "-")
    assert {path.stat().st_mode & 0o777 for path in folder.glob("links/*")} == {0o644}


def test_a_drop_is_saved_without_waiting_for_the_end(host, folder):
    files = host.add_device("mlx5_0").port
    with recording(host, folder):
        files.update(DOWN)
        wait_for(lambda: total(folder, "drops") == 1)


def test_rows_agree_with_the_samples_and_part_at_midnight(folder):
    simulate(folder, MONDAY + 27 * DAY - 600, 1800, "faults")
    assert sorted(path.name for path in folder.glob("links/*")) == ["2026-01.tsv", "2026-02.tsv"]
    before, after = (row for row in rows(folder) if row["device"] == "mlx5_3")
    assert (before["day"], after["day"], before["drops"], after["drops"]) == ("2026-01-31", "2026-02-01", "0", "1")
    assert (before["lowest_mbps"], after["lowest_mbps"]) == ("400000", "200000")
    assert abs(int(before["recorded_ms"]) - 600000) <= 1001 and abs(int(after["down_ms"]) - 90000) <= 2
    step, = (port for line in history(folder, "--step", "520w") for port in line["ports"] if port["device"] == "mlx5_3")
    assert step["deltas"]["symbol_error"] == total(folder, "symbol_error", "mlx5_3") > 0
    assert step["rx_bytes"] == total(folder, "rx_bytes", "mlx5_3")
    assert len(events(history(folder), "link_flap")) == 1


def test_400_days_are_kept_whatever_the_clock_does(folder):
    starts = [MONDAY + 20 * DAY * step for step in range(32)]
    for start in *starts[:-1], 4000000000, DAY, starts[-1]:
        simulate(folder, start, 2)
    days = {row["day"] for row in rows(folder)}
    assert days >= {time.strftime("%F", time.gmtime(start)) for start in starts[-21:]}
    assert len(list(folder.glob("links/*"))) == 16


@pytest.mark.parametrize("change, words, kept", [
    (lambda text: text, "", 2),
    (lambda text: "\ufeff" + text.replace("\n", "\r\n"), "", 2),
    (lambda text: text[:-9], "is damaged", 1),
    (lambda text: "notes", "is damaged", 0),
    (lambda text: text.replace("links\t1", "links\t2"), "a newer ibv_health", None),
], ids=["stored", "edited", "cut", "foreign", "newer"])
def test_the_stored_table_goes_on_and_nothing_in_it_is_lost(folder, change, words, kept):
    path, = shutil.copytree(TOP / "tests/samples/history-1-parts/links", folder / "links").iterdir()
    stored = rows(folder)
    path.write_bytes(content := change(path.read_text()).encode())
    said = simulate(folder, MONDAY + 340 * DAY, 2)
    assert words in said and bool(words) == bool(said)
    if kept is None:
        assert path.read_bytes() == content
        return
    now = [row for row in rows(folder) if row["day"] == stored[0]["day"]]
    assert len(now) == kept and all(row.items() >= old.items() for row, old in zip(now, stored))
    assert not words or path.with_suffix(".tsv.damaged").read_bytes() == content

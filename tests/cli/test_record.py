# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""record: its directory through kills, full disks and clock steps, and its textfile."""

import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from fixture import DOWN, Folder, run
from recording import (
    add_device_at_once, events, history, metrics, more_samples, port, record, recording, running, shows, total, wait_for)

SYMBOL_ERRORS = 'errors_total{device="mlx5_0",port="1",counter="symbol_error"}'


def faked_clock(path):
    """The environment of a program whose wall clock is offset by what the file says."""
    library, = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    return {**os.environ, "LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(path), "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0", "NO_FAKE_STAT": "1",
            "ASAN_OPTIONS": "verify_asan_link_order=0"}


def test_plain_while_open_and_zstd_once_sealed(host, folder):
    files = host.add_device("mlx5_0").port
    with recording(host, folder) as recorder:
        files.write("counters/port_xmit_data", 250)
        wait_for(lambda: any("delta\tmlx5_0\t1\t250\n" in path.read_text() for path in folder.glob("*.tsv")))
    assert not list(folder.glob("*.tsv")) and recorder.err.read_text() == recorder.out.read_text() == ""
    text = subprocess.check_output(["zstdcat", *sorted(folder.glob("*.zst"))], text=True)
    assert text.startswith("ibv_health-history\t1\tn1\t50\n")
    assert text.count("\nsample\t") == len(history(folder))
    assert sum(port(line)["tx_bytes"] or 0 for line in history(folder)) == 1000


def test_count_is_intervals_and_a_restart_is_a_gap(host, folder):
    files = host.add_device("mlx5_0").port
    assert record(host, folder, "--count", 3).returncode == 0
    files.write("counters/symbol_error", 100)
    assert record(host, folder, "--count", 2).returncode == 0
    lines = history(folder)
    assert [[event["code"] for event in line["events"]] for line in lines] == [[], [], [], ["gap"], []]
    assert total(lines, "symbol_error") == 0


def test_kill_9_and_a_torn_tail_lose_one_sample_at_most(host, folder):
    host.add_device("mlx5_0")
    with recording(host, folder) as recorder:
        more_samples(folder)
        seen = history(folder)
        recorder.stop(signal.SIGKILL)
    whole = history(folder)
    assert whole[:len(seen)] == seen
    plain = max(folder.glob("*.tsv"))
    plain.write_bytes(plain.read_bytes()[:-2] + bytes(5000))
    assert history(folder) == whole[:-1]
    assert record(host, folder, "--count", 1).stderr == ""
    assert history(folder)[:-1] == whole[:-1] and not list(folder.glob("*.tsv"))


def test_a_second_recorder_is_refused(host, folder):
    host.add_device("mlx5_0")
    with recording(host, folder):
        second = record(host, folder, "--count", 1)
        more_samples(folder)
    assert second.returncode == 1 and "another recorder" in second.stderr
    assert not events(history(folder))


def test_it_goes_on_after_its_directory_is_removed(host, folder):
    host.add_device("mlx5_0")
    with recording(host, folder) as recorder:
        recorder.process.send_signal(signal.SIGSTOP)
        subprocess.run(["rm", "-r", folder], check=True)
        recorder.process.send_signal(signal.SIGCONT)
        more_samples(folder)
        assert "another recorder" in record(host, folder, "--count", 1).stderr


def test_max_size_removes_only_our_oldest_files(host, folder):
    host.add_devices(4)
    assert record(host, folder, "--count", 1).returncode == 0
    first, = folder.glob("*.zst")
    foreign = [folder / name for name in ("notes.txt", first.name + ".bak", "ibv_health-1-old.tsv.zst")]
    for path in foreign:
        path.write_bytes(bytes(50000))
    link = folder / "ibv_health-00000000-20200101T000000Z.tsv"
    link.symlink_to(foreign[0])
    assert record(host, folder, "--count", 60, "--max-size", "12K").stderr == ""
    ours = set(folder.iterdir()) - {*foreign, link}
    assert 4096 < sum(path.stat().st_size for path in ours) <= 12288
    assert first not in ours and link.is_symlink() and all(path.stat().st_size == 50000 for path in foreign)
    assert not events(history(folder), "gap")


def test_a_full_disk_damages_nothing_and_recording_resumes(host, tmp_path):
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs a mount namespace")
    files = host.add_device("mlx5_0").port
    (disk := tmp_path / "disk").mkdir()
    mount = ["unshare", "-rm", "sh", "-ec", 'mount -t tmpfs -o size=64k none "$0"; exec "$@"', disk]
    with running(host, "record", "--dir", disk, "--interval", "5ms", prefix=mount) as recorder:
        folder = Path(f"/proc/{recorder.process.pid}/root{disk}")
        more_samples(folder)
        with pytest.raises(OSError):
            (folder / "filler").write_bytes(bytes(100000))
        wait_for(lambda: "No space left on device" in recorder.err.read_text())
        before = history(folder)
        files.write("state", DOWN["state"])
        time.sleep(0.5)
        (folder / "filler").unlink()
        wait_for(lambda: events(history(folder), "state_change"))
        result = run("history", "--dir", folder, "--events")
        assert history(folder)[:len(before)] == before
    assert result.stderr == "" and " gap " in result.stdout
    assert re.fullmatch(r".*No space left.*\n.*has resumed; \d+ samples? lost\n", recorder.err.read_text())


def test_a_recorder_that_ends_unable_to_write_fails(host, folder):
    host.add_devices(4)
    result = host.run("record", "--dir", folder, "--interval", "5ms", "--count", 3,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert result.returncode == 1 and result.stderr.count("File too large") == 1
    assert not list(folder.glob("*.tsv*"))


@pytest.mark.native  # for libfaketime
def test_clock_steps_neither_stall_it_nor_bend_rates(host, folder):
    host.add_device("mlx5_0")
    host.write("clock/offset", "+0")
    clock = Folder(host.path / "clock")
    with recording(host, folder, env=faked_clock(clock.path / "offset")):
        for count, offset in enumerate(["-2h", "+5h"], 1):
            clock.write("offset", offset)
            wait_for(lambda: len(events(history(folder), "clock_step")) == count)
            more_samples(folder)
    lines = history(folder)
    assert [event["message"] for event in events(lines, "clock_step")] == [
        "the clock was set back by 2 h", "the clock was set forward by 7 h"]
    assert max(line["elapsed_s"] for line in lines) < 60 and len(list(folder.glob("*.zst"))) >= 3
    assert history(folder, "--until", "-1h") == [line for line in lines if line["time"] < lines[0]["time"]]


def test_textfile_has_totals_that_never_go_backwards(host, folder, tmp_path):
    path = tmp_path / "ibv_health.prom"
    host.write("proc/sys/kernel/osrelease", "6.1.0-test")
    files = host.add_device("mlx5_0", {"counters/symbol_error": 500, "counters/port_rcv_data": 1000}).port
    with recording(host, folder, "--textfile", path, "--exclude", "new*"):
        now = shows(path, SYMBOL_ERRORS, 500)
        assert now["status"] == 0 and now['port_received_bytes_total{device="mlx5_0",port="1"}'] == 4000
        assert abs(now["last_sample_timestamp_seconds"] - time.time()) < 60
        assert any(re.fullmatch(r'version_info{tool=".+",rdma_core="[0-9.]+",kernel="6.1.0-test"}', name) for name in now)
        files.write("counters/symbol_error", 3)
        shows(path, SYMBOL_ERRORS, 503)
        host.write("sys/class/infiniband/mlx5_0", None)
        assert SYMBOL_ERRORS not in shows(path, "status", 3)
        add_device_at_once(host, "mlx5_0", port={"counters/symbol_error": 2})
        shows(path, SYMBOL_ERRORS, 505)
    assert path.stat().st_mode & 0o777 == 0o644 and not list(tmp_path.glob("*.prom.*"))


def test_textfile_follows_the_configuration_and_holds_counter_findings(host, folder, tmp_path):
    path = tmp_path / "ibv_health.prom"
    files = host.add_devices(2)[0].port
    host.write("etc/rdma/ibv_health.conf", "[check]\nexpect_ports = 2\nmin_rate = 400\nmin_mtu = 4096")
    with recording(host, folder, "--textfile", path):
        shows(path, "status", 0)
        files.write("rate", "200 Gb/sec (2X NDR)")
        shows(path, 'finding{code="rate_low",severity="critical",device="mlx5_0",port="1"}', 1)
        files.write("rate", "400 Gb/sec (4X NDR)")
        shows(path, "status", 0)
        files.write("counters/local_link_integrity_errors", 1)
        shows(path, "status", 2)
        more_samples(folder, 10)
    assert metrics(path)['finding{code="counter_errors",severity="critical",device="mlx5_0",port="1"}'] == 1


def test_what_kill_9_left_beside_the_textfile_goes_at_the_next_start(host, folder, tmp_path):
    host.add_device("mlx5_0")
    left = ["a.prom.Zq81xb", "a.prom.k3vvpe", "state.PQRstu"]
    kept = ["a.prom.backup", "a.prom.260105", "a.prom.Zq81xb7", "b.prom.Zq81xb", "state.public"]
    for name in left + kept:
        (tmp_path / name).touch()
    assert record(host, folder, "--count", 1, "--textfile", tmp_path / "a.prom", "--state-file", tmp_path / "state").stderr == ""
    assert [name for name in left + kept if (tmp_path / name).exists()] == kept


def test_bad_paths_and_options(host, folder, tmp_path):
    host.add_device("mlx5_0")
    (tmp_path / "file").touch()
    for args, status, message in [
        (("--dir", tmp_path / "file/history"), 1, "Not a directory"),
        (("--textfile", tmp_path / "missing/a.prom"), 1, "cannot write"),
        (("--textfile", tmp_path), 1, "Is a directory"),
        (("--max-size", "0"), 2, "--max-size"),
        (("--max-size", "lots"), 2, "--max-size"),
    ]:
        result = record(host, folder, *args)
        assert result.returncode == status and message in result.stderr

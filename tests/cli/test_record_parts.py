# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""record: no user can spoil or read what is not theirs, and neither a slow disk nor a full one costs a fault."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from fixture import DOWN, OUT, TOP, run
from holders import Holders, await_use, past, stranger, text_of
from recording import events, history, more_samples, record, recording, running, samples, wait_for
from segments import START, Node
from test_versions import add_table

ALL = [f"uverbs{index}" for index in range(32)]


def codes(folder):
    return [event["code"] for event in events(history(folder, "--events"))]


@pytest.mark.native  # another user cannot read the cache's libraries
def test_who_ran_what_is_for_root_and_the_group(host, folder):
    host.add_device("mlx5_0")
    host.write("sys/class/dmi/id/board_asset_tag", "i-0123456789abcdef0")
    holders = Holders(host)
    with recording(host, folder):
        holders.start(77, job=4242)
        await_use(folder, lambda use: use["job"] == "4242")
    assert (folder / "holders").stat().st_mode & 0o777 == 0o750
    assert {path.stat().st_mode & 0o777 for path in (folder / "holders").iterdir()} == {0o640}
    public = text_of(*folder.glob("ibv_health-*"), *folder.glob("links/*"))
    assert not re.search(r"\btrain|alice|job|holder", public)
    assert "id=boot-1\tinstance=i-0123456789abcdef0" in public
    assert "train, user alice, job 4242" in run("explain", "--dir", folder).stdout
    with stranger(folder) as ask:
        for command in ["history", "--json"], ["explain"], ["explain", "--json"], ["versions"]:
            result = ask(*command)
            text = result.stdout + result.stderr
            assert result.returncode == 0 and "alice" not in text
            assert sum("who ran what is left out" in line for line in text.splitlines()) == 1
        assert ask("history", "--json").stdout.count("\n") == samples(folder)
        assert "Driver of mlx5_0: mlx5_core" in ask("versions").stdout
        refused = ask("versions", "--job", 4242)
        assert refused.returncode == 1 and "only root and the recorder's group" in refused.stderr
    shutil.rmtree(folder / "holders")
    assert "who ran what is not on record" in run("explain", "--dir", folder).stdout


@pytest.mark.native  # another user cannot read the cache's libraries
def test_older_segments_open_whole_and_those_that_name_users_are_closed(host, folder):
    folder.mkdir(parents=True)
    named, = (TOP / "tests/samples/history-1-holds").iterdir()
    for path in (TOP / "tests/samples/history-1").iterdir():
        shutil.copyfile(path, folder / path.name)
    shutil.copyfile(named, folder / named.name.replace("00000001", "00000003"))
    before = history(folder)
    host.add_device("mlx5_0")
    Holders(host).start(78, job=7)
    assert record(host, folder, "--count", 30).stderr == ""
    assert [bool(path.stat().st_mode & 0o004) for path in sorted(folder.glob("*.zst"))] == [True, True, False, True]
    assert history(folder)[:len(before)] == before
    assert [(use["job"], use["libraries"]["libibverbs"]) for use in past(folder)["userspace"]] == [
        ("4242", "44.0"), ("7", "44.0")]
    assert [use["pid"] for use in past(folder, "--job", 4242)["userspace"]] == [77]
    with stranger(folder) as ask:
        result = ask("history", "--events")
        assert result.returncode == 0 and "train" not in result.stdout
        assert result.stderr.count("\n") == 1 and "1 older segment" in result.stderr


@pytest.mark.native  # another user cannot read the cache's libraries
@pytest.mark.parametrize("closed", [1, 2])
def test_a_segment_that_this_user_may_not_read_accuses_no_host(tmp_path, closed):
    for name in "n1", "n2", "n3":
        for part in range(3):
            path, = Node(name, job=(0, 600), start=START + 600 * part).write(tmp_path / f"{name}-{part}").iterdir()
            path.chmod(0o640 if (name, part) == ("n1", closed) else 0o644)
            (tmp_path / name).mkdir(exist_ok=True)
            path.rename(tmp_path / name / path.name)
    with stranger(*(tmp_path / name for name in ("n1", "n2", "n3"))) as ask:
        document = json.loads(ask("explain", "--json").stdout)
    assert document["suspects"] == [] and "1 older segment" in json.dumps(document["limits"])


def test_the_stored_sample_of_all_three_parts():
    sample = TOP / "tests/samples/history-1-parts"
    assert [event["code"] for event in events(history(sample))] == [
        "device_opened", "efa_version", "state_change", "rate_change", "verdict_change", "device_closed"]
    use, = past(sample, "--job", 4242)["userspace"]
    assert (use["processes"], use["patched"], use["provider"]["release"]) == (2, False, "44.0")


@pytest.mark.native  # the search for libraries has a budget of CPU
def test_like_processes_are_one_entry_and_a_drop_among_them_shows(host, folder):
    devices = host.add_devices(32, counters=False)
    holders = Holders(host)
    for pid in range(100, 400):
        holders.start(pid, nodes=ALL, job=1)
    holders.start(400, "/c/libibverbs.so.1.14.50.0", job=1)
    with recording(host, folder):
        await_use(folder, lambda use: use["processes"] == 300)
        devices[5].port.update(DOWN)
        wait_for(lambda: "state_change" in codes(folder))
    assert sorted((use["processes"], use["libraries"]["libibverbs"]) for use in past(folder, "mlx5_0")["userspace"]) == [
        (1, "50.0"), (300, "44.0")]
    assert text_of(*folder.glob("holders/*")).count("\tholder\t") == 33


def test_a_flood_costs_only_its_owner_and_says_so(host, folder):
    host.add_devices(32, counters=False)
    holders, draw = Holders(host), random.Random(1)
    assert record(host, folder, "--count", 1).returncode == 0
    first, = folder.glob("*.zst")
    with recording(host, folder, "--max-size", "256K"):
        for wave in range(5):
            pids = range(1000 + 100 * wave, 1040 + 100 * wave)
            for pid in pids:
                holders.start(pid, f"/{'x' * 900}/libibverbs.so.1.1.{'9' * 200}", uid=1001, nodes=ALL, job=pid,
                              command=draw.randbytes(7).hex())
            holders.start(50 + wave, job=wave + 1)
            await_use(folder, lambda use: use["job"] == str(wave + 1))
            holders.end(*pids)
    document = past(folder)
    flood = [use for use in document["userspace"] if use["user"] == "mallory"]
    assert 2048 <= len(flood) < 2048 + 200 and all(use["libraries"] == {"libibverbs": None} for use in flood)
    assert "the record leaves out some processes of user mallory: there were too many" in document["limits"]
    assert first.exists() and "holders_left_out" in codes(folder)
    assert "mallory" not in text_of(*folder.glob("ibv_health-*"))


def test_who_ran_what_has_a_budget_of_its_own(host, folder):
    host.add_devices(32, counters=False)
    holders = Holders(host)
    for pid in range(100, 103):
        holders.start(pid, nodes=ALL, command=f"c{pid}")
    for _ in range(12):
        assert record(host, folder, "--count", 20, "--max-holders-size", "24K").stderr == ""
    assert len(list(folder.glob("*.zst"))) == 12 and 0 < len(list(folder.glob("holders/*"))) <= 7
    assert "who ran what is not on record for all of that time" in past(folder)["limits"]
    assert record(host, folder, "--max-holders-size", 0).returncode == 2

    with recording(host, folder, "--max-holders-size", "24K"):
        wait_for(lambda: any("until the segment's end" in limit for limit in past(folder)["limits"]))
        holders.end(100, 101, 102)
        more_samples(folder, 10)
    assert text_of(max(folder.glob("holders/*"))).count("#ended") == 0


def test_versions_that_a_user_makes_up_stay_out_of_the_segments(host, folder):
    device, holders = host.add_efa(), Holders(host)
    add_table(device, "disabled")
    with recording(host, folder):
        add_table(device, "disabled", "made.up 1 0 recorded\n")
        holders.tell()
        wait_for(lambda: "efa_version" in codes(folder))
    assert "made.up" not in text_of(*folder.glob("ibv_health-*"))


def test_a_stuck_process_hides_no_other(host, folder):
    host.add_device("mlx5_0")
    holders = Holders(host)
    holders.start(5, uid=1001, command="stuck")
    host.make_stuck("proc/5/maps")
    with recording(host, folder):
        holders.start(77, job=4242)
        assert await_use(folder, lambda use: use["job"])["libraries"] == {"libibverbs": "44.0"}
    assert await_use(folder, lambda use: use["command"] == "stuck")["libraries"] is None
    assert past(folder)["limits"] == ["the recorder could not see the libraries of a process that gave no answer"]


def test_sampling_goes_on_while_a_seal_waits_for_the_disk(host, folder, tmp_path):
    host.add_devices(4)
    (slow := tmp_path / "slow").touch()
    env = {**os.environ, "LD_PRELOAD": str(OUT / "test-bin/libslow-sync.so"), "SLOW_SYNC": str(slow)}
    with recording(host, folder, "--max-size", "16K", env=env):
        wait_for(lambda: slow.stat().st_size)
        more_samples(folder, 20)
        assert not list(folder.glob("*.zst"))
        slow.unlink()
        wait_for(lambda: list(folder.glob("*.zst")))


@contextmanager
def on_a_full_disk(host, tmp_path, size):
    """Yields the recorder and its folder, which outlasts it."""
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs a mount namespace")
    (disk := tmp_path / "disk").mkdir()
    mount = ["unshare", "-rm", "sh", "-ec", f'mount -t tmpfs -o size={size} none "$0"; exec "$@"', disk]
    with running(host, "record", "--dir", disk, "--interval", "5ms", prefix=mount) as recorder:
        inside = Path(f"/proc/{recorder.process.pid}/root{disk}")
        more_samples(inside)
        held = os.open(inside, os.O_RDONLY)
        with pytest.raises(OSError):
            (inside / "filler").write_bytes(bytes(1 << 22))
        wait_for(lambda: "No space left on device" in recorder.err.read_text())
        yield recorder, Path(f"/proc/{os.getpid()}/fd/{held}")
        os.close(held)


def test_a_drop_reaches_a_full_disk_and_outlasts_a_kill(host, tmp_path):
    devices, holders = host.add_devices(32, counters=False), Holders(host)
    with on_a_full_disk(host, tmp_path, "2m") as (recorder, folder):
        for pid in range(100, 164):
            holders.start(pid, nodes=ALL, job=1, command=f"rank{pid}")
        holders.end(*range(100, 164))
        devices[3].port.update(DOWN)
        wait_for(lambda: "state_change" in codes(folder))
        assert "resumed" not in recorder.err.read_text()
        recorder.stop(signal.SIGKILL)
        last = history(folder)[-1]
        assert ("port_down", "mlx5_3") in [(fault["code"], fault["device"]) for fault in last["faults"]]


@pytest.mark.parametrize("boot, suspects", [("boot-1", []), ("boot-2", ["host"])])
def test_the_boot_id_tells_a_restart_from_a_cleared_counter(host, folder, boot, suspects):
    files = host.add_device("mlx5_0", {"counters/port_rcv_data": 5000}).port
    assert record(host, folder, "--count", 3).returncode == 0
    files.write("counters/port_rcv_data", 0)
    host.write("proc/sys/kernel/random/boot_id", boot)
    assert record(host, folder, "--count", 3).returncode == 0
    assert ("reboot" in codes(folder)) == bool(suspects)
    assert [it["cause"] for it in json.loads(run("explain", "--dir", folder, "--json").stdout)["suspects"]] == suspects

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Measures explain against its targets. FIRST_SEED in the environment draws other incidents."""

import json
import os
import random
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fixture import TOOL, TOP, run
from incidents import CAUSES, Incident
from recorder_bench import DAY, MONDAY, simulate
from report import race, report, scale

FIRST_SEED = int(os.environ.get("FIRST_SEED", 10000))
INCIDENTS, QUIET_JOBS = 100, 30


def answers_of(incident):
    return [run("explain", *incident.window, folder, "--json").stdout for folder in incident.dirs]


def try_incident(seed, cause):
    """Each node answers for itself, and the answers are merged. Returns whether that was right, and the answers."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        incident = Incident(folder, seed, cause)
        answers = answers_of(incident)
        mistake = incident.mistake(json.loads(run("explain", "--from=-", "--nodes=n[1-64]", "--json", "--log", incident.log,
                                                  input="".join(answers)).stdout))
    if mistake:
        print(f"  seed {seed}, {cause} ({incident.truth['variant']}): {mistake}", flush=True)
    return not mistake, answers


def bench_accuracy(pool):
    seeds = range(FIRST_SEED, FIRST_SEED + INCIDENTS + QUIET_JOBS)
    causes = [CAUSES[n % len(CAUSES)] for n in range(INCIDENTS)] + ["none"] * QUIET_JOBS
    right, answers = zip(*pool.map(try_incident, seeds, causes))
    named, quiet = sum(right[:INCIDENTS]), sum(right[INCIDENTS:])
    report("Simulated incidents", f"the first suspect is right in {named} of {INCIDENTS}",
           named / INCIDENTS, least=0.95)
    report("Simulated quiet jobs", f"no suspect in {quiet} of {QUIET_JOBS}", quiet / QUIET_JOBS, least=1)
    size = max(len(answer.encode()) for job in answers[INCIDENTS:] for answer in job
               if "signs" not in json.loads(answer)["record"])
    report("The largest answer of a node where nothing happened", f"{size} bytes; allowed 4096",
           size / 4096, most=1)
    return answers[0]


def bench_window(work, week):
    start = MONDAY + 3 * DAY + 1800
    commands = [[TOOL, "explain", "--json", "--dir", folder, f"--since=@{start}", f"--until=@{start + 600}"]
                for folder in (week, simulate(work / "hour", MONDAY + 3 * DAY, 3600))]
    assert json.loads(run(*commands[0][1:]).stdout)["no_data"] == []
    (long, _), (short, _) = race(21, *commands)
    report("Ten minutes out of a week", f"{long:.1f} ms; out of an hour {short:.1f} ms", long / short, most=2)
    before = os.times()
    assert json.loads(run("explain", "--json", "--dir", week, f"--since=@{MONDAY}", f"--until=@{MONDAY + 7 * DAY}").stdout)["nodes"] == 1
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    report("`explain` over a week", f"{seconds:.1f} s of CPU; allowed 2.5", seconds / 2.5, most=1)


def bench_merge(work, answers):
    """One incident's answers, over and over under new labels."""
    for count in 10000, 1000:
        (work / str(count)).write_text("".join(f"node{n}: {answers[n % len(answers)]}" for n in range(count)))
    assert json.loads(run("explain", "--json", "--from", work / "1000").stdout)["nodes"] == 1000
    scale("`explain --from`, 10,000 answers",
          *race(9, *([TOOL, "explain", "--from", work / name] for name in ("10000", "1000"))))


def bench_log(work):
    """A training job's chatter, with NCCL's own, and one failure at its end."""
    keys = re.findall(r'^\t\{ "(.*?)"', (TOP / "ibv_health/explain/log/wordings.c").read_text(), re.M)
    (work / "keys").write_text("\n".join(keys) + "\n")
    draw = random.Random(1)
    piece = "".join(
        f"{n % 512}: [2026-01-05 03:00:{n % 60:02}] iteration {n}/500000 | consumed samples: {draw.getrandbits(32)} | "
        f"elapsed time per iteration (ms): {draw.random() * 1e3:.1f} | lm loss: {draw.random():.6E} | number of nan: 0\n"
        f"n{n % 64}:{n}:{n + 9} [{n % 8}] NCCL INFO Channel {n % 32:02}/0 : {n % 512}[0] -> 8[0] [send] via NET/IB/{n % 8}/GDRDMA\n"
        for n in range(40000)).encode()
    with (work / "log").open("wb") as log:
        while log.tell() < 10**9:
            log.write(piece)
        log.write((TOP / "tests/samples/mpi/allreduce-out100-n1/job.log").read_bytes())
    command = [TOOL, "explain", "--log", work / "log"]
    assert json.loads(run(*command[1:], "--json").stdout)["suspects"][0]["address"] == "10.0.1.1"
    # grep stops at the first match if its output is /dev/null.
    (ours, kib), (grep, _) = race(5, command, ["sh", "-c", f"grep -cFf {work}/keys {work}/log | cat"], LC_ALL="C")
    report("`explain --log`, 1 GB", f"{ours:.0f} ms; `grep -cF` {grep:.0f} ms", ours / grep, most=1.5)
    report("`explain --log`, 1 GB", f"{kib / 1024:.1f} MiB; allowed 64", kib / 1024 / 64, most=1)


def main():
    with tempfile.TemporaryDirectory() as work:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            week = pool.submit(simulate, Path(work) / "week", MONDAY, 7 * DAY)
            answers = bench_accuracy(pool)
        bench_window(Path(work), week.result())
        bench_merge(Path(work), answers)
        bench_log(Path(work))


if __name__ == "__main__":
    main()

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Every command's line, and how to tell from its result which devices it still has.

Each runs beside root/, the host, and files/, which has what a user would name.
"""

import json
import re
import subprocess
from typing import Callable, NamedTuple, Optional

from fixture import OUT

HOST = "--sysroot root"
ONCE = "--interval 100ms --count 1"


def plain(line, cwd):
    """The output of a supporting run, which needs no sanitizer."""
    return subprocess.run([OUT / "bin/ibv_health", *line.split()], cwd=cwd, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, timeout=120, encoding="utf-8").stdout


def in_text(output, cwd):
    return {card.split("'")[1]: card for card in re.split(r"^(?=\S+ '.*'$)", output, flags=re.M) if card}


def in_json(output, cwd):
    return {device["name"]: [device["firmware"], [[port[key] for key in ("state", "rate_mbps", "lid")]
                                                  for port in device.get("ports", [])]]
            for device in json.loads(output)["devices"]}


def in_intervals(output, cwd):
    return {port["device"]: port["rx_bytes"] for line in output.splitlines() for port in json.loads(line)["ports"]}


def in_history(output, cwd):
    return in_intervals(plain("history --dir files/new --json", cwd), cwd)


def in_snapshot(output, cwd):
    return in_json(plain("--json --sysroot files/new", cwd), cwd)


def by_status(result):
    return result.returncode == 0


class Command(NamedTuple):
    line: str
    # Gives something for each device, which a fault elsewhere must leave as it is.
    devices: Optional[Callable] = None
    # Whether the result calls all three ports good, and the files that this takes.
    all_good: Optional[Callable] = None
    vital: tuple = ("state", "phys_state")


COMMANDS = {
    "list": Command(f"--json {HOST}", in_json),
    "ibstat": Command(f"ibstat {HOST}", in_text),
    "check": Command(f"check --json --min-rate 100 --state-file files/state {HOST}", in_json, by_status,
                     ("state", "phys_state", "rate")),
    "check-gpu": Command(f"check --gpu auto --expect-ports all --window 1ms {HOST}", None, by_status,
                         ("state", "phys_state", "rate")),
    "check-saved": Command("check --from-ibstat files/saved.txt --config files/conf"),
    "repaired": Command(f"repaired --state-file files/state {HOST}"),
    "count": Command(f"count --state active --phys-state linkup {HOST}", None, lambda result: result.stdout == "3\n"),
    "baseline": Command(f"baseline {HOST}", None, by_status),
    "watch": Command(f"watch --json {ONCE} {HOST}", in_intervals),
    "record": Command(f"record --dir files/new --textfile files/new.prom {ONCE} {HOST}", in_history),
    "record-again": Command(f"record --dir files/history {ONCE} --sysroot files/nothing"),
    "history": Command("history --dir files/history --json --config files/conf"),
    "explain": Command("explain --dir files/history --json --config files/conf"),
    "explain-merge": Command("explain --from files/answers --nodes n[1-2] --peer 10.0.0.1 --config files/conf"),
    "review": Command(f"review --json --dir files/history --topology files/fabric {HOST}"),
    "review-merge": Command("review --from files/reviews --topology files/fabric --config files/conf"),
    "doctor": Command(f"doctor --json {HOST}", in_json, by_status),
    "versions": Command(f"versions --json {HOST}", in_json),
    "snapshot": Command(f"snapshot files/new --redact {HOST}", in_snapshot),
}


def make_files(cwd):
    """Fills files/ by running the tool on the healthy host."""
    files = cwd / "files"
    (files / "nothing").mkdir(parents=True)
    (files / "conf").write_text("[general]\nversion = 1\n")
    (files / "saved.txt").write_text(plain(HOST, cwd))
    plain(f"check --state-file files/state {HOST}", cwd)
    for _ in range(2):
        plain(f"record --dir files/history {ONCE} {HOST}", cwd)
    (files / "answers").write_text("n1: " + plain("explain --dir files/history --json", cwd))
    (files / "reviews").write_text("n1: " + plain(f"review --json --dir files/history {HOST}", cwd))
    (files / "fabric").write_text("CA 2 1 0x0200000000000001 4x NDR - SW 1 6 0x7001 ( 'n1 mlx5_0' - 'leaf0' )\n"
                                  "SW 1 6 0x7001 4x NDR - CA 2 1 0x0200000000000001 ( 'leaf0' - 'n1 mlx5_0' )\n")

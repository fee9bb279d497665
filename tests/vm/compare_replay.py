# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Replays the snapshots of guests/doctor.sh against what the guest itself printed."""

import json
import sys
from pathlib import Path

from fixture import run, validate


def without_counters(devices):
    """Counters move between two runs, so only their names are compared."""
    for owner in devices + [port for device in devices for port in device["ports"]]:
        owner["counters"] = sorted(owner["counters"])
    return devices


def holders(document):
    keys = "pid", "command", "user", "libraries"
    return [[[process[key] for key in keys] for process in device["processes"]] for device in document["devices"]]


def compare(saved):
    def replay(*args):
        return run(*args, "--sysroot", saved / "root").stdout

    assert replay() == (saved / "listing").read_text()

    live = validate(json.loads((saved / "doctor.json").read_text()), "doctor")
    again = validate(json.loads(replay("doctor", "--json")), "doctor")
    assert again["findings"] == live["findings"], (again["findings"], live["findings"])
    assert without_counters(again["devices"]) == without_counters(live["devices"])
    for first, second in zip(live["steps"], again["steps"], strict=True):
        assert first == second or first["name"] == "open", (first, second)

    live = json.loads((saved / "versions.json").read_text())
    again = json.loads(replay("versions", "--json"))
    assert again["kernel"] == live["kernel"]
    assert [device.get("efa") for device in again["devices"]] == [device.get("efa") for device in live["devices"]]
    if saved.name == "healthy":
        assert any(holders(live)) and holders(again) == holders(live)


cases = sorted(Path(sys.argv[1]).iterdir())
assert [case.name for case in cases] == ["faulty", "healthy"]
for case in cases:
    compare(case)

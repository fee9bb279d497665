# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""fixtures.py OLD_IBSTAT RELEASED_TOOL PORTABLE_TOOL: speed and scale on fixture hosts, in a mount namespace."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from fixture import OUT, TOOL, Host
from report import race, report, scale

OLD, RELEASED, PORTABLE = map(Path, sys.argv[1:])
FLOOR = OUT / "test-bin/read-files"


def make_host(work, ports, pkeys=1):
    host = Host(work / f"{ports}-{pkeys}")
    host.add_devices(ports, port={f"pkeys/{index}": "0x0000" for index in range(1, pkeys)})
    return host


def driver_queries(work, command, **environment):
    """Reads of port and counter files: on an adapter, each is a firmware command."""
    subprocess.run(["strace", "-fy", "-e", "trace=read,pread64", "-o", work / "trace", *command],
                   env={**os.environ, **environment}, stdout=subprocess.DEVNULL, check=True)
    return len(re.findall(r"read(64)?\(\d+<[^>]*/(ports/\d+|hw_counters)/", (work / "trace").read_text()))


def listing(work):
    host = make_host(work, 64, pkeys=128)
    old, libraries = [OLD / "usr/sbin/ibstat"], {"LD_LIBRARY_PATH": str(OLD / "lib")}
    subprocess.run(["mount", "--bind", host.path / "sys", "/sys"], check=True)
    texts = {subprocess.check_output(command, env=libraries) for command in (old, [TOOL], [PORTABLE])}
    assert len(texts) == 1, "the two listings differ"
    (ours, _), (theirs, _), (floor, _), (portable, _) = race(101, [TOOL], old, [FLOOR], [PORTABLE], **libraries)
    name = "List 64 fixture ports"
    report(name, f"the portable file {portable} ms; the floor {floor} ms", portable / floor, most=1.15)
    report(name, f"{ours} ms; the floor {floor} ms", ours / floor, most=1.15)
    report(name, f"{ours} ms; ibstat 44 {theirs} ms", theirs / ours, least=6)
    theirs, ours, count, check = (driver_queries(work, command, **libraries) / 64
                                  for command in (old, [TOOL], [TOOL, "count"], [TOOL, "check", "--no-open"]))
    report("Driver queries for each port", f"listing {ours:g}, `count` {count:g}, `check --no-open` {check:g}; "
           f"ibstat 44 {theirs:g}", theirs / ours)
    subprocess.run(["umount", "/sys"], check=True)


def slow_firmware(work):
    commands = [[TOOL, "check", "--sysroot", make_host(work, ports).path] for ports in (8, 1)]
    (eight, _), (one, _) = race(31, *commands, LD_PRELOAD=str(OUT / "test-bin/libslow-reads.so"))
    assert one > 30, "the reads were not delayed"
    report("`check` with 1 ms added to each read", f"8 devices {eight:.0f} ms; 1 device {one:.0f} ms", eight / one, most=1.5)


def snapshots(hosts):
    """One round. Each needs a new directory, and old ones would fill the memory."""
    script = 'exec "$0" snapshot --sysroot "$1" "$1.snapshot" 2>/dev/null'
    results = race(1, *(["sh", "-c", script, TOOL, host.path] for host in hosts))
    for host in hosts:
        shutil.rmtree(f"{host.path}.snapshot")
    return results


def port_scale(work):
    hosts = [make_host(work, ports) for ports in (640, 64)]
    sample = ["--interval", "1ms", "--count", "5"]
    for words in [[], ["--json"], ["check"], ["check", "--json"], ["check", "--state-file", "{}.state"], ["count"],
                  ["baseline"], ["doctor"], ["versions"], ["watch", "--json", *sample],
                  ["record", "--dir", "{}.history", *sample], ["history", "--json", "--dir", "{}.history"]]:
        commands = [[TOOL, *(word.format(host.path) for word in words), "--sysroot", host.path] for host in hosts]
        name = " ".join(["ibv_health", *(word for word in words[:2] if word != "--dir")])
        scale(f"`{name}`, 640 ports", *race(5, *commands))
    rounds = [snapshots(hosts) for _ in range(5)]
    scale("`ibv_health snapshot`, 640 ports", *(sorted(results)[len(results) // 2] for results in zip(*rounds)))


def cluster_scale(work):
    lines = Host(work / "8-1").run().stdout.splitlines()
    commands = []
    for hosts in 10000, 1000:
        with open(work / f"{hosts}.txt", "w") as text:
            for first in range(0, hosts, 32):  # interleaved, as from pdsh
                text.writelines(f"node{n}: {line}\n" for line in lines for n in range(first, min(first + 32, hosts)))
        commands.append([TOOL, "check", "--gpu", "H100", "--from-ibstat", text.name])
    commands.append(["wc", "-l", commands[0][-1]])
    if RELEASED.exists():
        commands.append([RELEASED, *commands[0][1:]])
    (ms, kib), small, (floor, _), *released = race(7, *commands)
    name = "`check --from-ibstat`, 10,000 hosts"
    for old_ms, old_kib in released:
        report(name, f"{ms:.0f} ms; the first release {old_ms:.0f} ms", old_ms / ms, least=2)
        report(name, f"{kib / 1024:.0f} MiB; the first release {old_kib / 1024:.0f} MiB", kib / old_kib, most=0.5)
    if not released:
        print("Without git history there is no first release to compare with.", file=sys.stderr)
    report(name, f"{ms:.0f} ms; the floor {floor:.0f} ms", ms / floor)
    scale(name, (ms, kib), small)


def main():
    with tempfile.TemporaryDirectory() as folder:
        # Like sysfs, the fixtures are in memory.
        subprocess.run(["mount", "-t", "tmpfs", "fixtures", folder], check=True)
        try:
            for measure in listing, slow_firmware, cluster_scale, port_scale:
                measure(Path(folder))
        finally:
            subprocess.run(["umount", "-l", folder], check=True)


if __name__ == "__main__":
    main()

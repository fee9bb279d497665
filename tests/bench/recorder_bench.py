# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Measures the recorder against its targets, in a mount namespace, and prints a line for each."""

import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fixture import OUT, PMA_COUNTERS, TOOL, TOP, Host
from recorder_cpu import compare_cpu, family, running
from report import report
from roce_host import HW_COUNTERS, make_roce_host

sys.path.append(str(TOP / "tests/cli"))
from holders import Holders, past  # noqa: E402
from recording import events, history  # noqa: E402

MONDAY = 1767571200
DAY = 86400


def make_host(path, ports, hw_counters):
    host = Host(path)
    host.write("sys/module/ib_uverbs/refcnt", 0)
    for device in host.add_devices(ports):
        device.port.update({f"counters/{name}": 123456789012 for name in PMA_COUNTERS
                            if name.endswith(("data", "packets"))})
        device.port.update({f"hw_counters/{name}": 1000 for name in hw_counters})
    return host


def bench_reads(work):
    """What 20 further seconds cost, which leaves out the first and the last reading."""
    host = make_host(work / "reads", 1, [])

    def reads(command, count):
        trace = work / f"{command[0]}-{count}.trace"
        subprocess.run(["strace", "-fy", "-e", "trace=read,pread64", "-o", trace, TOOL, *(word.format(trace) for word in command),
                        "--count", str(count), "--sysroot", host.path], stdout=subprocess.DEVNULL, check=True)
        return len(re.findall(r"read(64)?\(\d+<[^>]*/ports/1/(state|phys_state|rate|counters/\w+)>", trace.read_text()))

    with ThreadPoolExecutor(4) as pool:
        runs = [[pool.submit(reads, command, count) for count in (5, 25)] for command in (["record", "--dir={}.d"], ["watch"])]
    ours, everything = ((long.result() - short.result()) / 20 for short, long in runs)
    report("Reads of a quiet port's state and `counters/` each second", f"{ours:g}; `watch` {everything:g}; allowed 8", ours / 8, most=1)


def bench_cpu(work, exporter, hw_counters):
    """The fixture is on /sys, where node_exporter looks."""
    host = make_host(tempfile.mkdtemp(dir=work), 64, hw_counters)
    subprocess.run(["mount", "--bind", host.path / "sys", "/sys"], check=True)
    try:
        compare_cpu(f"64 ports of {len(PMA_COUNTERS) + len(hw_counters)} counters", work, exporter)
    finally:
        subprocess.run(["umount", "-l", "/sys"], check=True)


def resident_mib(pids):
    """Gives the sum, in which the libraries that both processes map count twice, and the part that is no file's."""
    lines = [line.split() for pid in pids for line in Path(f"/proc/{pid}/status").read_text().splitlines()]
    return [sum(int(words[1]) for words in lines if words[0] == key) / 1024 for key in ("VmRSS:", "RssAnon:")]


def bench_memory(work):
    """A small cap makes it seal and remove segments all along."""
    host, _ = make_roce_host(work / "memory")
    readings = []
    with running(TOOL, "record", "--sysroot", host.path, "--dir", work / "memory-history", "--interval", "1ms",
                 "--count", 100000, "--max-size", "1M", "--textfile", work / "memory.prom") as recorder:
        time.sleep(2)
        pids = family(recorder)
        while recorder.poll() is None:
            try:
                readings.append(resident_mib(pids))
            except OSError:
                break
            time.sleep(0.5)
        assert recorder.wait() == 0
    sizes, anonymous = zip(*readings)
    early, late = max(sizes[:len(sizes) // 5]), max(sizes[-len(sizes) // 5:])
    report("Memory at 8 ports, over 100,000 samples", f"{max(anonymous):.2f} MiB anonymous, of {max(sizes):.2f}; allowed 3",
           max(anonymous) / 3, most=1)
    report("Memory in the last fifth of those", f"{late:.2f} MiB; in the first {early:.2f}", late / early, most=1.05)
    series = sum(not line.startswith("#") for line in (work / "memory.prom").read_text().splitlines())
    report("Series in the textfile", f"{series}; allowed 800", series / 800, most=1)


def simulate(folder, start, seconds):
    subprocess.run([OUT / "test-bin/simulate-recording", folder, str(start), str(seconds)], check=True)
    return folder


def query_cpu(folder, start):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (usage.ru_utime + usage.ru_stime) * 1000

    before = spent()
    text = subprocess.check_output([TOOL, "history", "--dir", folder, "--format", "csv",
                                    "--since", f"@{start - 0.5}", "--until", f"@{start + 59.5}"])
    assert text.count(b"\n") == 1 + 60 * 8
    return spent() - before


def bench_history(work, week):
    hour = simulate(work / "hour", MONDAY + 3 * DAY, 3600)
    megabytes = sum(path.stat().st_size for path in week.rglob("*") if path.is_file()) / 7e6
    report("History of a day", f"{megabytes:.1f} MB; allowed 32", megabytes / 32, most=1)
    start = MONDAY + 3 * DAY + 1800
    times = [(query_cpu(week, start), query_cpu(hour, start)) for _ in range(21)]
    long, short = map(statistics.median, zip(*times))
    report("CPU to read a minute out of a week", f"{long:.1f} ms; out of an hour {short:.1f} ms", long / short, most=2)


def bench_year(work):
    """Each day has one sample of that day's length, in which every error counter rises."""
    subprocess.run([OUT / "test-bin/simulate-year", work / "year", str(MONDAY)], check=True)
    files = list((work / "year/links").iterdir())
    assert sum(path.read_text().count("\n") - 2 for path in files) == 365 * 8
    megabytes = sum(path.stat().st_blocks * 512 for path in files) / 1e6
    report("Links by day for a year", f"{megabytes:.2f} MB; allowed 1", megabytes, most=1)


def bench_crowd(work, name, command):
    """The processes appear while it records, and then a link drops."""
    host = make_host(work / name, 32, [])
    holders, folder = Holders(host), work / f"{name}-history"
    with running(TOOL, "record", "--sysroot", host.path, "--dir", folder):
        for pid in range(1000, 3000):
            holders.start(pid, nodes=[f"uverbs{index}" for index in range(32)], command=command(pid))
        time.sleep(20)
        host.write("sys/class/infiniband/mlx5_7/ports/1/state", "1: DOWN")
        time.sleep(3)
    lines = history(folder, "mlx5_7")
    assert past(folder)["userspace"] and events(lines, "state_change")
    late = max(line["elapsed_s"] for line in lines) - 1
    report(f"The latest sample, with 2,000 {name} holders of 32 devices", f"{late * 1000:.0f} ms late; allowed 1000", late, most=1)


def main():
    with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory(dir="/dev/shm") as quick:
        bench_reads(Path(work))
        # Each node_exporter gets the tree that it reads whole: Debian 12's ignores hw_counters/.
        bench_cpu(Path(work), sys.argv[1], [])
        bench_cpu(Path(work), sys.argv[2], HW_COUNTERS)
        # Neither of these two is timed.
        with ThreadPoolExecutor() as pool:
            week = pool.submit(simulate, Path(work) / "week", MONDAY, 7 * DAY)
            bench_memory(Path(quick))
        bench_history(Path(work), week.result())
        bench_year(Path(work))
        bench_crowd(Path(quick), "like", lambda pid: "train")
        bench_crowd(Path(quick), "unlike", lambda pid: f"c{pid}")


if __name__ == "__main__":
    main()

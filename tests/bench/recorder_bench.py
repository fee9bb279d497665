# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Measures the recorder against its targets, and prints a line for each."""

import ctypes
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from fixture import OUT, PMA_COUNTERS, TOOL, Host
from roce_host import HW_COUNTERS, make_roce_host

MONDAY = 1767571200
DAY = 86400
ROUNDS = 5


def make_host(path, ports, hw_counters):
    host = Host(path)
    for device in host.add_devices(ports):
        device.port.update({f"counters/{name}": 123456789012 for name in PMA_COUNTERS
                            if name.endswith(("data", "packets"))})
        device.port.update({f"hw_counters/{name}": 1000 for name in hw_counters})
    return host


@contextmanager
def running(*command, **options):
    with subprocess.Popen([*map(str, command)], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def family(process):
    return [process.pid, *map(int, subprocess.run(["pgrep", "-P", str(process.pid)], text=True,
                                                  stdout=subprocess.PIPE).stdout.split())]


def cpu_ms(pids):
    """User and system time of all threads, from each process's own CPU clock."""
    total = 0
    for pid in pids:
        clock = ctypes.c_int()
        assert ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) == 0
        total += time.clock_gettime(clock.value)
    return total * 1000


def verdict(name, figures, ratio, target, met):
    print(f"{name}: {figures}; ratio {ratio:.2f}; target {target}: {'met' if met else 'MISSED'}", flush=True)


def count_samples(folder):
    return sum(path.read_bytes().count(b"\nsample\t") for path in folder.glob("*.tsv"))


def sample_cpu(host, work, *options):
    """Samples are 100 ms apart, as the scrapes are, so both start with cold caches."""
    with tempfile.TemporaryDirectory(dir=work) as folder, running(
            TOOL, "record", "--sysroot", host.path, "--dir", folder, "--interval", "0.1", *options) as recorder:
        while count_samples(Path(folder)) < 3:
            assert recorder.poll() is None
            time.sleep(0.1)
        pids = family(recorder)
        first, before = count_samples(Path(folder)), cpu_ms(pids)
        time.sleep(3)
        used, samples = cpu_ms(pids) - before, count_samples(Path(folder)) - first
    # The hour has turned, and the plain segment with it.
    return used / samples if samples > 0 else sample_cpu(host, work, *options)


def scrape_cpu(host, exporter):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = "127.0.0.1:%d" % probe.getsockname()[1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with running(exporter, f"--path.sysfs={host.path}/sys", "--collector.disable-defaults", "--collector.infiniband",
                 "--web.disable-exporter-metrics", f"--web.listen-address={address}",
                 stderr=subprocess.DEVNULL) as server:
        def scrape():
            time.sleep(0.1)
            return opener.open(f"http://{address}/metrics").read()

        while True:
            assert server.poll() is None
            try:
                assert scrape().count(b"\nnode_infiniband_port_data_received_bytes_total{") == host.count
                break
            except OSError:
                pass
        before = cpu_ms([server.pid])
        for _ in range(15):
            scrape()
        return (cpu_ms([server.pid]) - before) / 15


def bench_cpu(work, exporter, hw_counters):
    host = make_host(tempfile.mkdtemp(dir=work), 64, hw_counters)
    version = subprocess.check_output([exporter, "--version"], text=True).split()[2]
    rounds = [(sample_cpu(host, work), sample_cpu(host, work, "--textfile", work / "cpu.prom"),
               scrape_cpu(host, exporter)) for _ in range(ROUNDS)]
    ours, with_textfile, theirs = map(statistics.median, zip(*rounds))
    verdict(f"record CPU, 64 ports of {len(PMA_COUNTERS) + len(hw_counters)} counters",
            f"{ours:.2f} ms a sample ({with_textfile:.2f} with --textfile), node_exporter {version} "
            f"{theirs:.1f} ms a scrape", ours / theirs, "at most 0.20", ours <= theirs / 5)


def resident_kib(pids):
    """Pages that the two processes share count twice."""
    return sum(int(line.split()[1]) for pid in pids for line in Path(f"/proc/{pid}/status").read_text().splitlines()
               if line.startswith("VmRSS"))


def bench_memory(work):
    """A small cap makes it seal and remove segments all along."""
    host, _ = make_roce_host(work / "memory")
    sizes = []
    with running(TOOL, "record", "--sysroot", host.path, "--dir", work / "memory-history", "--interval", "1ms",
                 "--count", 100000, "--max-size", "1M", "--textfile", work / "memory.prom") as recorder:
        time.sleep(2)
        pids = family(recorder)
        while recorder.poll() is None:
            try:
                sizes.append(resident_kib(pids) / 1024)
            except OSError:
                break
            time.sleep(0.5)
        assert recorder.wait() == 0
    early, late = max(sizes[:len(sizes) // 5]), max(sizes[-len(sizes) // 5:])
    verdict("record memory, 8 ports, 100,000 samples", f"{max(sizes):.2f} MiB resident at most, {early:.2f} in "
            f"the first fifth and {late:.2f} in the last", late / early, "8 MiB, and flat within 1.05",
            max(sizes) <= 8 and late <= early * 1.05)
    series = sum(not line.startswith("#") for line in (work / "memory.prom").read_text().splitlines())
    verdict("series, 8 ports and all beneath them", f"{series}", series / 800, "at most 800", series <= 800)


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


def bench_history(work):
    week = simulate(work / "week", MONDAY, 7 * DAY)
    hour = simulate(work / "hour", MONDAY + 3 * DAY, 3600)
    megabytes = sum(path.stat().st_size for path in week.iterdir()) / 7e6
    verdict("history size, 8 ports of 50 counters and 27 beneath", f"{megabytes:.1f} MB a day", megabytes / 32,
            "at most 32 MB", megabytes <= 32)
    start = MONDAY + 3 * DAY + 1800
    times = [(query_cpu(week, start), query_cpu(hour, start)) for _ in range(21)]
    long, short = map(statistics.median, zip(*times))
    verdict("history query, one minute", f"{long:.1f} ms of CPU out of a week, {short:.1f} ms out of an hour",
            long / short, "at most 2", long <= 2 * short)


def main():
    with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory(dir="/dev/shm") as quick:
        # Each node_exporter gets the tree that it reads whole: Debian 12's ignores hw_counters/.
        bench_cpu(Path(work), sys.argv[1], [])
        bench_cpu(Path(work), sys.argv[2], HW_COUNTERS)
        bench_history(Path(work))
        bench_memory(Path(quick))


if __name__ == "__main__":
    main()

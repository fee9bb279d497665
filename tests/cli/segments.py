# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Writes histories line by line, as Documentation/history-format.md describes them."""

import time

START = 1767582000  # 2026-01-05 03:00:00 UTC
COUNTERS = ["port_rcv_data", "port_xmit_data", "symbol_error", "port_rcv_errors", "local_ack_timeout_err",
            "link_downed"]


class Node:
    """Ten minutes of a job at 1 Hz. Times are seconds since its start."""

    def __init__(self, name, ports=2, seconds=600, job=(0, 400), skew=0.0, start=START, counters=()):
        self.name, self.seconds, self.start = name, range(1, seconds + 1), start + skew
        self.devices = [f"mlx5_{port}" for port in range(ports)]
        self.counters, self.mbps = [*COUNTERS, *counters], dict.fromkeys(self.devices, 400000)
        self.rises = {(device, counter): {} for device in self.devices for counter in self.counters}
        self.lines = {second: [] for second in self.seconds}
        for device in self.devices:
            self.carry(device, *job, 10**9)

    def ms(self, second):
        return round((self.start + second) * 1000)

    def rise(self, device, counter, first, last, each):
        self.rises[device, counter].update(dict.fromkeys(range(first + 1, last + 1), each))

    def carry(self, device, first, last, words):
        for counter in COUNTERS[:2]:
            self.rise(device, counter, first, last, words)

    def silence(self, device, second):
        self.carry(device, second, self.seconds[-1], 0)

    def event(self, second, device, code, message, port="-"):
        self.lines[second].append(("event", device, port, self.ms(second), 0, code, "", message))

    def drop(self, device, second):
        self.silence(device, second - 1)
        self.rise(device, "link_downed", second - 1, second, 1)
        self.lines[second].append(("link", device, 1, 1, 2, 10000, 4))
        self.event(second, device, "state_change", "Active -> Down/Polling", 1)

    def holds(self, second, device, port, kind, name, *details):
        self.lines[second].append(("#holds", device, port, kind, name, self.ms(second), int(second == 1), *details))

    def runs(self, first, last, job=4242, pid=77):
        self.holds(first, "mlx5_0", "-", "holder", pid, "command=train", f"job={job}", "scheduler=slurm")
        if last:
            self.lines[last].append(("#ended", "mlx5_0", "-", "holder", pid))

    def stop(self, second):
        self.seconds = range(1, second + 1)

    def write(self, folder):
        lines = [("ibv_health-history", 1, self.name, 1000), ("start",)]
        numbers = range(1, len(self.counters) + 1)
        for device in self.devices:
            lines += [("counters", device, 1, *self.counters), ("link", device, 1, 4, 5, self.mbps[device], 4),
                      ("moving", device, 1, *numbers)]
        for second in self.seconds:
            for device in self.devices:
                rises = [self.rises[device, counter].get(second, 0) for counter in self.counters]
                lines.append(("delta", device, 1, *rises))
                if second == 1:
                    lines.append(("reading", device, 1, *(it for pair in zip(numbers, rises) for it in pair)))
            lines += [*self.lines[second], ("sample", self.ms(second), 1000)]
        stamp = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(self.start + 1))
        path = folder / self.name / f"ibv_health-00000001-{stamp}.tsv"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))
        return path.parent

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What the recorder leaves unread of a quiet port, and what makes it read everything."""

import pytest

from fixture import DOWN
from recording import events, history, port, total
from simulation import INTERVAL, Node


class Job:
    """Steady traffic on mlx5_0, and a neighbour."""

    def __init__(self, host):
        self.port, self.words = host.add_devices(2)[0].port, 0
        self.node = Node(host)

    def run(self, samples, words=10**6):
        for _ in range(samples):
            self.words += words
            self.port.write("counters/port_rcv_data", self.words)
            self.node.wait(INTERVAL)

    def lines(self):
        return history(self.node.work / "history")

    def asked(self, device="mlx5_0"):
        """For each sample, whether a counter of errors was read."""
        return [port(line, device)["deltas"].get("port_xmit_discards") is not None for line in self.lines()]


def test_a_quiet_port_has_its_traffic_in_every_sample_and_its_errors_every_ten_seconds(host):
    job = Job(host)
    with job.node.recording():
        job.run(8)
    assert [port(line)["deltas"]["port_rcv_data"] for line in job.lines()[:8]] == [10**6] * 8
    assert job.asked()[:8] == [False, True] * 4
    assert port(job.lines()[1])["spans_s"]["port_xmit_discards"] == 10


@pytest.mark.parametrize("change, words", [
    (DOWN, 10**6), ({"counters/link_downed": 1}, 10**6), ({"hw_counters/local_ack_timeout_err": 1}, 10**6), ({}, 10**4),
], ids=["state", "drop", "transport", "traffic"])
def test_a_sign_of_trouble_has_the_whole_port_read_at_once_and_for_a_minute(host, change, words):
    job = Job(host)
    job.port.write("hw_counters/local_ack_timeout_err", 0)
    with job.node.recording():
        job.run(4)
        job.port.update({**change, "counters/symbol_error": 3})
        job.run(18, words)
    assert port(job.lines()[4])["deltas"]["symbol_error"] == 3
    assert all(job.asked()[3:16]) and not all(job.asked()[18:22])
    assert job.asked("mlx5_1")[:22] == [False, True] * 11
    assert len(events(job.lines()[4:5], "link_flap")) == ("counters/link_downed" in change)


def test_an_error_that_the_slow_reading_finds_does_so_too(host):
    job = Job(host)
    with job.node.recording():
        job.port.write("counters/symbol_error", 3)
        job.run(8)
    assert job.asked()[:8] == [False] + [True] * 7


def test_the_last_sample_reads_everything(host):
    job = Job(host)
    with job.node.recording():
        job.run(2)
        job.port.write("counters/symbol_error", 5)
        job.run(1)
        assert total(job.lines(), "symbol_error") == 0
    assert total(job.lines(), "symbol_error") == 5


def test_so_does_the_last_of_a_count(host, tmp_path):
    host.add_device("mlx5_0")
    assert host.run("record", "--dir", tmp_path / "history", "--count", 2).returncode == 0
    assert [port(line)["deltas"].get("symbol_error") for line in history(tmp_path / "history")] == [None, 0]


@pytest.mark.parametrize("driver", ["ice", "unheard_of"])
def test_traffic_that_is_counted_in_two_parts_is_in_every_sample_too(host, driver):
    names = "ip4InOctets", "ip6InOctets", "cnpHandled"
    nic = host.add_device("nic0", {f"hw_counters/{name}": 0 for name in names}, driver=driver).port
    node = Node(host)
    with node.recording():
        for sample in range(1, 5):
            nic.update({"hw_counters/ip4InOctets": 5000 * sample, "hw_counters/ip6InOctets": 2000 * sample})
            node.wait(INTERVAL)
    deltas = [port(line, "nic0")["deltas"] for line in history(node.work / "history")[:4]]
    assert [(one["ipInOctets"], one.get("cnpHandled")) for one in deltas] == [(7000, None), (7000, 0)] * 2

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Every way to a verdict finds the same, on seeded hosts as they change and as time passes.

A longer search: ONE_VERDICT_SEEDS=500 ./build.sh test -R cli/one_verdict
"""

import math
import os
import random
import signal
import time

import pytest

from fixture import DISABLED, DOWN, ETHERNET, Host
from nodes import add_bond, fail_member
from recording import PATIENCE, history, metrics, rename_device, running, textfile_findings, wait_for
from setups import doctor
from simulation import INTERVAL, Node, reply
from verdict import EXIT, check, check_around

SEEDS = range(int(os.environ.get("ONE_VERDICT_SEEDS", 20)))
# They start the tool thousands of times.
pytestmark = pytest.mark.native
STEPS = 6
UP = {"state": "4: ACTIVE", "phys_state": "5: LinkUp", "rate": "400 Gb/sec (4X NDR)"}
CONFIGS = ["", "", "[check]\nexpect_ports = 2\nmin_rate = 400", "[check]\nexpect_ports = all", "[check]\ngpu = A100",
           "[port mlx5_0/1]\nmin_lanes = 4\n[device mlx5_0]\nfirmware = 28.40.1",
           "[severity]\nport_down = critical\ncounter_reset = warning"]
# Each is within its limit over any time, or beyond it over any that a test lasts.
RISES = [("counters/symbol_error", 1), ("counters/symbol_error", 20000), ("counters/port_rcv_errors", 1),
         ("counters/port_rcv_errors", 30000), ("counters/local_link_integrity_errors", 1), ("counters/VL15_dropped", 9),
         ("hw_counters/rx_icrc_encapsulated", 1), ("hw_counters/req_transport_retries_exceeded", 3)]
MAXIMA = {"counters/symbol_error": 65535, "counters/port_rcv_errors": 65535, "counters/local_link_integrity_errors": 15}


class Model:
    """A random host, and random changes to it."""

    def __init__(self, host, seed):
        self.host, self.random, self.devices = host, random.Random(seed), []
        host.write("etc/rdma/ibv_health.conf", self.random.choice(CONFIGS))
        for _ in range(self.random.randint(1, 4)):
            self.add_device()
        if self.random.random() < 0.3:
            smi = host.add_device("plane0", DOWN, uverbs=False)
            smi.pci.write("class", "0x060400")
            (smi.path / "device").unlink()
            smi.link("device", self.devices[0].pci.path)
        self.members = add_bond(host).members if self.random.random() < 0.4 else []
        if self.random.random() < 0.2:
            host.add_pci("0000:5e:00.0", None)

    def add_device(self):
        port = {name: self.random.choice([0, 0, 7]) for name, _ in RISES}
        port |= self.random.choice([{}, {}, {}, DOWN, DISABLED, ETHERNET, {"lid": "0x0"}, {"state": "2: INIT"}])
        device = self.host.add_device(f"new{self.host.count}", port)
        device.name, device.ports = f"mlx5_{device.index}", [device.port]
        if self.random.random() < 0.3:
            device.ports.append(device.add_port(2, port))
        if self.random.random() < 0.2:
            device.pci.write("physfn/vendor", "0x15b3")
        self.host.write(f"sys/class/infiniband_verbs/uverbs{device.index}/ibdev", device.name)
        rename_device(self.host, device.path.name, device.name)
        self.devices.append(device)

    def raise_counter(self, port, name, amount):
        if (text := (port.path / name).read_text().strip()).isdigit():
            port.write(name, min(int(text) + amount, MAXIMA.get(name, 2**64)))

    def change_link(self, port):
        to = self.random.choice([UP, UP, DOWN, DISABLED, {**UP, "rate": "200 Gb/sec (2X NDR)"}, {**UP, "state": "2: INIT"}])
        if "LinkUp" in (port.path / "phys_state").read_text() and "LinkUp" not in to["phys_state"]:
            self.raise_counter(port, "counters/link_downed", 1)
        for name, value in to.items():
            port.write(name, value)

    def change(self):
        kind = self.random.choice(["link"] * 3 + ["rise"] * 4 + ["flap", "reset", "lid", "garbage", "lose", "add", "remove"])
        if self.members and self.random.random() < 0.2:
            return fail_member(self.random.choice(self.members))
        if kind == "add" or not self.devices:
            return self.add_device()
        device = self.random.choice(self.devices)
        port = self.random.choice(device.ports)
        if kind == "link":
            self.change_link(port)
        elif kind == "rise":
            self.raise_counter(port, *self.random.choice(RISES))
        elif kind == "flap":
            self.raise_counter(port, "counters/link_downed", self.random.randint(1, 3))
        elif kind == "reset":
            port.write(self.random.choice(RISES)[0], 0)
        elif kind == "lid":
            port.write("lid", self.random.choice(["0x0", "0x7"]))
        elif kind == "garbage":
            port.write(self.random.choice(["rate", "state"]), "garbage")
        elif kind == "lose":
            for path in sorted((port.path / "counters").iterdir()):
                port.write(f"counters/{path.name}", "N/A (no PMA)")
        else:
            self.host.write(f"sys/class/infiniband/{device.name}", None)
            self.devices.remove(device)


def findings(verdict):
    return sorted((f["code"], f["severity"], f["device"] or "", str(f["port"] or ""), f["counter"] or "")
                  for f in verdict.findings)


def replayed(host, folder):
    assert host.run("snapshot", folder, "--exclude", "new*").returncode == 0
    return Host(folder)


def between_samples(recorder, path, change):
    """Holds the recorder during a change, and waits until it has judged the result."""
    recorder.process.send_signal(signal.SIGSTOP)
    change()
    recorder.process.send_signal(signal.SIGCONT)
    for _ in range(3):
        last = metrics(path).get("last_sample_timestamp_seconds")
        wait_for(lambda: metrics(path).get("last_sample_timestamp_seconds") != last)


def expect_recorded(path, verdict):
    def compare():
        assert textfile_findings(path) == [finding[:4] for finding in findings(verdict)]
        assert metrics(path)["status"] == EXIT[verdict.status]

    deadline = time.monotonic() + PATIENCE / 10
    while True:
        try:
            return compare()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


@pytest.fixture(scope="module")
def codes():
    """Agreement proves little unless the hosts have many kinds of fault."""
    return set()


@pytest.mark.parametrize("seed", SEEDS)
def test_all_agree(host, tmp_path, seed, codes):
    model, textfile, earlier = Model(host, seed), tmp_path / "textfile", set()
    with running(host, "record", "--dir", tmp_path / "history", "--interval", "20ms", "--textfile", textfile,
                 "--exclude", "new*") as recorder:
        wait_for(textfile.exists)
        for step in range(STEPS + 1):
            state = tmp_path / f"state-{step}"
            if step:
                check(host, "--state-file", state)
                window = check_around(host, lambda: between_samples(recorder, textfile, model.change))
                assert findings(window) == findings(check(host, "--state-file", state)), step

            now = check(host, "--state-file", tmp_path / "state")
            earlier.update(findings(now))
            expect_recorded(textfile, now)

            replay = replayed(host, tmp_path / f"snapshot-{step}")
            assert findings(check(replay, "--state-file", tmp_path / "replayed-state")) == findings(now), step

            once, diagnosis = findings(check(host)), doctor(host)
            assert findings(diagnosis) == once, step
            assert doctor(replay).findings == diagnosis.findings, step
    codes.update(finding[0] for finding in earlier)


def test_the_hosts_had_many_kinds_of_fault(codes):
    assert codes >= {"counter_errors", "counter_reset", "link_flap", "port_down", "port_disabled", "port_not_active",
                     "port_missing", "port_unreadable", "rate_low", "source_unreadable", "too_few_ports",
                     "pci_without_device", "bond_degraded"}


class Story(Model):
    """Also what happens beneath a port, with its own account of what must be critical until when."""

    def __init__(self, node, seed):
        self.node, self.must_stand, self.firmware, self.fatal = node, {}, {}, {}
        super().__init__(node.host, seed)

    def add_device(self):
        super().add_device()
        self.set_firmware(self.devices[-1], 0, 0)
        self.devices[-1].pci.write("aer_dev_fatal", "TOTAL_ERR_FATAL 0")

    def set_firmware(self, device, errors, failed):
        self.firmware[device] = errors
        reply(self.host, device.pci.path.name, "devlink",
              {"fw_fatal:errors": errors, "fw_fatal:failed": failed, "fw_fatal:recovers": 1})

    def happen(self):
        judged = [device for device in self.devices if not (device.pci.path / "physfn").exists()]
        kind = self.random.choice(["port"] * 4 + ["hang", "fail", "pcie"] * 2 + ["recover", "mend", "wrap", "repair"])
        if kind == "port" or not judged:
            self.change()
            self.must_stand = {key: end for key, end in self.must_stand.items() if key[0] in self.devices}
            return
        device = self.random.choice(judged)
        if kind == "hang":
            self.node.driver_logs(device, "poll_health:819:(pid 0): device's health compromised - reached miss count")
            self.must_stand[device, "kernel_log"] = math.inf
        elif kind == "recover":
            self.node.driver_logs(device, "health recovery succeeded", 6)
            self.must_stand.pop((device, "kernel_log"), None)
        elif kind == "fail":
            self.set_firmware(device, self.firmware[device] + 1, 1)
            self.must_stand[device, "firmware_errors"] = math.inf
        elif kind == "mend":
            self.set_firmware(device, self.firmware[device], 0)
            self.must_stand.pop((device, "firmware_errors"), None)
        elif kind == "pcie":
            self.fatal[device] = self.fatal.get(device, 0) + 1
            device.pci.write("aer_dev_fatal", f"TOTAL_ERR_FATAL {self.fatal[device]}")
            self.must_stand[device, "pcie_errors"] = self.node.seconds + 600
        elif kind == "wrap":
            self.node.overwrite_log()
        else:
            assert self.node.run("repaired", device.name).returncode == 0
            for code in "kernel_log", "pcie_errors":
                self.must_stand.pop((device, code), None)

    def expect_standing(self, shown):
        for (device, code), end in self.must_stand.items():
            assert self.node.seconds >= end or (code, "critical", device.name, "") in shown, self.node.seconds


@pytest.fixture(scope="module")
def endings():
    return set()


@pytest.mark.parametrize("seed", SEEDS)
def test_all_agree_over_time_and_no_fault_lapses(host, tmp_path, seed, endings):
    node = Node(host)
    story, hook, before = Story(node, seed), host.path / "run/ibv_health-nhc.state", set()

    def compare():
        verdict = node.check("--state-file", hook)
        shown = [finding[:4] for finding in findings(verdict)]
        story.expect_standing(shown)
        assert textfile_findings(node.textfile) == shown, node.seconds
        assert findings(node.check()) == findings(verdict), node.seconds
        assert node.run("check", "--exit-status", "npd", "--state-file", tmp_path / "npd").returncode == \
            {"critical": 1, "unknown": 2}.get(verdict.status, 0)
        status = node.run("check", "--exit-status", "hook", "--state-file", tmp_path / "slurm").returncode
        assert status == EXIT[verdict.status] or (verdict.status == "unknown" and status in (0, 4))
        assert node.seconds < 10 or sorted((f["code"], f["severity"], f["device"] or "", str(f["port"] or ""))
                                           for f in history(tmp_path / "history")[-1].get("faults", [])
                                           ) == [finding for finding in shown if finding[1] != "notice"]
        endings.update(finding[:2] for finding in before - set(shown))
        before.clear()
        before.update(shown)

    with node.recording():
        compare()
        for _ in range(2 * STEPS):
            story.happen()
            # Every source is read within ten seconds.
            node.sample_for(10)
            compare()
            # The recorder reads everything anew after five minutes, and events end after ten.
            quiet = story.random.choice([0, 0, 0, 20, 310, 590, 13 * 3600])
            for _ in range(quiet // INTERVAL if quiet < 400 else 1):
                node.wait(INTERVAL if quiet < 400 else quiet)
                story.expect_standing(textfile_findings(node.textfile))
            if quiet:
                compare()


def test_the_faults_also_ended(endings):
    assert endings >= {(code, "critical") for code in ("kernel_log", "firmware_errors", "pcie_errors", "counter_errors")}
    assert ("link_flap", "warning") in endings

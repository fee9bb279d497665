# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""watch's live table, as tmux shows it, and the state that it leaves a terminal in."""

import os
import pty
import re
import select
import shlex
import signal
import subprocess
import termios

import pytest

from fixture import DOWN, TOOL
from nodes import add_vf
from recording import PATIENCE, wait_for


class Tmux:
    def __init__(self, socket):
        self.socket = socket

    def __call__(self, *args):
        return subprocess.check_output(["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *map(str, args)],
                                       encoding="utf-8", env={**os.environ, "LC_ALL": "C.UTF-8"})

    def shows(self, pattern):
        """Waits for the pattern, and returns the screen."""
        return wait_for(lambda: re.search(pattern, screen := self("capture-pane", "-p"), re.M) and screen)

    def watch(self, host):
        self("send-keys", shlex.join([TOOL, "watch", "--interval", "0.2", "--sysroot", str(host.path)]), "Enter")
        self.shows("q quits")

    def on_alternate_screen(self):
        return self("display-message", "-p", "#{alternate_on}").strip() == "1"


@pytest.fixture
def tmux(tmp_path_factory):
    tmux = Tmux(tmp_path_factory.mktemp("tmux") / "socket")
    tmux("new-session", "-d", "-x", 120, "-y", 24, "HISTFILE= bash --norc")
    yield tmux
    tmux("kill-server")


def test_table_follows_the_host_and_the_window(host, tmux):
    first, second = (device.port for device in host.add_devices(30)[:2])
    tmux.watch(host)
    tmux.shows(r"^PORT +STATE +RATE +RX Gb/s +TX Gb/s +RX pkt/s +TX pkt/s +CONGESTION TREND +ERRORS$")
    tmux.shows("^mlx5_0/1 .*▁")
    first.update({"counters/port_rcv_data": 10**9, "counters/symbol_error": 12})
    second.update(DOWN)
    tmux.shows(r"^mlx5_0/1 +Active +400 .*▁█.* symbol_error\+12$")
    tmux.shows(r"^mlx5_1/1 +Down/Polling")
    tmux.shows(r"mlx5_1/1 state_change: .* -> Down/Polling")

    tmux("resize-window", "-x", 62, "-y", 10)
    screen = tmux.shows(r"^PORT +STATE +RATE +RX Gb/s +TX Gb/s ERRORS\nmlx5_1/1 .*\nmlx5_0/1 .*\n(mlx5.*\n){3}Ports 1-5 of 30")
    assert screen.splitlines()[1].startswith("n1 ")
    tmux("send-keys", "Down", "Down", "PageDown")
    tmux.shows("Ports 8-12 of 30")

    tmux("send-keys", "q")
    tmux.shows(r"^mlx5_28/1 .*\nmlx5_29/1 +Active")
    assert not tmux.on_alternate_screen()


@pytest.mark.parametrize("count", [8, 32])
def test_the_worst_is_on_top_of_a_small_screen(host, tmux, count):
    ports = [device.port for device in host.add_devices(count)]
    ports[-2].write("rate", "200 Gb/sec (2X NDR)")
    tmux("resize-window", "-x", 80, "-y", 24)
    tmux.watch(host)
    slow = f"mlx5_{count - 2}/1"
    tmux.shows(rf"\AWARNING: {slow}: .*\n.*\nPORT +STATE +RATE .* TREND +ERRORS\n{slow} +Active +200 .* port_differs")
    ports[-1].update({**DOWN, "counters/link_downed": 1, "counters/port_rcv_data": 10**9})
    tmux.shows(rf"\ACRITICAL: mlx5_{count - 1}/1: .*\n.*\n.*\nmlx5_{count - 1}/1 +Down/Polling .*\n{slow} .*\nmlx5_0/1 ")


def test_trends_share_one_scale(host, tmux):
    full, half = (device.port for device in host.add_devices(2))
    tmux.watch(host)
    tmux.shows(r"\AOK: 2 good ports")
    full.write("counters/port_rcv_data", 10**9)
    half.write("counters/port_rcv_data", 45 * 10**7)
    tmux.shows(r"^mlx5_0/1 .*█.*\nmlx5_1/1 .*[▃▄▅▆]")


def test_a_fault_that_the_node_remembers_is_in_the_verdict(host, tmux):
    port = host.add_device("mlx5_0").port
    host.write("run/ibv_health/.keep", "")
    for errors in 0, 60000:
        port.write("counters/symbol_error", errors)
        remembered = host.run("check", "--state-file", host.path / "run/ibv_health/hook.state").stdout
    tmux.watch(host)
    assert "symbol_error+" not in tmux.shows(rf"\A{remembered.split(':')[0]}: mlx5_0/1: .*symbol_error")


def test_a_cut_line_is_marked_and_shows_no_part_of_a_number(host, tmux):
    port = host.add_device("mlx5_0").port
    tmux.watch(host)
    port.update({"counters/port_rcv_errors": 69312, "counters/symbol_error": 1})
    for columns, end in [(160, r"rcv_errors\+69312 symbol_error\+1"), (60, r"rcv_errors\+…"),
                         (61, r"rcv_errors\+69312…"), (53, r"rcv_errors\+…"), (46, "rcv_er…")]:
        tmux("resize-window", "-x", columns, "-y", 10)
        tmux.shows(f"^mlx5_0/1 .* port_{end}$")


def test_idle_vfs_are_folded_until_they_move(host, tmux):
    parent = host.add_device("mlx5_0")
    busy, _, _ = (add_vf(host, parent) for _ in range(3))
    tmux.watch(host)
    assert "mlx5_1" not in tmux.shows(r"^mlx5_0/1 .*\n3 idle VFs not shown")
    busy.port.write("counters/port_rcv_data", 10**9)
    tmux.shows(r"^mlx5_1/1 .*█▁▁ *\n2 idle VFs not shown")


def test_ctrl_z_gives_the_terminal_back_until_fg(host, tmux):
    host.add_devices(1)
    tmux.watch(host)
    tmux("send-keys", "C-z")
    tmux.shows("Stopped")
    assert not tmux.on_alternate_screen()
    tmux("send-keys", "fg; echo status $?", "Enter")
    wait_for(tmux.on_alternate_screen)
    tmux.shows("^mlx5_0/1 +Active")
    tmux("send-keys", "q")
    tmux.shows("^status 0")


def read_until(master, output, wanted):
    while wanted not in output:
        assert select.select([master], [], [], PATIENCE)[0]
        output += os.read(master, 65536)
    return output


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_restores_the_terminal(host, how):
    host.add_device("mlx5_0", DOWN)
    master, slave = pty.openpty()
    before = termios.tcgetattr(slave)
    with subprocess.Popen([TOOL, "watch", "--interval", "1h", "--sysroot", host.path], stdin=slave, stdout=slave,
                          env={"TERM": "xterm", "NO_COLOR": "1"}, start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as watch:
        try:
            output = read_until(master, b"", b"Down/Polling")
            assert not termios.tcgetattr(slave)[3] & termios.ECHO
        finally:
            watch.send_signal(how)
        output = read_until(master, output, b"\x1b[?25h\x1b[?1049l")
    assert watch.returncode == 0 and termios.tcgetattr(slave) == before
    assert output.isascii() and not re.search(rb"\x1b\[[0-9;]*m", output)
    os.close(master)
    os.close(slave)

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""How two ends of selftest meet and part, over loopback and with no device.
The frames here are written out, so a change to the protocol shows."""

import csv
import json
import os
import signal
import socket
import struct
import subprocess
import time

import pytest

from fixture import TOOL, validate


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


@pytest.fixture
def start(port):
    started = []

    def start(option, *args, token=None, timeout="60"):
        env = {key: value for key, value in os.environ.items() if key != "IBV_HEALTH_TOKEN"}
        started.append(subprocess.Popen(
            [TOOL, "selftest", "--config", "/dev/null", option, f"127.0.0.1:{port}", "--timeout", timeout, *args],
            env={**env, **({"IBV_HEALTH_TOKEN": token} if token else {})},
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def finish(process):
    output, errors = process.communicate(timeout=90)
    assert errors == ""
    return process.returncode, output


def assert_unknown(process, words):
    status, output = finish(process)
    assert status == 3 and output.startswith("UNKNOWN: ") and words in output
    return output


def run_both(start, caller, listener):
    """What both ends said, which must be the same."""
    ends = start("--peer", *caller), start("--listen", *listener)
    first, second = map(finish, ends)
    assert first == second
    return first


def connect(port):
    deadline = time.monotonic() + 60
    while True:
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=60)
        except ConnectionRefusedError:
            assert time.monotonic() < deadline
            time.sleep(0.01)


def read_to_end(connection):
    try:
        return connection.makefile("rb").read()
    except ConnectionResetError:
        return b""


def greeting(version=2, release=b"0.1", token=b""):
    return struct.pack(">8sI64s128s", b"ibvhlth\n", version, release, token)


def frame(kind, body):
    return struct.pack(">4sBxH", b"ibvh", kind, len(body)) + body


def text(value):
    return bytes([len(value)]) + value


def terms(host=b"other", ports=(b"absent0",), left_ms=60000):
    return frame(0, text(host) + bytes(5) + struct.pack(">QQQI?B", 0, 0, 0, left_ms, True, len(ports))
                 + b"".join(text(name) + b"\0" for name in ports) + b"\0")


@pytest.mark.parametrize("order", [["--listen", "--peer"], ["--peer", "--listen"]])
def test_either_end_starts_first(start, order):
    first = start(order[0], "absent0")
    time.sleep(0.3)
    second = start(order[1], "absent0")
    assert assert_unknown(first, "no such RDMA device") == assert_unknown(second, "no such RDMA device")


def rails_of(start, caller, listener):
    status, output = run_both(start, [*caller, "--format", "csv"], [*listener, "--format", "csv"])
    return status, [(row["caller_device"], row["listener_device"], row["code"])
                    for row in csv.DictReader(output.splitlines())]


def test_ports_pair_in_the_order_given(start):
    assert rails_of(start, ["b", "a"], ["c", "d"]) == (3, [("b", "c", "no_devices"), ("a", "d", "no_devices")])


def test_a_missing_port_shifts_no_other(start):
    assert rails_of(start, ["a", "c"], ["a", "b", "c"]) == (
        2, [("a", "a", "no_devices"), ("c", "c", "no_devices"), ("b", "b", "rail_unpaired")])


def test_a_host_with_no_port(start):
    status, output = run_both(start, ["a"], ["--exclude", "*"])
    assert status == 3 and "has no RDMA port to test" in output


@pytest.mark.parametrize("option, values", [
    ("--transport", ["rc", "ud"]), ("--pkey", ["0x8001", "0x8002"]), ("--sl", ["0", "1"]), ("--tclass", ["0", "4"])])
def test_options_that_contradict(start, option, values):
    status, output = run_both(start, ["a", option, values[0]], ["a", option, values[1]])
    assert status == 3 and f"different values for {option}" in output


@pytest.mark.parametrize("severity, status", [("notice", 3), ("critical", 2)])
def test_the_stricter_configuration_counts(start, tmp_path, severity, status):
    (tmp_path / "conf").write_text(f"[severity]\nno_devices = {severity}\n")
    assert run_both(start, ["a"], ["a", "--config", tmp_path / "conf"])[0] == status


def test_json_has_both_faults_and_no_figure(start):
    ends = start("--peer", "a", "--json"), start("--listen", "b/2", "--json")
    caller, listener = (validate(json.loads(finish(end)[1]), "selftest") for end in ends)
    assert (caller.pop("peer")["listens"], listener.pop("peer")["listens"]) == (True, False) and caller == listener
    rail, = caller["rails"]
    assert [(finding["device"], finding["port"]) for finding in rail["findings"]] == [("a", None), ("b", 2)]
    assert [errors["total"] for errors in rail["errors"]] == [None, None] and rail["differences"] is None
    assert {value for figures in rail["operations"].values() for value in figures.values()} == {None}


@pytest.mark.parametrize("option, words", [("--listen", "no peer came"), ("--peer", "Connection refused")])
def test_nobody_comes(start, option, words):
    began = time.monotonic()
    assert_unknown(start(option, timeout="500ms"), words)
    assert 0.3 < time.monotonic() - began < 4


def test_the_port_is_taken(start, port):
    with socket.create_server(("127.0.0.1", port)):
        assert_unknown(start("--listen"), "Address already in use")


def test_a_connection_without_the_token_learns_nothing(start, port):
    listener = start("--listen", "a", token="secret")
    silent = [connect(port) for _ in range(40)]
    for attempt in [b"GET / HTTP/1.0\r\n\r\n", greeting(), greeting(token=b"secre"), greeting(token=b"secret!"),
                    greeting(token=b"secret\0x"), greeting(version=1)]:
        with connect(port) as connection:
            connection.sendall(attempt)
            assert read_to_end(connection) == b""
    assert_unknown(start("--peer", "a", token="other"), "IBV_HEALTH_TOKEN")
    assert_unknown(start("--peer", "a", token="secret"), "no such RDMA device")
    assert "secret" not in assert_unknown(listener, "no such RDMA device")
    assert {read_to_end(connection) for connection in silent} == {b""}


def test_a_port_scan_does_not_end_the_wait(start, port):
    listener = start("--listen", "a")
    connect(port).close()
    with connect(port):
        assert_unknown(start("--peer", "a"), "no such RDMA device")
        assert_unknown(listener, "no such RDMA device")


@pytest.mark.parametrize("option", ["--listen", "--peer"])
@pytest.mark.parametrize("sent, then, words", [
    (b"SSH-2.0-x\r\n", "stay", "is not ibv_health selftest"),
    (greeting(version=3, release=b"99.0\x1b[2J"), "stay", "of release 99.0\\x1b[2J (protocol 3), expected protocol 2"),
    (greeting(), "leave", "closed the connection"),
    (greeting() + terms()[:20], "stall", "did not answer before the timeout"),
    (greeting() + b"\xff" * 64, "stay", "no valid message"),
    (greeting() + b"ibvh\0\0\xff\xff", "stay", "no valid message"),
    (greeting() + terms(ports=[b"a"] * 65), "stay", "no valid message"),
    (greeting() + frame(3, b"\0\0"), "stay", "out of turn"),
    (greeting() + terms(host=b"n\x1b\n"), "leave", "the peer n\\x1b\\x0a closed the connection"),
    # Its timeout is the shorter, so it is ours too.
    (greeting() + terms(left_ms=300), "stay", "the peer other did not answer before the timeout"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_peer(start, port, option, sent, then, words):
    timeout = "2" if then == "stall" else "60"
    if option == "--listen":
        process = start(option, "absent0", timeout=timeout)
        connection = connect(port)
    else:
        with socket.create_server(("127.0.0.1", port)) as server:
            process = start(option, "absent0", timeout=timeout)
            server.settimeout(60)
            connection = server.accept()[0]
    began = time.monotonic()
    with connection:
        connection.sendall(sent)
        if then == "leave":
            connection.shutdown(socket.SHUT_WR)
        output = assert_unknown(process, words)
    assert "[peer_failed]" in output and "\x1b" not in output and time.monotonic() - began < 20


def test_another_release_of_our_protocol_is_a_notice(start, port):
    process = start("--listen", "a")
    with connect(port) as connection:
        connection.sendall(greeting() + terms(ports=[]))
        assert "NOTICE [peer_release_differs] other runs release 0.1" in assert_unknown(process, "other has no RDMA port")


def test_a_signal_ends_the_wait(start, port):
    process = start("--listen", "a")
    with connect(port):
        process.terminate()
        status, output = finish(process)
    assert status == -signal.SIGTERM and "got a signal" in output

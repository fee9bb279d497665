# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What ibv_health selftest does before it opens a device; vm/ has the rest."""

import json

import pytest

from fixture import run, validate


def selftest(*args, **options):
    return run("selftest", "--config", "/dev/null", *args, **options)


def test_refuses_a_sysroot(host):
    host.add_devices(1)
    result = host.run("selftest", "mlx5_0")
    assert (result.returncode, result.stdout) == (3, "") and "--sysroot" in result.stderr


@pytest.mark.parametrize("args, words", [
    (["a", "b", "c"], "one port or two"),
    (["a/x"], "DEVICE/PORT"),
    (["a", "--exclude", "a*"], "excluded"),
    (["a", "--duration", "1s"], "--timeout of 10 s"),
    (["a", "--min-bandwidth", "fast"], "--min-bandwidth"),
    (["a", "--format", "csv"], "no format"),
    (["--listen", "1", "--peer", "localhost:1"], "at one end"),
    (["--peer", "18520"], "expected HOST:PORT"),
    *[(["--listen", bad], "expected [ADDRESS:]PORT") for bad in ("0", "65536", ":1", "::1:1", "[]:1", "[::1]", "a:", "a")],
    (["--listen", "127.0.0.1:1", *(f"a{i}" for i in range(65))], "at most 64 ports"),
    (["--listen", "127.0.0.1:1", "--duration", "13s"], "needs a --timeout"),
    (["a", "--transport", "srd"], "expected rc or ud"),
    (["a", "--gid-index", "256"], "at most 255"),
    (["a", "--sl", "16"], "at most 15"),
    (["a", "--tclass", "256"], "at most 255"),
    *[(["a", "--pkey", bad], "--pkey") for bad in ("0", "0x8000", "0x10000", "x")],
    *[(["a", "--max-latency", bad], "--max-latency") for bad in ("", "0", "-1", "us", "5m", "5uss", "1e99", "nan")],
])
def test_usage_errors(args, words):
    result = selftest(*args)
    assert (result.returncode, result.stdout) == (3, "") and words in result.stderr


@pytest.mark.parametrize("token", ["", "x" * 129])
def test_a_token_that_cannot_serve(token):
    result = selftest("--listen", "127.0.0.1:1", env={"IBV_HEALTH_TOKEN": token})
    assert (result.returncode, result.stdout) == (3, "") and "1 to 128 bytes" in result.stderr


@pytest.mark.parametrize("latency", ["5", "0.5", "900ns", "5us", "5 us", "2ms", "1s"])
def test_missing_device_is_unknown(latency):
    result = selftest("absent\x1b0", "--max-latency", latency)
    assert result.returncode == 3
    assert result.stdout.startswith("UNKNOWN: absent\\x1b0: there is no such RDMA device\n")


def test_json_has_no_figure_that_was_not_measured():
    document = validate(json.loads(selftest("absent0", "absent1/2", "--json").stdout), "selftest")
    assert (document["status"], document["loopback"], document["passed_steps"]) == ("unknown", False, [])
    assert (document["peer"], document["rails"]) == (None, [])
    assert [(port["device"], port["port"]) for port in document["ports"]] == [("absent0", None), ("absent1", 2)]
    assert {value for figures in document["operations"].values() for value in figures.values()} == {None}

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""--from-ibstat: text as people save it, for one host and for a cluster."""

import itertools
import json
import re

import pytest

from fixture import CAPTURES, DOWN, run, validate
from verdict import Verdict


@pytest.fixture
def clean(host):
    host.add_device("mlx5_0").add_port(2, DOWN)
    host.add_device("mlx5_1", {"rate": "40 Gb/sec (4X FDR10)"}, {"hca_type": None})
    return host.run().stdout


def saved(text, *args):
    result = run(*args, "--from-ibstat", "-", input=text if isinstance(text, bytes) else text.encode())
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    return result


def each_line(pattern):
    return lambda text: "".join(pattern.format(line) for line in text.splitlines())


FORMS = {
    "as it is": lambda text: text,
    "spaces": lambda text: text.replace("\t", "    "),
    "no indent": lambda text: text.replace("\t", ""),
    "crlf": each_line("{}\r\n"), "cr": each_line("{}\r"), "script": each_line("{}\r\r\n"),
    "double spaced": each_line("{}  \n\n"), "quoted": each_line("> > {}\n"), "colour": each_line("\x1b[1;32m{}\x1b[0m\n"),
    "log": each_line("2026-01-05T10:00:01.123Z {}\n"), "clock": each_line("[10:00:01] {}\n"),
    "bom": lambda text: "\ufeff" + text, "no last newline": str.rstrip,
    "utf-16": lambda text: text.encode("utf-16"), "utf-16-be": lambda text: text.encode("utf-16-be"),
    "word": lambda text: re.sub("'(.*)'", "\u2018\\1\u2019", text).replace("\t", "\xa0" * 4),
    "windows-1252": lambda text: re.sub("'(.*)'", "\u2018\\1\u2019", text).replace("\t", "\xa0").encode("cp1252"),
    "word in utf-16": lambda text: re.sub("'(.*)'", "\u2018\\1\u2019", text).replace("\t", "\xa0").encode("utf-16"),
    "web page": lambda text: re.sub("'(.*)'", "\u201c\\1\u201d", text).replace(" ", "\xa0").replace("_", "_\u200b"),
    "prose": lambda text: f"Switch rebooted\nCA  certificate expired\nRouter: down\n{text}",
    "quoted-printable": lambda text: text.replace("\t", "=09").replace(" \n", "=20\n"),
    "prompt": lambda text: f"\x1b]0;root@n1\x07root@n1:~# ibstat\n{text}root@n1:~# \n",
    "ticket": lambda text: f"Subject: link timeout\nState: open\nHi,\n```\n{text}```\nNote: denied\nThanks",
    "twice": lambda text: text + text,
    "one prefix": each_line("node7: {}\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_gives_the_same_as_clean_text(clean, form):
    result = saved(FORMS[form](clean))
    assert (result.stdout, result.stderr) == (clean, "")
    assert Verdict(saved(FORMS[form](clean), "check", "--json")).codes == [("port_down", "warning")]


@pytest.mark.parametrize("form", ["as it is", "cr", "script", "colour", "utf-16", "utf-16-be", "web page"])
def test_a_piece_may_end_anywhere(clean, form, tmp_path):
    """A file is read 64 KiB at a time. Padding moves that boundary through the first lines."""
    text = FORMS[form](clean)
    text = text if isinstance(text, bytes) else text.encode()
    for before in range(48):
        (tmp_path / "saved").write_bytes(b"\n" * (65536 - before) + text)
        result = run("--from-ibstat", tmp_path / "saved")
        assert (result.stdout, result.stderr) == (clean, ""), before


def test_names_keep_their_letters(clean):
    text = "".join(each_line(name + ": {}\n")(clean.replace("mlx5_1", "mlx5_\u00e9")) for name in ("\u00e91", "\u00e81"))
    hosts = json.loads(saved(text, "--json").stdout)["hosts"]
    assert [(host["host"], host["devices"][1]["name"]) for host in hosts] == [
        ("\u00e81", "mlx5_\u00e9"), ("\u00e91", "mlx5_\u00e9")]


def test_single_ports_and_the_short_form(host, clean):
    text = host.run("mlx5_0", 2).stdout + host.run("mlx5_0", 1).stdout
    assert saved(text, "count").stdout == "2\n"
    assert Verdict(saved(host.run("-s").stdout, "check", "--json")).codes == [("port_unreadable", "unknown")] * 2


def test_ibstatus():
    text = "".join(f"""Infiniband device 'mlx4_0' port {num} status:
\tdefault gid:\t fe80:0000:0000:0000:0002:c903:0001:000{num}
\tbase lid:\t 0x1{num}
\tsm lid:\t\t 0x1
\tstate:\t\t 4: ACTIVE
\tphys state:\t 5: LinkUp
\trate:\t\t {rate}
\tlink_layer:\t InfiniBand

""" for num, rate in [(1, "56 Gb/sec (4X FDR)"), (2, "14 Gb/sec (1X FDR)")])
    verdict = Verdict(saved(text, "check", "--json", "--min-lanes", 4))
    ports = verdict.document["devices"][0]["ports"]
    assert [(port["lid"], port["rate_mbps"]) for port in ports] == [(17, 56000), (18, 14000)]
    assert verdict.one("width_low")["port"] == 2


@pytest.mark.parametrize("line", ["ibpanic: [14] main: stat of IB device 'mlx5_8' failed: No such file or directory",
                                  "ibwarn: [14] main: stat of IB device 'mlx5_8' failed"])
def test_error_lines(clean, line):
    verdict = Verdict(saved(f"{clean}{line}\n", "check", "--json", "--expect-ports", 2))
    assert verdict.status == "unknown" and verdict.one("ibstat_error")["message"] == line
    assert len(verdict.document["devices"]) == 2


def test_damaged_text_is_never_ok(host):
    host.add_devices(2)[1].add_port(2)
    lines = host.run().stdout.splitlines(keepends=True)
    vital = [n for n, line in enumerate(lines) if re.match(r"CA '|\tPort \d|\t\t(State|Physical)", line)]
    for lost in vital:
        assert saved("".join(lines[:lost] + lines[lost + 1:]), "check").returncode == 3, lines[lost]
    assert saved("".join(lines[:vital[-3]]), "check").returncode == 3


def test_two_hosts_without_prefixes_are_not_added_up(clean):
    verdict = Verdict(saved(clean + clean.replace("Down", "Active"), "check", "--json"))
    assert "more than once" in verdict.one("ibstat_error")["message"]


@pytest.mark.parametrize("text", ["", "hello\n", "-bash: ibstat: command not found\n", b"\0\1\xff" * 99, "mlx5_0\nmlx5_1\n"])
def test_no_card(text):
    result = saved(text, "check", "--expect-ports", 8)
    assert result.returncode == 3 and "no card found" in result.stdout and "no card found" in result.stderr
    assert saved(text, "count").returncode == 1 and saved(text).returncode == 255


def test_too_large(tmp_path):
    with open(tmp_path / "big", "wb") as big:
        big.truncate(256 * 2**20 + 1)
    result = run("check", "--from-ibstat", tmp_path / "big")
    assert result.returncode == 3 and "256 MiB" in result.stderr


@pytest.fixture
def cluster(host):
    devices = host.add_devices(2)
    good = host.run().stdout
    devices[1].port.update(DOWN)
    texts = {f"node{n}": good for n in range(1, 12)}
    texts.update(node3=host.run().stdout, node10=good.replace("28.39", "28.40"))
    return texts


def test_interleaved_hosts(cluster):
    columns = [[f"{name}: {line}\n" for line in text.splitlines()] for name, text in cluster.items()]
    text = "".join(itertools.chain(*zip(*columns))) + "pdsh@head: node12: ssh exited with exit code 255\n"
    result = saved(text, "check", "--json")
    document = validate(json.loads(result.stdout), "cluster")
    assert result.returncode == 3 and [host["host"] for host in document["hosts"]] == [f"node{n}" for n in range(1, 13)]
    odd = [(group["hosts"], group["status"]) for group in document["groups"] if group["odd"]]
    assert odd == [(["node10"], "ok"), (["node3"], "warning"), (["node12"], "unknown")]

    result = saved(text, "check", "--expect-ports", 2)
    assert result.returncode == 2 and result.stdout.startswith("CRITICAL: 12 hosts: 1 critical, 1 unknown, 10 ok\nnode1: OK: ")
    assert re.findall(r"node\d+", result.stdout.split("Odd ones out:")[1]) == ["node10", "node3", "node12"]
    assert "node3: 1\nnode4: 2\n" in saved(text, "count", "--state", "active").stdout
    assert len(validate(json.loads(saved(text, "--json").stdout), "cluster")["hosts"]) == 12


def test_folded_hosts(cluster):
    rule = "-" * 15
    text = f"{rule}\nnode[1-2] (2)\n{rule}\n{cluster['node1']}{rule}\nnode3\n{rule}\n{cluster['node3']}"
    hosts = json.loads(saved(text, "check", "--json").stdout)["hosts"]
    assert {host["host"]: host["status"] for host in hosts} == {"node1": "ok", "node2": "ok", "node3": "warning"}


@pytest.mark.optional
@pytest.mark.skipif(not CAPTURES.exists(), reason="no captures beside the checkout")
@pytest.mark.parametrize("name, gpu, status, active", [
    ("ibstat.39.0.a100.failed.ibpanic.exit-255.0", "A100", 3, 8), ("ibstat.47.0.a100.all.active.0", "A100", 0, 9),
    ("ibstat.47.0.h100.all.active.0", "H100", 0, 12), ("ibstat.47.0.h100.all.active.2", "H100", 0, 9),
    ("ibstat.47.0.h100.some.down.0", "H100", 0, 9), ("ibstat.47.0.h100.some.down.1", "H100", 2, 10),
    ("ibstat.47.0.h100.some.down.with.polling.1", "H100", 2, 10), ("ibstatus.39.0.a100.all.active.0", "A100", 0, 9),
])
def test_real_output(name, gpu, status, active):
    path = CAPTURES / "gpud/ibstat" / name
    assert run("check", "--gpu", gpu, "--from-ibstat", path).returncode == status
    assert run("count", "--state", "active", "--from-ibstat", path).stdout == f"{active}\n"

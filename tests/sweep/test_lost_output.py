# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Output that does not arrive is an error exit, for every command and format."""

import os
import re
import resource

import pytest

import rich_host
from commands import COMMANDS, HOST, make_files
from fixture import run

# The status for a failure, and each line. watch has no count: the loss must end it.
LINES = [
    *[(255, f"{options} {HOST}") for options in ["", "-l", "-p", "ibstat", "--json", "--format csv",
                                                 "--format prometheus", "--format ibstat-json"]],
    *[(3, f"check {options} {HOST}") for options in ["", "--brief", "--json", "--format prometheus"]],
    *[(3, f"doctor {options} {HOST}") for options in ["", "--json"]],
    (3, "check --from-ibstat files/saved.txt"),
    *[(1, f"{words} {HOST}") for words in ["count", "baseline", "repaired --state-file files/state", "versions", "versions --json", "snapshot files/new"]],
    *[(1, f"watch --interval 100ms --format {form} {HOST}") for form in ["text", "json", "csv"]],
    *[(1, f"history --dir files/history {options}") for options in ["", "--json", "--format csv", "--events", "--plot -"]],
    *[(1, f"explain {options}") for options in ["--dir files/history", "--dir files/history --json", "--from files/answers"]],
    *[(3, f"review {options}") for options in [f"--dir files/history {HOST}", f"--dir files/history --json {HOST}",
                                               "--from files/reviews", "--from files/reviews --format csv"]],
    # selftest takes no --sysroot, and with every device left out it says so.
    *[(3, f"selftest --exclude * --config files/conf {options}") for options in ["", "--json"]],
    (255, "--help"), (255, "--version"), (1, "record --help"), (3, "check --help"),
]


def closed_pipe(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    return {"stdout": writer}


def full_disk(tmp_path):
    return {"stdout": os.open("/dev/full", os.O_WRONLY)}


def size_limit(tmp_path):
    """The first byte arrives, and no more."""
    limit = 1 << 20
    fd = os.open(tmp_path / "output", os.O_WRONLY | os.O_CREAT)
    os.lseek(fd, limit - 1, os.SEEK_SET)
    return {"stdout": fd, "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))}


def no_descriptor(tmp_path):
    return {"stdout": os.open(os.devnull, os.O_WRONLY), "preexec_fn": lambda: os.close(1)}


@pytest.mark.parametrize("loss", [closed_pipe, full_disk, size_limit, no_descriptor])
def test_lost_output(tmp_path, loss):
    rich_host.build(tmp_path / "root")
    make_files(tmp_path)
    wrong = []
    for status, line in LINES:
        options = loss(tmp_path)
        result = run(*line.split(), cwd=tmp_path, **options)
        os.close(options["stdout"])
        # A reader that has seen enough, like head, needs no message.
        if result.returncode != status or (loss is not closed_pipe and "cannot write" not in result.stderr):
            wrong.append(f"{line}: status {result.returncode}, {result.stderr!r}")
    assert not wrong, "\n".join(wrong)


def test_no_command_is_left_out():
    listed = re.search(r"command:\n\n(.*?)^$", run("--help").stdout, re.M | re.S)[1]
    commands = {line.split()[0] for line in listed.splitlines()}
    assert "check" in commands
    assert commands <= {line.split()[0] for _, line in LINES}
    assert commands - {"selftest"} <= set(COMMANDS)

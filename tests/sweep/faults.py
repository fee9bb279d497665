# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Finds the files that a run opens, and spoils them one at a time."""

import contextlib
import os
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path


def write_huge(path):
    with open(path, "wb") as file:
        file.write(b"9" * 65536)
        file.truncate(4 << 30)


# Each makes a file where there is none. A directory fails every read, even root's.
FAULTS = {
    "missing": lambda path: None,
    "empty": Path.touch,
    "garbage": lambda path: path.write_bytes(b"\x1b[2J%s%n\"\xff" + random.Random(path.name).randbytes(200).replace(b"\0", b"")),
    "huge": write_huge,
    "unreadable": Path.mkdir,
    "stuck": os.mkfifo,
}

OPEN = re.compile(r'^openat2?\([^<]*<([^>]*)>, "([^"]*)", (.*)\) += (?:\d+<(.*)>|-1 ENOENT)', re.M)


def remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextlib.contextmanager
def spoilt(path, fault, aside):
    """Puts the fault in the place of whatever is at path, which waits at aside."""
    existed = os.path.lexists(path)
    if existed:
        path.rename(aside)
    made = [path, *(parent for parent in path.parents if not parent.exists())]
    path.parent.mkdir(parents=True, exist_ok=True)
    FAULTS[fault](path)
    try:
        yield
    finally:
        remove(made[-1])
        if existed:
            aside.rename(path)


def trace(argv, cwd):
    """The files, links and directories that the run opens, and the files that it looks for in vain."""
    with tempfile.TemporaryDirectory() as logs:
        subprocess.run(["strace", "-ff", "-qq", "-y", "-o", f"{logs}/log", "-e", "trace=openat,openat2", *argv],
                       cwd=cwd, capture_output=True, env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
        calls = [call for log in Path(logs).iterdir() for call in OPEN.findall(log.read_text())]
    found = {Path(path) for *_, path in calls if path}
    absent = {Path(f"{folder}/{name}").resolve() for folder, name, flags, path in calls
              if not path and not re.search("O_PATH|O_DIRECTORY", flags)}
    return found, absent

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Processes that come and go on a fixture while it is recorded, and a reader without privilege."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from fixture import TOOL, Folder, run, validate
from recording import wait_for
from test_versions import LIBRARY, add_process

STOCK, PATCHED = b"\x7fELF IBVERBS_1.1 EFA_1.0", b"\x7fELF IBVHEALTH_1.0 EFAHOSTINFO_1.0"


class Holders:
    def __init__(self, host):
        self.host, self.changes = host, 0
        self.stage = Folder(host.path.parent / "stage")
        host.write("etc/passwd", "alice:x:1000:1::/:\nmallory:x:1001:1::/:")
        self.tell()

    def tell(self):
        self.changes += 1
        self.host.write("sys/module/ib_uverbs/refcnt", self.changes)

    def start(self, pid, *paths, job=None, uid=1000, content=None, **options):
        """The process appears whole, as in /proc."""
        process = add_process(self.stage, pid, *(paths or [LIBRARY]), **options)
        process.write("status", f"Name:\tx\nUid:\t{uid}\t{uid}\t{uid}\t{uid}")
        if job:
            job = f"job_{job}" if isinstance(job, int) else job
            process.write("cgroup", f"0::/system.slice/slurmstepd.scope/{job}/step_0/user/task_0")
        for path in paths if content else ():
            process.write(f"root{path}", content)
        process.path.rename(self.host.path / f"proc/{pid}")
        self.tell()

    def end(self, *pids):
        for pid in pids:
            shutil.rmtree((self.host.path / f"proc/{pid}").rename(self.stage.path / "ended"))
        self.tell()


def past(folder, *args):
    result = run("versions", "--dir", folder, "--json", *args)
    return validate(json.loads(result.stdout), "versions-past") if result.stdout else {"userspace": [], "limits": []}


def await_use(folder, condition):
    return wait_for(lambda: [use for use in past(folder)["userspace"] if condition(use)])[0]


def text_of(*paths):
    return subprocess.check_output(["zstdcat", "-f", *paths], text=True)


@contextmanager
def stranger(folder, *others):
    """Yields a runner, with each --dir, for someone who is neither the history's owner nor in its group."""
    with tempfile.TemporaryDirectory() as place:
        os.chmod(place, 0o755)
        copies = [Path(shutil.copytree(it, f"{place}/{it.name}")) for it in (folder, *others)]
        dirs = [f"--dir={copy}" for copy in copies]
        tool = shutil.copy(TOOL, place)
        closed = [path for copy in copies for path in copy.iterdir() if not path.stat().st_mode & 0o004]
        ids = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
        for path in [] if ids else closed:
            path.chmod(0)
        yield lambda *args: subprocess.run([tool, *map(str, args), *dirs], capture_output=True, text=True, **ids)

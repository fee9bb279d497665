# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A read that not even SIGKILL ends, as in a stuck driver, made with FUSE."""

import json
import os
import struct
import subprocess
import sys
import threading

import pytest

from fixture import TOOL


def serve_nothing(folder):
    """Mounts a file system that takes each request and never answers it."""
    fuse = os.open("/dev/fuse", os.O_RDWR)
    subprocess.run(["mount", "-i", "-t", "fuse", "-o", f"fd={fuse},rootmode=40000,user_id=0,group_id=0", "stuck", folder],
                   pass_fds=[fuse], check=True)
    unique = struct.unpack_from("Q", os.read(fuse, 1 << 20), 8)[0]
    os.write(fuse, struct.pack("IiQIIIIHHI", 40, 0, unique, 7, 19, 0, 0, 0, 0, 4096))

    def swallow():
        while os.read(fuse, 1 << 20):
            pass

    threading.Thread(target=swallow, daemon=True).start()


def stuck_readers():
    """Threads in disk sleep whose process shares our mount namespace."""
    count = 0
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            for tid in os.listdir(f"/proc/{pid}/task"):
                task = f"/proc/{pid}/task/{tid}"
                if ") D " in open(f"{task}/stat").read() and "(ibv_health" in open(f"{task}/stat").read():
                    count += os.readlink(f"{task}/ns/mnt") == os.readlink("/proc/self/ns/mnt")
        except OSError:
            continue
    return count


def main(root, folder):
    serve_nothing(folder)
    runs = []
    for _ in range(4):
        # This returns only when the pipes have closed.
        result = subprocess.run([TOOL, "check", "--json", "--timeout", "2", "--sysroot", root], capture_output=True, timeout=60)
        runs.append([result.returncode, json.loads(result.stdout), stuck_readers()])
    print(json.dumps(runs), flush=True)
    os._exit(0)


def test_runs_end_and_readers_do_not_pile_up(host):
    if os.geteuid() or not os.path.exists("/dev/fuse") or subprocess.run(["unshare", "-m", "true"]).returncode:
        pytest.skip("needs root, /dev/fuse and a mount namespace")
    port = host.add_devices(3)[1].port
    result = subprocess.run(["unshare", "-m", sys.executable, __file__, host.path, port.path / "gids"],
                            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}, stdout=subprocess.PIPE, check=True)
    runs = json.loads(result.stdout)
    for status, document, readers in runs:
        assert (status, readers) == (3, 1)
        assert [(f["code"], f["device"]) for f in document["findings"]] == [("device_timeout", "mlx5_1")]
    assert "earlier read" in runs[-1][1]["findings"][0]["message"]


if __name__ == "__main__":
    main(*sys.argv[1:])

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Compares the ibstat forms with upstream's own ibstat on generated hosts."""

import os
import random
import shlex
import subprocess

import pytest

from fixture import OUT, TOOL

LANE_RATES = {"SDR": 2.5, "DDR": 5, "QDR": 10, "FDR10": 10, "FDR": 14, "EDR": 25, "HDR": 50, "NDR": 100, "XDR": 200}
NODE_TYPES = ["1: CA"] * 6 + ["2: switch", "3: router", "4: RNIC", "7: unspecified"]
NAMES = ["mlx5_0", "mlx5_1", "mlx5_10", "mlx5_2", "Mlx4_0", "hfi1_0", "ibp26s0", "rxe0", "check", "a b", "x" * 18]
OPTIONS = [
    [], ["-l"], ["-s"], ["-p"], ["-ls"], ["-sp"], ["-p", "-l"], ["--short"], ["--s"], ["--list"], ["--port_list"],
    ["--po"], ["-v"], ["-dv"], ["--debug"], ["--verb"], ["-z", "/none"], ["-z", "--json"], ["--config=/none"],
    ["--conf", "x"],
]
REFUSED = [["-h"], ["--help"], ["-V"], ["--version"], ["-x"], ["--p"], ["--ver"], ["-C", "x"], ["-t", "5"], ["-z"],
           ["--short=1"], ["-e"], ["--jso"], ["-V", "-x"], ["-x", "-V"]]
PKEY = [["-Y", "0"], ["-Y0xffff"], ["--pkey-idx=7"], ["-Y", "65536"], ["-Y", "x"], ["-Y", "-1"], ["-Y", ""], ["--pk", "1z"]]
PORTS = ["0", "1", "2", "3", "9", "10", "0x1", "01", "1x", "x", "", " 1", "4294967297"]

# We follow 65.0 on every base. Only it has -Y, and "--p" is ambiguous only beside that.
if os.environ.get("RDMA_CORE_BASE") == "56.1":
    REFUSED.remove(["--p"])
    PKEY.clear()


def generate(host, rng):
    def groups(count):
        return ":".join(f"{rng.choice([0, rng.getrandbits(16)]):04x}" for _ in range(count))

    names = rng.sample(NAMES, rng.choice([0, 1, 2, 3, 6]))
    host.write("sys/class/placeholder", "")
    for name in names:
        node_type = rng.choice(NODE_TYPES)
        device = host.add_device(name, counters=False, files={
            "node_type": node_type, "node_guid": groups(4), "sys_image_guid": groups(4),
            "fw_ver": rng.choice(["28.39.1002", "", None, "1.2.3 build 4 ", "9" * 19]),
            "hw_rev": rng.choice(["0x0", "a0", None]), "hca_type": rng.choice(["MT4129", "", None, "T" * 39]),
        })
        device.write("ports/1", None)
        for num in [0] if "switch" in node_type else rng.choice([[1], [1], [1, 2], [2], [1, 3], range(1, 10)]):
            speed, lanes = rng.choice(list(LANE_RATES)), rng.choice([1, 2, 4, 8, 12])
            rate = f"{LANE_RATES[speed] * lanes:g} Gb/sec ({lanes}X {speed})"
            device.add_port(num, counters=False, files={
                "state": f"{rng.choice([0, 1, 2, 3, 4, 4, 4, 5])}: STATE", "phys_state": f"{rng.randrange(10)}: Phys",
                "rate": rng.choice([rate] * 8 + ["10 Gb/sec (4X)", "0 GB/sec"]),
                "lid": hex(rng.choice([0, 0xffff, 0xffffffff, rng.getrandbits(16)])), "sm_lid": hex(rng.getrandbits(16)),
                "lid_mask_count": rng.randrange(8), "cap_mask": f"0x{rng.getrandbits(32):08x}",
                "gids/0": rng.choice([groups(8), "fe80:" + "0000:" * 6 + "0000"]),
                "link_layer": rng.choice(["InfiniBand", "Ethernet", "Unknown"]),
            })
    return names


def argument_lists(names, rng):
    lists = [[], ["-l"], ["-s"], ["-p"], ["missing"], ["-l", "missing"], [""], ["-"], rng.choice(REFUSED)]
    for name in names:
        lists += [[name], [name, rng.choice(PORTS)], ["--", name, "-1"], [name, "1", "extra"]]
        lists += [rng.choice(OPTIONS) + [name, rng.choice(PORTS)], [name] + rng.choice(OPTIONS) + ["1"]]
    return lists


def namespace():
    command = ["unshare", "--mount"] + (["--map-root-user"] if os.geteuid() else [])
    if subprocess.run(command + ["mount", "--bind", "/tmp", "/sys/class"], capture_output=True).returncode:
        pytest.skip("no private mount namespace, which ibstat needs to see a fixture")
    return command


def transcript(host, program, lists):
    """Runs program, called as ibstat, with the host's /sys. ibstat obeys no SYSFS_PATH."""
    script = [f"mount --bind {shlex.quote(str(host.path))}/sys /sys || exit"]
    for args in lists:
        script += [f"echo {shlex.quote(f'=== {args}')}",
                   f"(exec -a ibstat {shlex.join([*program, *args])}) 2>/dev/null; echo status $?"]
    result = subprocess.run(namespace() + ["bash", "-s"], input="\n".join(script).encode(), stdout=subprocess.PIPE,
                            check=True, timeout=300)
    assert result.stdout.count(b"status ") >= len(lists)
    return result.stdout.decode()


def compare(host, lists):
    expected = transcript(host, [str(OUT / "bin/ibstat")], lists)
    assert transcript(host, [TOOL], lists) == expected
    return expected


@pytest.mark.parametrize("seed", range(40))
def test_generated_host(host, seed):
    rng = random.Random(seed)
    compare(host, argument_lists(generate(host, rng), rng))


def test_every_option(host):
    host.add_devices(2)
    output = compare(host, OPTIONS + REFUSED + PKEY)
    assert "Rate: 400" in output and "status 2\n" in output


def test_command_word_and_sysroot_give_the_same(host):
    host.add_devices(2)
    host.add_efa()
    expected = transcript(host, [str(OUT / "bin/ibstat")], [[]])
    assert f"=== []\n{host.run('ibstat').stdout}status 0\n" == expected

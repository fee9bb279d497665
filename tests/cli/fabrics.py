"""Listings of a fleet's cables, by the real programs: OpenSM and ibnetdiscover on ibsim, and lldpd."""

import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def in_namespace(script, folder, *programs):
    for program in programs:
        if not shutil.which(program, path="/usr/sbin:/usr/bin:/sbin:/bin"):
            pytest.skip(f"needs {program}")
    # Whatever the script starts ends with its namespace.
    unshare = ["unshare", "--net", "--pid", "--fork", "--kill-child"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("needs root, for a network namespace")
    subprocess.run([*unshare, "bash", HERE / script], cwd=folder, check=True, timeout=40)


def by_rail(fleet, per_leaf=100):
    """{(node, rail): (leaf, its port)}"""
    return {(node, rail): (f"leaf{rail + n // per_leaf * len(node.devices)}", n % per_leaf + 1)
            for n, node in enumerate(fleet) for rail in range(len(node.devices))}


def swap(cables, one, other):
    cables[one], cables[other] = cables[other], cables[one]
    return cables


def discover(folder, cables, describe=lambda node, rail: f"{node.name} mlx5_{rail}"):
    """Gives ibnetdiscover's listing, and the fixture ports their LIDs. ports.txt beside it has --ports."""
    folder.mkdir()
    leaves, cards, spine = defaultdict(list), [], []
    for (node, rail), (leaf, port) in cables.items():
        name = describe(node, rail)
        leaves[leaf].append(f'[{port}] "{name}"[1]\n')
        cards.append(f'caguid={node.guid(rail) - 1:#x}\nCa 1 "{name}"\n[1] "{leaf}"[{port}]\n')
    for n, (leaf, lines) in enumerate(leaves.items(), 1):
        spine.append(f'[{n}] "{leaf}"[36]\n')
        lines[:] = f'switchguid={0x7000 + n:#x}\nSwitch 36 "{leaf}"\n', *lines, f'[36] "spine"[{n}]\n'
    (folder / "net").write_text("\n".join(['Switch 36 "spine"\n' + "".join(spine), *map("".join, leaves.values()), *cards]))
    in_namespace("run-ibsim.sh", folder, "ibsim", "opensm", "ibnetdiscover")
    lids = {int(guid, 16): int(lid) for lid, guid in re.findall(r"^CA +(\d+) +1 (\S+)", (folder / "ports.txt").read_text(), re.M)}
    for node, rail in cables:
        node.devices[rail].port.write("lid", hex(lids[node.guid(rail)]))
    return folder / "fabric.txt"


def listen(folder, cables):
    """For {(host, netdev): (switch, its port)}, gives what pdsh gathers from lldpcli. clush-b.txt beside it has clush -b's."""
    folder.mkdir()
    (folder / "cables").write_text("".join(" ".join(near + far) + "\n" for near, far in cables.items()))
    in_namespace("run-lldpd.sh", folder, "lldpd", "pdsh", "clush")
    return folder / "pdsh.txt"

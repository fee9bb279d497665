# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Whom slurm-selftest blames. Slurm and the tool's results are stand-ins here;
vm/selftest-slurm.slow has the real ones."""

import os
import subprocess

import pytest

from fixture import OUT

SCRIPT = OUT / "ibv_health/contrib/slurm-selftest.sh"

STAND_INS = {
    "scontrol": 'tr , "\\n" <<<"$3"',
    "sinfo": 'for node in ${SLURM_JOB_NODELIST//,/ }; do echo "$node $node.mgmt"; done',
    "srun": r'''
        while [[ $1 == --* ]]; do [[ $1 != --nodelist=* ]] || nodes=${1#*=}; shift; done
        echo "$nodes $IBV_HEALTH_TOKEN" >>"$LOG"
        export PLAN=$(cat)
        for node in ${nodes//,/ }; do
            [[ " $FAULTS " == *" $node:dead "* ]] || SLURMD_NODENAME=$node "$@" <<<"$PLAN"
        done''',
    # FAULTS has NODE:dead, NODE:RAIL:STATUS and NODE-NODE:RAIL:STATUS.
    "ibv_health": r'''
        read -r a b _ < <(grep -w "$SLURMD_NODENAME" <<<"$PLAN")
        [[ $SLURMD_NODENAME == "$a" ]] && meet="--peer $b.mgmt:18520" || meet="--listen 18520"
        [[ $* == "selftest $meet --format csv --sl 3" ]] || exit 3
        echo header
        if [[ " $FAULTS " =~ \ ($a|$b):dead ]]; then
            echo 0,unknown,h,mlx5_0,1,h,mlx5_0,1,,,,selftest_incomplete,it was not tested
            echo ,unknown,h,,,,,,,,,peer_failed,no peer came
            exit 3
        fi
        for rail in 0 1; do
            result=ok,h,mlx5_$rail,1,h,mlx5_$rail,1,,,,,
            [[ ! " $FAULTS" =~ \ ($a|$b|$a-$b):$rail:([a-z]+) ]] || result=${BASH_REMATCH[2]}${result#ok}'"no, no"'
            echo "$rail,$result"
        done''',
}


@pytest.fixture
def ring(tmp_path):
    for name, text in STAND_INS.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{text}\n")
        (tmp_path / name).chmod(0o755)

    def run(count, faults="", **more):
        env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "IBV_HEALTH": "ibv_health", "LOG": tmp_path / "log",
               "SLURM_JOB_NODELIST": ",".join(f"n{i}" for i in range(count)), "FAULTS": faults, **more}
        return subprocess.run([SCRIPT, "--sl", "3"], env=env, text=True, capture_output=True, timeout=120)

    return run


@pytest.mark.parametrize("count, rounds", [
    (2, ["n0,n1"]), (3, ["n0,n1", "n1,n2", "n2,n0"]), (4, ["n0,n1,n2,n3", "n1,n2,n3,n0"]),
    (5, ["n0,n1,n2,n3", "n1,n2,n3,n4", "n4,n0"]),
])
def test_each_node_meets_both_neighbours(ring, tmp_path, count, rounds):
    result = ring(count)
    assert (result.returncode, result.stdout) == (0, f"OK: every rail of {count} nodes passed\n")
    nodes, tokens = zip(*map(str.split, (tmp_path / "log").read_text().splitlines()))
    assert list(nodes) == rounds and len({token for token in tokens if len(token) == 32}) == len(rounds)


@pytest.mark.parametrize("count, faults, status, blamed", [
    (4, "n2:1:critical", 2, {"BAD n2 mlx5_1/1"}),
    (3, "n0:0:warning", 1, {"BAD n0 mlx5_0/1"}),
    (5, "n4:0:critical n3:1:warning", 2, {"BAD n4 mlx5_0/1", "BAD n3 mlx5_1/1"}),
    (6, "n1:0:critical n2:0:critical", 2, {"BAD n1 mlx5_0/1", "BAD n2 mlx5_0/1"}),
    # n2 has only bad partners, which is no evidence against it.
    (6, "n1:0:critical n3:0:critical", 2, {"BAD n1 mlx5_0/1", "BAD n3 mlx5_0/1"}),
    (4, "n1-n2:1:critical", 2, {"PATH n1 mlx5_1/1"}),
    (2, "n1:1:critical", 2, {"EITHER n0 mlx5_1/1"}),
    (4, "n3:dead", 3, {"BAD n3 *"}),
    (2, "n0:dead n1:dead", 3, {"EITHER n0 *"}),
])
def test_blame(ring, count, faults, status, blamed):
    result = ring(count, faults)
    assert (result.returncode, {line.split(",")[0] for line in result.stdout.splitlines()}) == (status, blamed)


def test_a_line_has_the_partner_and_the_finding(ring):
    assert ring(4, "n2:1:critical").stdout == (
        "BAD n2 mlx5_1/1, with n1 mlx5_1/1: critical: no, no\nBAD n2 mlx5_1/1, with n3 mlx5_1/1: critical: no, no\n")


@pytest.mark.parametrize("count, more, words", [
    (0, {}, "inside an allocation"), (1, {}, "needs two nodes"), (4, {"SLURM_STEP_NUM_TASKS": "4"}, "calls srun itself"),
])
def test_refusals(ring, count, more, words):
    result = ring(count, **more)
    assert (result.returncode, result.stdout) == (3, "") and words in result.stderr

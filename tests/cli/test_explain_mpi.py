# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""explain on the histories and logs of real Open MPI jobs over rxe, as tests/vm/guests/mpi-jobs.sh left them."""

import json

import pytest

from fixture import TOP, run
from mpi_runs import explain, mistake

RUNS = TOP / "tests/samples/mpi"


@pytest.mark.parametrize("name", sorted(path.name for path in RUNS.iterdir()))
def test_the_planted_fault_is_first_and_no_other_job_has_a_suspect(name):
    assert mistake(RUNS / name) is None


@pytest.mark.parametrize("name, cause, alone", [
    ("allreduce-cable-n3", "link", False), ("allreduce-out100-n1", "silent_port", True),
    ("allreduce-in100-n2", "silent_port", True), ("allreduce-out2-n1", "lossy_port", False),
    ("allreduce-in2-n3", "lossy_port", False)])
def test_the_cause_and_the_hostlist(name, cause, alone):
    document = json.loads(explain(RUNS / name, "--json"))
    assert [(it["cause"], it["log_alone"]) for it in document["suspects"]] == [(cause, alone)]
    assert document["outcome"] == "network" and name[-2:] not in [it["host"] for it in document["victims"]]
    assert explain(RUNS / name, "--format", "hostlist") == f"{name[-2:]}\n"


def test_a_killed_rank_is_the_first_to_exit():
    assert json.loads(explain(RUNS / "allreduce-kill-n1", "--json"))["first_to_exit"] == "n1"
    assert explain(RUNS / "allreduce-kill-n1", "--format", "hostlist") == ""


def test_without_its_log_a_black_hole_asks_for_it():
    result = run("explain", "--json", *(f"--dir={node}" for node in RUNS.glob("allreduce-out100-n1/n?")))
    document = json.loads(result.stdout)
    assert (document["suspects"], document["outcome"]) == ([], "unclear") and "--log" in document["next_step"]


def test_the_log_alone_gives_an_address():
    log = RUNS / "allreduce-out100-n1/job.log"
    assert run("explain", "--log", log).stdout.startswith("Suspect, by the log alone: 10.0.1.1, silent_port: ")
    assert run("explain", "--log", log, "--format=hostlist").stdout == ""

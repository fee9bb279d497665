# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Judges explain on runs of a real MPI job. A run's folder, PATTERN-FAULT-NODE, has its histories and its log.

As a program: mpi_runs.py test|bench FOLDER...
"""

import json
import sys
from pathlib import Path

from fixture import run, validate

QUIET = {"none": "exited", "stop": "hung", "kill": "exited"}


def explain(folder, *args):
    """Each node answers for itself, as in a cluster."""
    answers = "".join(run("explain", "--json", "--dir", node).stdout for node in sorted(folder.glob("n?")))
    result = run("explain", "--from", "-", "--log", folder / "job.log", *args, input=answers)
    assert result.returncode == 0, result.stderr
    return result.stdout


def is_quiet(folder):
    return folder.name.split("-")[1] in QUIET


def mistake(folder):
    """None if the first suspect is that node alone, or if a job without a network fault has none and its own outcome."""
    _, fault, node = folder.name.split("-")
    document = validate(json.loads(explain(folder, "--json")), "explain")
    first = document["suspects"][:1]
    if fault in QUIET:
        right = not first and document["outcome"] == QUIET[fault]
    else:
        right = first and {it["host"] for it in first[0].get("ports", first)} == {node} and not first[0]["weak"]
    return None if right else f"{folder.name}: {explain(folder).splitlines()[0]}"


def main(purpose, *paths):
    mistakes = {folder: mistake(folder) for folder in map(Path, paths)}
    for text in filter(None, mistakes.values()):
        print(f"  {text}")
    if purpose == "test":
        sys.exit(any(mistakes.values()))
    from report import report
    for quiet, work, words, least in ((False, "Faults under a real MPI job", "the first suspect is right", 0.95),
                                      (True, "Healthy, stopped and killed MPI jobs", "no suspect, and the right outcome,", 1)):
        right = [not text for folder, text in mistakes.items() if is_quiet(folder) == quiet]
        report(work, f"{words} in {sum(right)} of {len(right)}", sum(right) / len(right), least=least)


if __name__ == "__main__":
    main(*sys.argv[1:])

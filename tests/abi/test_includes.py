# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Includes run one way between our folders, and reach no private rdma-core header."""

import graphlib
import re
from pathlib import PurePosixPath

import pytest

from fixture import OUT, TOP

MODEL = {"model", "base", "health"}
SOURCE = {"source", *MODEL}
# What each folder may include besides itself; health is libibverbs/health.
BELOW = {
    "main.c": {"cmd", "base"},
    "cmd": {"doctor", "explain", "explain/log", "explain/merge", "explain/node", "plot", "recorder", "screen", "selftest",
            "review", "review/merge", "review/node", "topology",
            "versions", "config", "history", "reader", "render", "saved", "snapshot", "verdict", "hostio", "rules", *MODEL},
    # Programs
    "doctor": {"render", "rules", *MODEL},
    "explain": {"render", "saved", "topology", *SOURCE},
    "explain/log": {"explain", *MODEL},
    "explain/merge": {"explain", "explain/log", "saved", "topology", *MODEL},
    "explain/node": {"explain", "history", *MODEL},
    "plot": {"explain", "explain/merge", "explain/node", "history", "render", *MODEL},
    "recorder": {"config", "history", "hostio", "reader", "render", "verdict", *SOURCE},
    "review": {"render", "saved", "topology", *SOURCE},
    "review/merge": {"review", "render", "saved", "topology", *MODEL},
    "review/node": {"review", "history", "rules", *MODEL},
    "screen": {"config", "reader", "render", "verdict", *MODEL},
    "selftest": {"config", "hostio", "reader", "render", "rules", "track", *SOURCE},
    "versions": {"history", "render", *MODEL},
    # What several of them share
    "snapshot": {"config", "hostio", *MODEL},
    "verdict": {"config", "hostio", "render", "rules", "track", *MODEL},
    "config": {"hostio", "reader", "render", "rules", "saved", *MODEL},
    "reader": {"hostio", "track", *SOURCE},
    "topology": {"render", "saved", *MODEL},
    "render": SOURCE,
    "saved": SOURCE,
    "history": MODEL,
    # The pipeline
    "source": {"hostio", *MODEL},
    "hostio": MODEL,
    "rules": MODEL,
    "track": MODEL,
    "model": {"base", "health"},
    "base": set(),
}
# Of all that rdma-core's build offers, what a distribution ships too.
PUBLIC = re.compile(r"infiniband/verbs\.h|rdma/rdma_user_ioctl_cmds\.h|(sys|linux)/.*")


def faults(name, text):
    """The includes that a file of this name, from the top, must not have."""
    path = PurePosixPath(name)
    for line, mark, header in re.findall(r'^[ \t]*(#[ \t]*include[ \t]*(.)([^">\n]*).*)', text, re.M):
        folder = header.rpartition("/")[0]
        if ".." in header or mark not in '"<':
            allowed = False
        elif mark == "<":
            ours = folder in BELOW or (TOP / "libibverbs" / header).exists()
            upstream = (OUT / "include" / header).exists()
            allowed = not ours and (not upstream or PUBLIC.fullmatch(header))
        elif path.parts[0] == "libibverbs":
            allowed = (TOP / path.parent / header).exists()
        else:
            own = "/".join(path.parts[1:-1]) or path.name
            allowed = folder in BELOW[own] | {own}
        if not allowed:
            yield f"{name}: {line}"


def test_our_sources():
    # The helper's sources are compiled into the tool as well.
    files = [path for top in ("ibv_health", "libibverbs/health") for path in (TOP / top).rglob("*.[ch]")]
    assert {path.parent.name for path in files} >= {"base", "cmd", "health"}
    assert [fault for path in files for fault in faults(str(path.relative_to(TOP)), path.read_text())] == []


def test_no_two_folders_may_include_each_other():
    graphlib.TopologicalSorter(BELOW).prepare()


def cycle(texts):
    """Modules, each a .c with its .h, that include each other in a ring; or None."""
    uses = {}
    for name, text in texts.items():
        module = name.rpartition(".")[0]
        uses.setdefault(module, set()).update(set(re.findall(r'^#include "(.*)\.h"', text, re.M)) - {module})
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        return error.args[1]


def test_no_two_files_include_each_other():
    top = TOP / "ibv_health"
    assert cycle({str(path.relative_to(top)): path.read_text() for path in top.rglob("*.[ch]")}) is None
    assert cycle({"a/x.c": '#include "a/y.h"', "a/y.c": '#include "a/x.h"'})


@pytest.mark.parametrize("name, header", [
    ("ibv_health/rules/x.c", '"hostio/hostfs.h"'), ("ibv_health/render/x.c", "<rules/judge.h>"),
    ("ibv_health/history/x.c", '"history/../cmd/cli.h"'), ("ibv_health/model/x.h", '"render/csv.h"'),
    ("ibv_health/source/x.c", '"reader/job.h"'), ("ibv_health/hostio/x.c", '"source/read_context.h"'),
    ("ibv_health/track/x.c", '"source/table.h"'), ("ibv_health/saved/x.c", '"hostio/hostfs.h"'),
    ("ibv_health/base/x.c", '"model/host.h"'), ("ibv_health/main.c", '"reader/reader.h"'),
    ("ibv_health/hostio/x.c", "<infiniband/driver.h>"), ("ibv_health/cmd/x.c", "<ccan/list.h>"),
    ("ibv_health/cmd/x.c", '"util/util.h"'), ("ibv_health/cmd/x.c", "<config.h>"),
    ("ibv_health/explain/node/x.c", '"explain/merge/suspects.h"'), ("ibv_health/recorder/x.c", '"cmd/cli.h"'),
    ("ibv_health/rules/x.c", '"explain/weights.h"'), ("ibv_health/render/x.c", '"doctor/result.h"'),
    ("libibverbs/health/x.c", '"ibverbs.h"'), ("libibverbs/health/x.c", '"base/alloc.h"'),
])
def test_a_planted_include_is_found(name, header):
    assert list(faults(name, f"#include <stdio.h>\n# include {header}\n")) == [f"{name}: # include {header}"]

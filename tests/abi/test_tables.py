# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A mistake in one of the tool's tables fails the build, and its names mean one thing."""

import re
import shutil
import subprocess
from collections import Counter

import pytest

from fixture import OUT, TOP

TOOL = TOP / "ibv_health"


def compile_errors(text, *folders):
    result = subprocess.run(["gcc", "-fsyntax-only", "-std=gnu11", "-Wall", "-Werror", "-D_GNU_SOURCE", "-xc", "-",
                             *(f"-I{folder}" for folder in (*folders, TOOL, TOP / "libibverbs", OUT / "include"))],
                            input=text, capture_output=True, text=True)
    assert bool(result.returncode) == bool(result.stderr)
    return result.stderr


@pytest.mark.parametrize("member, row, is_good", [
    ("char *x", "FIELD", True), ("uint32_t x", "FIELD", True), ("const char *x", "CONSTANT", True),
    ("uint64_t *x", "FIELD", False), ("uint64_t *x", "CONSTANT", False), ("const char *x", "FIELD", False),
    ("VEC(int) x", "FIELD", False), ("struct { char *name; } x", "FIELD", False), ("double x", "FIELD", False)])
def test_a_field_that_would_carry_the_childs_address(member, row, is_good):
    errors = compile_errors(f'#include "source/fields.h"\nstruct owner {{ {member}; }};\n'
                            f"const struct field field = {row}(owner, x);")
    assert errors == "" if is_good else "_Generic" in errors


@pytest.mark.parametrize("table, old, new, user, error", [
    ("source_list.h", "SOURCE(EFA, efa, SETUP", "SOURCE(EFA, efa, PROCESS", "source.c", "SOURCE_PROCESS alone"),
    ("source_list.h", "EFA, \"its table", "EFFA, \"its table", "source.c", "STEP_EFFA"),
    ("finding_codes.h", "UNKNOWN, MODULES,", "UNKNOWN, MODULE,", "finding.c", "STEP_MODULE"),
    ("counter_info.h", "\tGRADE_WAIT,", "\tGRADE_WAIT, GRADE_NEW,", "catalogue.c", "GRADE_NEW")])
def test_a_planted_row(tmp_path, table, old, new, user, error):
    shutil.copytree(TOOL / "model", tmp_path / "model")
    path, source = tmp_path / "model" / table, (TOOL / "model" / user).read_text()
    assert compile_errors(source, tmp_path) == ""
    path.write_text(path.read_text().replace(old, new))
    assert error in compile_errors(source, tmp_path)


def test_netlinks_numbers_are_the_kernels():
    sections = re.findall(r"/\* (<.*>) \*/\nenum \{([^}]*)", (TOOL / "hostio/netlink_abi.h").read_text())
    assert len(sections) == 3
    for header, body in sections:
        known = subprocess.check_output(["gcc", "-E", "-dD", f"-I{OUT}/include", "-"], input=f"#include {header}", text=True)
        numbers = dict(re.findall(r"(\w+) = (\d+)", body))
        # Linux 6.2 added this one, and Debian 12 has 6.1.
        assert {name for name in numbers if name not in known} <= {"ETHTOOL_A_LINKSTATE_EXT_DOWN_CNT"}
        assert compile_errors(f"#include {header}\n" + "".join(
            f'_Static_assert({name} == {value}, "{name}");\n' for name, value in numbers.items() if name in known)) == ""


def test_no_word_names_two_types():
    names = Counter(name for path in TOOL.rglob("*.[ch]")
                    for name in re.findall(r"\b(?:struct|enum|union) (\w+) \{", path.read_text()))
    assert len(names) > 200 and [name for name, count in names.items() if count > 1] == []

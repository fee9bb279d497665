# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""A part of the fault sweep; test_full_slow.py has all of it."""

import pytest

from commands import COMMANDS
from fixture import TOOL
from sweep import sweep


@pytest.mark.parametrize("name", COMMANDS)
def test_some_faults(tmp_path, name):
    problems = sweep(tmp_path, TOOL, name, everything=False)
    assert not problems, "\n".join(problems)

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Every fault in every file that each command reads, under the sanitizers."""

import pytest

from commands import COMMANDS
from fixture import OUT
from sweep import sweep


@pytest.mark.parametrize("name", COMMANDS)
def test_all_faults(tmp_path, name):
    problems = sweep(tmp_path, OUT / "test-bin/ibv_health-san", name, everything=True)
    assert not problems, "\n".join(problems)

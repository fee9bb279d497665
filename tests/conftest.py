# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""What every pytest module shares: the fixture host, and visible skips."""

import os

import pytest

from fixture import Host


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path / "root")


@pytest.fixture
def folder(tmp_path):
    """For a history."""
    return tmp_path / "var/history"


def pytest_configure(config):
    config.addinivalue_line("markers", "optional: needs ../shared or git history, so may skip even in CI")
    config.addinivalue_line("markers", "native: looks at the process itself, so cannot run under qemu-user")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if not report.skipped:
        return
    reason = report.longrepr[2].removeprefix("Skipped: ")
    if os.environ.get("CI") and not item.get_closest_marker("optional"):
        report.outcome = "failed"
        report.longrepr = f"cannot skip in CI: {reason}"
    elif os.environ.get("SKIP_LOG"):
        with open(os.environ["SKIP_LOG"], "a") as log:
            print(f"SKIP: {item.path.parent.name}/{item.path.stem}: {reason}", file=log)

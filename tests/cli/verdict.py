# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Runs check and makes its JSON easy to assert on."""

import json

from fixture import validate

EXIT = {"ok": 0, "warning": 1, "critical": 2, "unknown": 3}


class Verdict:
    def __init__(self, result):
        self.document = validate(json.loads(result.stdout), "host")
        self.status, self.findings, self.stderr = self.document["status"], self.document["findings"], result.stderr
        assert result.returncode == EXIT[self.status]
        self.codes = sorted((finding["code"], finding["severity"]) for finding in self.findings)

    def one(self, code):
        (finding,) = [finding for finding in self.findings if finding["code"] == code]
        return finding


def check(host, *args):
    return Verdict(host.run("check", "--json", *args))

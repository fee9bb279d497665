# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""outcomes.py FILE LIBRARIES OPTION...: runs rdma-core's suite and writes a line a test."""

import os
import random
import re
import sys
import unittest


def cause(text):
    """A skip's reason, or the exception. When both ends of a connection fail, either may report first."""
    return re.sub(r"\b(active|passive) side", "one side", text.strip().rpartition("\n")[2])


class Outcomes(unittest.TextTestResult):
    lines = []

    def startTest(self, test):
        # Some tests draw their parameters, and skip or not according to them.
        random.seed(test.id())
        super().startTest(test)

    def addSuccess(self, test):
        super().addSuccess(test)
        self.lines.append(f"{test.id()} pass")

    def all_lines(self):
        kinds = {"skip": self.skipped, "fail": self.failures, "error": self.errors,
                 "expected-failure": self.expectedFailures,
                 "unexpected-success": [(test, "") for test in self.unexpectedSuccesses]}
        return sorted(self.lines + [f"{test.id()} {kind} {cause(text)}"
                                    for kind, entries in kinds.items() for test, text in entries])


def check_libraries(folder):
    with open("/proc/self/maps") as maps:
        mapped = dict(re.findall(r" (/.*/(lib(?:ibverbs|rdmacm|rxe|efa|mlx5)[.-][^/\n]*))$", maps.read(), re.M))
    strays = [path for path in mapped if os.path.dirname(path) != os.path.realpath(folder)]
    if strays or not any(name.startswith("librxe") for name in mapped.values()):
        sys.exit(f"the suite did not run on the libraries in {folder}: {sorted(mapped)}")


def main():
    output, libraries = sys.argv.pop(1), sys.argv.pop(1)
    from args_parser import parser
    import tests

    parser.parse_args()
    suite = unittest.defaultTestLoader.loadTestsFromModule(tests)
    result = unittest.TextTestRunner(resultclass=Outcomes, verbosity=2).run(suite)
    check_libraries(libraries)
    with open(output, "w") as out:
        print(*result.all_lines(), sep="\n", file=out)


if __name__ == "__main__":
    main()

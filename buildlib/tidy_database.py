# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""tidy_database.py COMPILE_COMMANDS DIR: writes a database for clang-tidy.

Our files are compiled several times over (static, sanitized), and clang-tidy
would check each of them as often.
"""

import json
import sys
from pathlib import Path


def main(source: Path, directory: Path) -> None:
    entries: dict[str, dict[str, str]] = {}
    for entry in json.loads(source.read_text()):
        # Unlike gcc here, clang minds a table row that leaves out its last members.
        entry["command"] += " -Wno-unknown-warning-option -Wno-missing-field-initializers -Wno-error"
        entries.setdefault(entry["file"], entry)
    directory.mkdir(exist_ok=True)
    (directory / source.name).write_text(json.dumps(list(entries.values())))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

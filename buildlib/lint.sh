#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# lint.sh [--fix] [FILE...]: runs the linters on our files, by default on all.
# --fix lets clang-format rewrite them.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

format=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then
	format=(-i)
	shift
fi

need_packages clang-format clang-tidy shellcheck mypy pyflakes3 libcmocka-dev libopenmpi-dev git
choose_base
"$TOP/buildlib/build.sh" >/dev/null
quietly "$BUILD/cmake.log" cmake -B "$BUILD" -S "$TOP" -DBUILD_TESTING=ON

cd "$TOP"
mapfile -t files < <(git ls-files --cached --others --exclude-standard -- "$@" | sort -u)
matching() { printf '%s\n' "${files[@]}" | grep -E "$1" | grep -Ev "${2:-^$}" || true; }
status=0
run() { xargs -r -d '\n' "$@" || status=1; }

# The driver follows checkpatch, which disagrees with clang-format.
say clang-format
run clang-format "${format[@]}" < <(matching '\.[ch]$' '^kernel(-headers)?/')

say shellcheck
run shellcheck < <(matching '\.(sh|bash|test)$'
	matching '(/[^./]+|\.bench)$' | xargs -r -d '\n' grep -lsE '^#!/bin/(ba)?sh')

say pyflakes and mypy
run pyflakes3 < <(matching '\.py$')
run -n1 "$PYTHON" -m mypy --strict --cache-dir "$BUILD/mypy" < <(matching '\.py$' '^tests/')

# One entry a file, without the options that only gcc knows.
say clang-tidy
"$PYTHON" "$TOP/buildlib/tidy_database.py" "$BUILD/compile_commands.json" "$BUILD/tidy"
run -P "$(nproc)" -n1 clang-tidy --quiet -p "$BUILD/tidy" \
	--header-filter="^$TOP/(ibv_health|libibverbs|providers|tests)/" \
	< <(matching '\.c$' '^(kernel|tests/vm/statnet)/|/mpi_job') 2> >(grep -v 'warnings\? generated' >&2)
# Only the slow tests build it, with mpicc.
read -ra mpi_includes < <(mpicc --showme:compile | sed 's/-I/-isystem /g')
run -I{} clang-tidy --quiet {} -- "${mpi_includes[@]}" < <(matching '/mpi_job\.c$') \
	2> >(grep -v 'warnings\? generated' >&2)

if [[ -n $(matching '^(kernel|kernel-headers|patches/linux)/') ]]; then
	say checkpatch
	"$TOP/buildlib/lint-driver.sh" || status=1
fi
exit "$status"

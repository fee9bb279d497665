# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# validate_json SCHEMA FILE...: checks what a guest wrote, where Python is quick.
validate_json() {
	PYTHONPATH=$TOP/tests "$PYTHON" -c 'import fixture, json, sys
for name in sys.argv[2:]:
    fixture.validate(json.load(open(name)), sys.argv[1])' "$@"
}

# shellcheck shell=bash source=../vm/guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# guest.sh SOURCE STOCK: leaves each test's outcome in $WORK/stock and $WORK/patched.
. "$TOP/tests/vm/guest.sh"

source=$1 stock=$2

# suite NAME LIBRARIES, on a device of its own so that neither inherits anything.
suite() {
	step "The suite on the $1 libraries"
	rxe_add 0
	PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$stock/python:$source/tests:$source LD_LIBRARY_PATH=$2 \
		/usr/bin/python3 "$TOP/tests/upstream/outcomes.py" "$WORK/$1" "$2" --dev rxe0 2>"$WORK/$1.log" ||
		fail "the suite did not finish: $(tail -n 20 "$WORK/$1.log")"
	rdma link delete rxe0
	ip link delete v0
}

# The suite makes bad requests on purpose, and rxe logs each refusal.
expect_kernel_message 'rxe0: .*(returned err = -[0-9]+|non-flush error status|qp not ready to send)'
modprobe rdma_ucm
ip link set lo up
suite stock "$stock/lib"
suite patched "$OUT/lib"

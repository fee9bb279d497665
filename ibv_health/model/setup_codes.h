/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The rows of finding_codes.h that concern how a host is set up. */
/* clang-format off */
FINDING(LIBRARY_REPLACED, "library_replaced", WARNING,
	"The process still runs the old library: restart it.")

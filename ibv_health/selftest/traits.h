/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the two ends of a traffic test should have in common. */
#ifndef IBV_HEALTH_SELFTEST_TRAITS_H
#define IBV_HEALTH_SELFTEST_TRAITS_H

#include "selftest/selftest.h"

enum trait {
	TRAIT_LINK_LAYER,
	TRAIT_SUBNET,
	TRAIT_MTU,
	TRAIT_GID_TYPE,
	TRAIT_PKEY,
	TRAITS
};

/* For scripts, as "gid_type", and for people, as "GID type". */
const char *trait_name(enum trait trait);
const char *trait_text(enum trait trait);
/* Makes a string, which is "none" if the end has no such thing. */
char *trait_value(const struct selftest_end *end, enum trait trait);

/* Whether the test failed in a way that the ends or the path could explain. */
bool traits_matter(const struct selftest *test);
/* False for one that only follows from another, as a subnet from a GID type. */
bool trait_differs(const struct selftest *test, enum trait trait);

#endif

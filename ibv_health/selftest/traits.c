// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the two ends of a traffic test should have in common. */
#include <inttypes.h>

#include "selftest/traits.h"

static const struct {
	const char *name, *text;
} traits[TRAITS] = {
	[TRAIT_LINK_LAYER] = { "link_layer", "link layer" },
	[TRAIT_SUBNET] = { "subnet", "subnet" },
	[TRAIT_MTU] = { "mtu", "MTU" },
	[TRAIT_GID_TYPE] = { "gid_type", "GID type" },
	[TRAIT_PKEY] = { "pkey", "P_Key" },
};

const char *trait_name(enum trait trait)
{
	return traits[trait].name;
}

const char *trait_text(enum trait trait)
{
	return traits[trait].text;
}

char *trait_value(const struct selftest_end *end, enum trait trait)
{
	const char *const texts[TRAITS] = {
		[TRAIT_LINK_LAYER] = end->link_layer,
		[TRAIT_SUBNET] = end->subnet,
		[TRAIT_GID_TYPE] = end->gid_type,
	};

	if (trait == TRAIT_MTU && end->mtu_bytes.known)
		return xasprintf("%" PRIu64, end->mtu_bytes.value);
	if (trait == TRAIT_PKEY && end->pkey.known)
		return xasprintf("0x%04" PRIx64, end->pkey.value);
	return xstrdup(texts[trait] && *texts[trait] ? texts[trait] : "none");
}

bool traits_matter(const struct selftest *test)
{
	return test->outcome == SELFTEST_FAILED && test->addressed &&
	       !test->loopback &&
	       (test->step == SELFTEST_ADDRESS ||
		(test->step >= SELFTEST_CONNECT &&
		 test->step < SELFTEST_CLEAN_UP));
}

bool trait_differs(const struct selftest *test, enum trait trait)
{
	const struct selftest_end *a = &test->ends[0], *b = &test->ends[1];

	if (strcmp(a->link_layer, b->link_layer))
		return trait == TRAIT_LINK_LAYER;
	switch (trait) {
	case TRAIT_SUBNET:
		return *a->subnet && *b->subnet &&
		       strcmp(a->subnet, b->subnet) &&
		       !trait_differs(test, TRAIT_GID_TYPE);
	case TRAIT_MTU:
		return !number_same(a->mtu_bytes, b->mtu_bytes);
	case TRAIT_GID_TYPE:
		return strcmp(a->gid_type, b->gid_type);
	case TRAIT_PKEY:
		return (a->pkey.value ^ b->pkey.value) & PKEY_PARTITION;
	default:
		return false;
	}
}

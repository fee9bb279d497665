// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Chooses how two ports reach each other, from what each offers. */
#include <inttypes.h>
#include <sys/param.h>

#include "selftest/path.h"

static bool uses_gids(const struct selftest *test,
		      struct offer *const offers[2])
{
	/* The traffic class travels in the header that holds the GIDs. */
	return offers[0]->needs_gid || offers[1]->needs_gid ||
	       test->wanted.gid_index.known || test->wanted.tclass.known;
}

static void choose_gids(struct offer *const offers[2], struct path *path)
{
	struct gid_table tables[2];

	for (int i = 0; i < 2; i++) {
		tables[i].at = offers[i]->gids;
		tables[i].len = offers[i]->gid_count;
		path->pairs->ends[i] = tables[i].len ? tables[i].at : NULL;
	}
	path->pair_count = gid_choose(tables, path->pairs);
}

static bool is_wanted(const struct selftest *test, const struct pkey *pkey)
{
	return !test->wanted.pkey.known ||
	       !((pkey->value ^ test->wanted.pkey.value) & PKEY_PARTITION);
}

/* A limited member can talk to a full one, but not to another limited one. */
static bool choose_pkeys(const struct selftest *test,
			 struct offer *const offers[2], struct path *path)
{
	int best = 0;

	for (int i = 0; i < 2; i++)
		for (size_t n = offers[i]->pkey_count; n--;)
			if (is_wanted(test, &offers[i]->pkeys[n]))
				path->pkeys[i] = &offers[i]->pkeys[n];
	for (size_t i = 0; i < offers[0]->pkey_count; i++) {
		for (size_t j = 0; j < offers[1]->pkey_count; j++) {
			const struct pkey *a = &offers[0]->pkeys[i];
			const struct pkey *b = &offers[1]->pkeys[j];

			if (!is_wanted(test, a) ||
			    pkey_full_members(a->value, b->value) <= best)
				continue;
			best = pkey_full_members(a->value, b->value);
			path->pkeys[0] = a;
			path->pkeys[1] = b;
		}
	}
	return best;
}

static bool lacks_gid(struct selftest *test, const struct offer *offer)
{
	const char *netdev = test->ends[test->end].netdev;

	if (test->wanted.gid_index.known)
		return selftest_stop(test, SELFTEST_FAILED,
				     "it has no GID at index %" PRIu64,
				     test->wanted.gid_index.value);
	return selftest_stop(test, SELFTEST_FAILED, "%s has no %s",
			     *netdev ? netdev : "the port",
			     offer->link_layer == IBV_LINK_LAYER_ETHERNET ?
				     "IP address" :
				     "GID");
}

static bool lacks_pkey(struct selftest *test)
{
	if (test->wanted.pkey.known)
		return selftest_stop(test, SELFTEST_FAILED,
				     "it has no P_Key 0x%04" PRIx64,
				     test->wanted.pkey.value);
	return selftest_stop(test, SELFTEST_FAILED, "it has no P_Key");
}

bool path_choose(struct selftest *test, struct offer *const offers[2],
		 struct path *path)
{
	bool has_rc = offers[0]->has_rc && offers[1]->has_rc, has_partition;

	*path = (struct path){ .pair_count = 1 };
	if (uses_gids(test, offers))
		choose_gids(offers, path);
	has_partition = choose_pkeys(test, offers, path);
	test->transport = test->wanted.transport ?:
				  has_rc	 ? SELFTEST_RC :
						   SELFTEST_UD;
	test->window = number_of(MIN(offers[0]->window, offers[1]->window));

	test->end = 0;
	/* On one host, it is the command line that is wrong. */
	if (offers[0]->link_layer != offers[1]->link_layer)
		return selftest_stop(
			test,
			test->between_hosts ? SELFTEST_FAILED :
					      SELFTEST_ABORTED,
			"the two ports have different link layers");
	for (; test->end < 2; test->end++) {
		if (uses_gids(test, offers) && !offers[test->end]->gid_count)
			return lacks_gid(test, offers[test->end]);
		if (!path->pkeys[test->end])
			return lacks_pkey(test);
	}
	test->end = 0;
	if (!path->pair_count)
		return selftest_stop(
			test, SELFTEST_FAILED,
			"the two ports have no kind of address in common");
	return has_partition ||
	       selftest_stop(
		       test, SELFTEST_FAILED,
		       "the two ports share no partition of which one is a full member");
}

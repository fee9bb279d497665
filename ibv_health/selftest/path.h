/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Chooses how two ports reach each other, from what each offers. Pure. */
#ifndef IBV_HEALTH_SELFTEST_PATH_H
#define IBV_HEALTH_SELFTEST_PATH_H

#include "selftest/gid.h"

#define OFFER_MAX_GIDS 64
#define OFFER_MAX_PKEYS 128

struct offer {
	unsigned int link_layer; /* IBV_LINK_LAYER_* */
	unsigned int mtu_bytes, lid, window;
	unsigned int reads_out, reads_in; /* RDMA reads in flight */
	bool has_rc;
	bool needs_gid;
	unsigned int gid_count;
	struct ibv_gid_entry gids[OFFER_MAX_GIDS];
	unsigned int pkey_count;
	struct pkey {
		unsigned int index, value;
	} pkeys[OFFER_MAX_PKEYS];
};

/* It points into the offers. */
struct path {
	/* Worth a try, best first. Without GIDs, one pair of NULLs. */
	struct gid_pair pairs[GID_KINDS];
	size_t pair_count;
	const struct pkey *pkeys[2];
};

/*
 * Also gives the test its transport and window. Two hosts that have the same
 * offers choose alike. False stops the test, and then the path holds each
 * port's first choice, or NULL, where there is nothing in common.
 */
bool path_choose(struct selftest *test, struct offer *const offers[2],
		 struct path *path);

#endif

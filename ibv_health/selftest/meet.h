/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds the other host, whichever of the two starts first. */
#ifndef IBV_HEALTH_SELFTEST_MEET_H
#define IBV_HEALTH_SELFTEST_MEET_H

#include "selftest/peer.h"
#include "selftest/resolve.h"

struct meeting {
	const char *place; /* as the user wrote it */
	struct resolved addresses;
	const char *token; /* of 1 to TOKEN_MAX bytes, or NULL */
};

/*
 * Each sets peer->fd and the two releases, once a peer of our protocol has
 * greeted us. False gives the rails their problem.
 */
bool meet_listen(struct peer *peer, const struct meeting *meeting);
bool meet_call(struct peer *peer, const struct meeting *meeting);

#endif

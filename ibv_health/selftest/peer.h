/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The TCP connection to the other host. Each call that returns false has given
 * the rails their problem.
 */
#ifndef IBV_HEALTH_SELFTEST_PEER_H
#define IBV_HEALTH_SELFTEST_PEER_H

#include "selftest/message.h"
#include "selftest/waiter.h"

struct peer {
	struct rails *rails;
	struct waiter *waiter;
	uint64_t deadline; /* of the whole test */
	int fd; /* it never blocks */
	/* What has come of the next frame, and no more than that. */
	char frame[FRAME_MAX];
	size_t len;
};

bool peer_write(struct peer *peer, const struct wire *wire);
bool peer_send(struct peer *peer, const struct message *message);
/* Reads what is there, and says whether that made a whole message. */
bool peer_take(struct peer *peer, struct message *message, bool *whole);
bool peer_await(struct peer *peer, struct message *message);
/* Replaces our message with the peer's of that type. */
bool peer_swap(struct peer *peer, struct message *message);

/* For a message that must not come at this point. */
bool peer_out_of_step(struct peer *peer);
/* After a wait that a signal ended, or else that failed for this reason. */
bool peer_give_up(struct peer *peer, const char *fmt, ...) PRINTF(2, 3);

#endif

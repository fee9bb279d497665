/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The testing process's line to its supervisor, and through that to the other
 * host. Each call that returns false has stopped the test with the reason.
 */
#ifndef IBV_HEALTH_SELFTEST_CHANNEL_H
#define IBV_HEALTH_SELFTEST_CHANNEL_H

#include "selftest/message.h"

struct channel {
	struct selftest *test;
	int fd;
	unsigned int side; /* between hosts, the end that is here */
	uint64_t deadline; /* as from deadline_after() */
};

bool channel_is_here(const struct channel *channel, unsigned int end);
/* Tells the supervisor how far the test is. Call it before what may block. */
void channel_publish(const struct channel *channel);

/* Between hosts only: replaces our message with the other end's of that type. */
bool channel_swap(const struct channel *channel, struct message *message);
/* Whether the other end has sent something, or has stopped. */
bool channel_is_ready(const struct channel *channel);
/*
 * The end "from" sends its count and goes on, and the other waits for it. No
 * reply follows, which would be handled while a clock runs. On one host this has
 * nothing to do.
 */
bool channel_tell(const struct channel *channel, unsigned int from,
		  uint32_t *count, uint32_t max);

#endif

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The testing process's line to its supervisor, and to the other host. */
#include <poll.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "selftest/channel.h"

static void put(const struct channel *channel, const struct message *message)
{
	if (file_write_all(channel->fd, message, sizeof(*message)))
		_exit(1);
}

static bool can_read(const struct channel *channel, int timeout_ms)
{
	struct pollfd wait = { .fd = channel->fd, .events = POLLIN };

	return poll(&wait, 1, timeout_ms) > 0;
}

static bool out_of_step(const struct channel *channel)
{
	return selftest_stop(channel->test, SELFTEST_ABORTED,
			     "the other end does not follow the protocol");
}

bool channel_is_here(const struct channel *channel, unsigned int end)
{
	return !channel->test->between_hosts || end == channel->side;
}

void channel_publish(const struct channel *channel)
{
	put(channel, &(struct message){ .type = MESSAGE_RESULT,
					.result = *channel->test });
}

static bool get(const struct channel *channel, enum message_type type,
		struct message *message)
{
	if (!can_read(channel, deadline_left(channel->deadline)))
		return selftest_stop(channel->test, SELFTEST_DESERTED,
				     "the other end did not answer in time");
	if (read(channel->fd, message, sizeof(*message)) != sizeof(*message))
		return selftest_stop(channel->test, SELFTEST_DESERTED,
				     "the other end stopped");
	return message->type == type || out_of_step(channel);
}

bool channel_swap(const struct channel *channel, struct message *message)
{
	put(channel, message);
	return get(channel, message->type, message);
}

bool channel_is_ready(const struct channel *channel)
{
	return can_read(channel, 0);
}

bool channel_tell(const struct channel *channel, unsigned int from,
		  uint32_t *count, uint32_t max)
{
	struct message message = {};

	if (!channel->test->between_hosts)
		return true;
	if (from == channel->side) {
		message.type = MESSAGE_SYNC;
		message.count = *count;
		put(channel, &message);
		return true;
	}
	if (!get(channel, MESSAGE_SYNC, &message))
		return false;
	*count = message.count;
	return *count <= max || out_of_step(channel);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The TCP connection to the other host. */
#include <errno.h>
#include <sys/socket.h>

#include "selftest/peer.h"

bool peer_give_up(struct peer *peer, const char *fmt, ...)
{
	char *reason;
	va_list ap;

	if (peer->waiter->caught)
		return rails_stop(peer->rails, FINDING_SELFTEST_INCOMPLETE,
				  "the test was given up: got a signal: %s",
				  strsignal(peer->waiter->caught));
	va_start(ap, fmt);
	reason = xvasprintf(fmt, ap);
	va_end(ap);
	rails_stop(peer->rails, FINDING_PEER_FAILED, "%s", reason);
	free(reason);
	return false;
}

static bool failed(struct peer *peer, const char *how)
{
	const struct rails *rails = peer->rails;
	const char *host = rails->terms[!rails->side].host;

	return peer_give_up(peer, "the peer %s%s%s", host, *host ? " " : "",
			    how);
}

static bool lost(struct peer *peer, int err)
{
	if (!err || err == EPIPE || err == ECONNRESET)
		return failed(peer, "closed the connection before the end");
	return peer_give_up(peer, "the connection to the peer broke: %s",
			    strerror(err));
}

bool peer_out_of_step(struct peer *peer)
{
	return failed(peer, "sent a message out of turn");
}

static bool ready_for(struct peer *peer, short events)
{
	return waiter_poll_one(peer->waiter, peer->fd, events,
			       peer->deadline) ||
	       failed(peer, "did not answer before the timeout");
}

bool peer_write(struct peer *peer, const struct wire *wire)
{
	for (size_t done = 0; done < wire->len;) {
		ssize_t put = send(peer->fd, wire->data + done,
				   wire->len - done, MSG_NOSIGNAL);

		if (put >= 0)
			done += put;
		else if (errno != EAGAIN)
			return lost(peer, errno);
		else if (!ready_for(peer, POLLOUT))
			return false;
	}
	return true;
}

bool peer_send(struct peer *peer, const struct message *message)
{
	struct wire wire = {};
	bool good;

	message_encode(message, &wire);
	good = peer_write(peer, &wire);
	wire_free(&wire);
	return good;
}

bool peer_take(struct peer *peer, struct message *message, bool *whole)
{
	enum decoded decoded;
	size_t size;

	*whole = false;
	while ((decoded = message_decode(peer->frame, peer->len, message,
					 &size)) == DECODED_PART) {
		ssize_t got = recv(peer->fd, peer->frame + peer->len,
				   size - peer->len, 0);

		if (got < 0 && errno == EAGAIN)
			return true;
		if (got <= 0)
			return lost(peer, got ? errno : 0);
		peer->len += got;
	}
	peer->len = 0;
	*whole = decoded == DECODED_WHOLE;
	return *whole ||
	       failed(peer, "sent something that is no valid message");
}

bool peer_await(struct peer *peer, struct message *message)
{
	for (bool whole = false; !whole;)
		if (!ready_for(peer, POLLIN) ||
		    !peer_take(peer, message, &whole))
			return false;
	return true;
}

bool peer_swap(struct peer *peer, struct message *message)
{
	enum message_type type = message->type;

	return peer_send(peer, message) && peer_await(peer, message) &&
	       (message->type == type || peer_out_of_step(peer));
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Finds the other host. The caller greets first, and the listener says nothing
 * until that greeting has its token.
 */
#include <errno.h>
#include <netinet/tcp.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "selftest/meet.h"

enum {
	/* Connections that have yet to greet; one more takes the oldest's place. */
	MAX_VISITORS = 32,
	RETRY_MS = 100,
	/* An address that swallows packets must leave time for the others. */
	CONNECT_MS = 3000,
};

struct visitor {
	int fd;
	char bytes[GREETING_SIZE];
	size_t len;
	struct greeting greeting;
};

enum heard {
	HEARD_PART,
	HEARD_GREETING,
	HEARD_RUBBISH,
	HEARD_CLOSE
};

struct listener {
	struct peer *peer;
	const struct meeting *meeting;
	int sockets[RESOLVE_MAX];
	size_t socket_count;
	struct visitor visitors[MAX_VISITORS]; /* oldest first */
	size_t visitor_count;
	uint64_t connections;
};

static int new_socket(const struct socket_address *to)
{
	return socket(to->address.ss_family,
		      SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static void turn_on(int fd, int level, int option)
{
	setsockopt(fd, level, option, &(int){ 1 }, sizeof(int));
}

static enum heard hear(struct visitor *visitor)
{
	ssize_t got = recv(visitor->fd, visitor->bytes + visitor->len,
			   GREETING_SIZE - visitor->len, 0);

	if (got <= 0)
		return got && errno == EAGAIN ? HEARD_PART : HEARD_CLOSE;
	visitor->len += got;
	switch (greeting_decode(visitor->bytes, visitor->len,
				&visitor->greeting)) {
	case DECODED_PART:
		return HEARD_PART;
	case DECODED_WHOLE:
		return HEARD_GREETING;
	default:
		return HEARD_RUBBISH;
	}
}

static struct greeting own_greeting(const char *token)
{
	struct greeting greeting = { .version = PROTOCOL_VERSION,
				     .release = IBV_HEALTH_VERSION };

	snprintf(greeting.token, sizeof(greeting.token), "%s", token ?: "");
	return greeting;
}

static bool greet(struct peer *peer, const char *token)
{
	const struct greeting greeting = own_greeting(token);
	struct wire wire = {};
	bool good;

	/* Each end waits for the other's small messages. */
	turn_on(peer->fd, IPPROTO_TCP, TCP_NODELAY);
	greeting_encode(&greeting, &wire);
	good = peer_write(peer, &wire);
	wire_free(&wire);
	return good;
}

static bool check_version(struct peer *peer, const struct greeting *theirs)
{
	struct rails *rails = peer->rails;

	snprintf(rails->releases[rails->side], SELFTEST_NAME_SIZE, "%s",
		 IBV_HEALTH_VERSION);
	snprintf(rails->releases[!rails->side], SELFTEST_NAME_SIZE, "%s",
		 theirs->release);
	return theirs->version == PROTOCOL_VERSION ||
	       peer_give_up(
		       peer,
		       "the peer is of release %s (protocol %u), expected protocol %u as in %s",
		       theirs->release, theirs->version, PROTOCOL_VERSION,
		       IBV_HEALTH_VERSION);
}

/* The time that it takes says nothing about how much of the token is right. */
static bool has_token(const struct greeting *theirs, const char *token)
{
	const struct greeting ours = own_greeting(token);
	volatile char differences = 0;

	for (size_t i = 0; i < sizeof(ours.token); i++)
		differences |= ours.token[i] ^ theirs->token[i];
	return !differences;
}

static int listen_at(struct listener *listener, const struct socket_address *at)
{
	int fd = new_socket(at), err;

	if (fd < 0)
		return errno;
	turn_on(fd, SOL_SOCKET, SO_REUSEADDR);
	if (at->address.ss_family == AF_INET6)
		turn_on(fd, IPPROTO_IPV6, IPV6_V6ONLY);
	if (bind(fd, (const struct sockaddr *)&at->address, at->len) ||
	    listen(fd, MAX_VISITORS)) {
		err = errno;
		close(fd);
		return err;
	}
	listener->sockets[listener->socket_count++] = fd;
	return 0;
}

static bool is_repeated(const struct resolved *all, size_t index)
{
	for (size_t i = 0; i < index; i++)
		if (!memcmp(&all->at[i].address, &all->at[index].address,
			    all->at[index].len))
			return true;
	return false;
}

static bool open_listener(struct listener *listener)
{
	const struct resolved *all = &listener->meeting->addresses;
	int err = 0;

	for (size_t i = 0; i < all->count; i++) {
		err = is_repeated(all, i) ? err :
					    listen_at(listener, &all->at[i]);
		/* A host need not have both IPv4 and IPv6. */
		if (err && err != EAFNOSUPPORT && err != EADDRNOTAVAIL)
			break;
		if (listener->socket_count && i + 1 == all->count)
			return true;
	}
	return peer_give_up(listener->peer, "cannot listen on %s: %s",
			    listener->meeting->place, strerror(err));
}

/* Returns its descriptor. */
static int take_visitor(struct listener *listener, size_t index)
{
	struct visitor *visitor = &listener->visitors[index];
	int fd = visitor->fd;

	memmove(visitor, visitor + 1,
		(--listener->visitor_count - index) * sizeof(*visitor));
	return fd;
}

static void let_in(struct listener *listener, int socket)
{
	int fd = accept4(socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

	if (fd < 0)
		return;
	if (listener->visitor_count == MAX_VISITORS)
		close(take_visitor(listener, 0));
	listener->visitors[listener->visitor_count++] =
		(struct visitor){ .fd = fd };
	listener->connections++;
}

/* Returns whether the wait goes on. */
static bool serve_visitor(struct listener *listener, size_t index)
{
	struct visitor *visitor = &listener->visitors[index];
	const char *token = listener->meeting->token;
	enum heard heard = hear(visitor);
	struct peer *peer = listener->peer;

	if (heard == HEARD_PART)
		return true;
	if (heard == HEARD_GREETING &&
	    (!token || has_token(&visitor->greeting, token))) {
		const struct greeting theirs = visitor->greeting;

		peer->fd = take_visitor(listener, index);
		if (greet(peer, NULL))
			check_version(peer, &theirs);
		return false;
	}
	close(take_visitor(listener, index));
	return token || heard == HEARD_CLOSE ||
	       peer_give_up(peer,
			    "what connected to %s is not ibv_health selftest",
			    listener->meeting->place);
}

static bool run_listener(struct listener *listener)
{
	struct pollfd waits[RESOLVE_MAX + MAX_VISITORS + 1];
	size_t sockets = listener->socket_count,
	       visitors = listener->visitor_count;
	struct peer *peer = listener->peer;

	for (size_t i = 0; i < sockets + visitors; i++)
		waits[i] = (struct pollfd){
			.fd = i < sockets ? listener->sockets[i] :
					    listener->visitors[i - sockets].fd,
			.events = POLLIN
		};
	if (!waiter_poll(peer->waiter, waits, sockets + visitors,
			 peer->deadline))
		return peer_give_up(
			peer, "no peer came to %s before the timeout%s",
			listener->meeting->place,
			!listener->connections ?
				"" :
			listener->meeting->token ?
				", only connections without the token" :
				", only silent connections");
	for (size_t i = visitors; i--;)
		if (waits[sockets + i].revents && !serve_visitor(listener, i))
			return false;
	for (size_t i = 0; i < sockets; i++)
		if (waits[i].revents)
			let_in(listener, listener->sockets[i]);
	return true;
}

bool meet_listen(struct peer *peer, const struct meeting *meeting)
{
	struct listener listener = { .peer = peer, .meeting = meeting };

	waiter_say(peer->waiter, "waiting for the peer on %s", meeting->place);
	if (open_listener(&listener))
		while (run_listener(&listener))
			;
	while (listener.socket_count)
		close(listener.sockets[--listener.socket_count]);
	while (listener.visitor_count)
		close(take_visitor(&listener, 0));
	return !peer->rails->problem;
}

static int connect_to(struct peer *peer, const struct socket_address *to)
{
	uint64_t deadline = deadline_after(CONNECT_MS);
	int fd = new_socket(to), err = ETIMEDOUT;

	if (fd < 0)
		return errno;
	if (connect(fd, (const struct sockaddr *)&to->address, to->len) &&
	    errno != EINPROGRESS)
		err = errno;
	else if (waiter_poll_one(peer->waiter, fd, POLLOUT,
				 MIN(deadline, peer->deadline)))
		getsockopt(fd, SOL_SOCKET, SO_ERROR, &err,
			   &(socklen_t){ sizeof(err) });
	if (err)
		close(fd);
	else
		peer->fd = fd;
	return err;
}

static bool keep_calling(struct peer *peer, const struct meeting *meeting)
{
	int last_err = 0;

	while (!peer->waiter->caught && deadline_left(peer->deadline)) {
		uint64_t again = deadline_after(RETRY_MS);

		for (size_t i = 0; i < meeting->addresses.count; i++) {
			int err = connect_to(peer, &meeting->addresses.at[i]);

			if (!err)
				return true;
			/* A try that the deadline cut short tells nothing. */
			if (deadline_left(peer->deadline))
				last_err = err;
		}
		waiter_poll_one(peer->waiter, -1, 0,
				MIN(again, peer->deadline));
	}
	return peer_give_up(peer, "cannot reach %s before the timeout: %s",
			    meeting->place, strerror(last_err ?: ETIMEDOUT));
}

bool meet_call(struct peer *peer, const struct meeting *meeting)
{
	enum heard heard = HEARD_PART;
	struct visitor listener = {};

	waiter_say(peer->waiter, "calling %s", meeting->place);
	if (!keep_calling(peer, meeting) || !greet(peer, meeting->token))
		return false;
	listener.fd = peer->fd;
	while (heard == HEARD_PART &&
	       waiter_poll_one(peer->waiter, peer->fd, POLLIN, peer->deadline))
		heard = hear(&listener);
	if (heard == HEARD_GREETING)
		return check_version(peer, &listener.greeting);
	return peer_give_up(
		peer, "%s %s", meeting->place,
		heard == HEARD_PART ?
			"sent no greeting before the timeout" :
		heard == HEARD_RUBBISH ?
			"is not ibv_health selftest" :
			"hung up on our greeting, as it does if IBV_HEALTH_TOKEN is not its own");
}

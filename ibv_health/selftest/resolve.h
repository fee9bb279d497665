/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Turns [HOST:]PORT into socket addresses. */
#ifndef IBV_HEALTH_SELFTEST_RESOLVE_H
#define IBV_HEALTH_SELFTEST_RESOLVE_H

#include <stdint.h>
#include <sys/socket.h>

#include "base/vec.h"

#define RESOLVE_MAX 8

struct resolved {
	int error; /* from getaddrinfo() */
	size_t count;
	struct socket_address {
		struct sockaddr_storage address;
		socklen_t len;
	} at[RESOLVE_MAX];
};

/* An IPv6 address is in brackets. *host is NULL, or for the caller to free. */
bool resolve_parse(const char *text, char **host, uint16_t *port);
/* No host stands for every address of ours. Returns NULL, or why it failed. */
const char *resolve(const char *host, uint16_t port, uint64_t deadline,
		    struct resolved *resolved);

#endif

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Turns [HOST:]PORT into socket addresses, in a child: DNS knows no deadline. */
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/parse.h"
#include "reader/child.h"
#include "selftest/resolve.h"

bool resolve_parse(const char *text, char **host, uint16_t *port)
{
	const char *colon = strrchr(text, ':');
	size_t len = colon ? colon - text : 0;
	uint64_t number;

	*host = NULL;
	if (!parse_u64(colon ? colon + 1 : text, &number) || !number ||
	    number > UINT16_MAX)
		return false;
	*port = number;
	if (len > 2 && text[0] == '[' && text[len - 1] == ']')
		*host = xstrndup(text + 1, len - 2);
	else if (len && strcspn(text, ":[]") == len)
		*host = xstrndup(text, len);
	return *host || !colon;
}

static void __attribute__((noreturn))
look_up(const char *host, uint16_t port, int fd)
{
	const struct addrinfo hints = { .ai_flags = AI_PASSIVE | AI_NUMERICSERV,
					.ai_socktype = SOCK_STREAM };
	struct resolved resolved = {};
	struct addrinfo *one = NULL;
	char service[8];

	snprintf(service, sizeof(service), "%u", port);
	resolved.error = getaddrinfo(host, service, &hints, &one);
	for (; one && resolved.count < RESOLVE_MAX; one = one->ai_next) {
		struct socket_address *to = &resolved.at[resolved.count++];

		memcpy(&to->address, one->ai_addr, one->ai_addrlen);
		to->len = one->ai_addrlen;
	}
	_exit(file_write_all(fd, &resolved, sizeof(resolved)));
}

const char *resolve(const char *host, uint16_t port, uint64_t deadline,
		    struct resolved *resolved)
{
	char *bytes = NULL;
	int fds[2], err;
	size_t len = 0;
	pid_t child;

	if (pipe2(fds, O_CLOEXEC))
		return strerror(errno);
	child = child_fork(&fds[1]);
	if (!child)
		look_up(host, port, fds[1]);
	err = errno;
	close(fds[1]);
	if (child < 0) {
		close(fds[0]);
		return strerror(err);
	}
	err = file_slurp_fd(fds[0], sizeof(*resolved), deadline_left(deadline),
			    &bytes, &len);
	child_end(child, fds[0]);
	if (len == sizeof(*resolved))
		memcpy(resolved, bytes, len);
	free(bytes);
	if (len != sizeof(*resolved))
		return strerror(err ?: EIO);
	return resolved->error ? gai_strerror(resolved->error) : NULL;
}

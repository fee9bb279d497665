// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A port's or a host's address, in one spelling. */
#include <arpa/inet.h>
#include <ctype.h>
#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/alloc.h"
#include "base/parse.h"
#include "base/text.h"
#include "model/address.h"

#define LAST_UNICAST_LID 0xbfff

static char *parse_ip(char *text)
{
	char spelled[INET6_ADDRSTRLEN];
	struct in6_addr six;
	struct in_addr four;

	if (inet_pton(AF_INET6, text, &six) == 1) {
		if (!IN6_IS_ADDR_V4MAPPED(&six))
			return xstrdup(inet_ntop(AF_INET6, &six, spelled,
						 sizeof(spelled)));
		four.s_addr = six.s6_addr32[3];
	} else {
		*strchrnul(text, ':') = '\0';
		if (inet_pton(AF_INET, text, &four) != 1)
			return NULL;
	}
	return xstrdup(inet_ntop(AF_INET, &four, spelled, sizeof(spelled)));
}

/* Mooncake prints each byte of a GID: "fe:80:00:...". */
static void join_bytes(char *word)
{
	enum {
		GID_BYTES = 16
	};
	char *out = word;

	if (strlen(word) != 3 * GID_BYTES - 1)
		return;
	for (size_t i = 1; i < GID_BYTES; i++)
		if (word[3 * i - 1] != ':')
			return;
	for (size_t i = 0; word[i]; i++)
		if (i % 6 != 2)
			*out++ = word[i];
	*out = '\0';
}

char *address_parse(const char *text)
{
	char *copy = xstrdup(text), *word = text_trim(copy), *address;
	char *rest = text_after(word, "lid") ?: text_after(word, "gid");
	uint64_t lid;

	if (rest) {
		rest += *rest == ':' || *rest == '=';
		word = text_trim(rest);
	}
	word += *word == '[';
	word[strcspn(word, "]<%/,")] = '\0';
	join_bytes(word);
	if (!parse_u64(word, &lid))
		address = parse_ip(word);
	else if (lid && lid <= LAST_UNICAST_LID)
		address = xasprintf("%" PRIu64, lid);
	else
		address = NULL;
	free(copy);
	return address;
}

bool address_matches(const char *recorded, const char *address)
{
	const char *dash = strchr(recorded, '-');
	uint64_t lid;

	if (!dash || !parse_u64(address, &lid))
		return !strcmp(recorded, address);
	return strtoull(recorded, NULL, 10) <= lid &&
	       lid <= strtoull(dash + 1, NULL, 10);
}

bool address_split_gid(const char *address, uint64_t *prefix, uint64_t *guid)
{
	uint64_t halves[2] = {};
	bool is_gid = inet_pton(AF_INET6, address, halves) == 1;

	*prefix = be64toh(halves[0]);
	*guid = be64toh(halves[1]);
	return is_gid;
}

const char *address_type(const char *address)
{
	if (strchr(address, ':'))
		return "gid";
	return strchr(address, '.') ? "ip" : "lid";
}

bool host_names_match(const char *a, const char *b)
{
	size_t len = MIN(strlen(a), strlen(b));

	if (strncmp(a, b, len) != 0)
		return false;
	return a[len] == b[len] ||
	       ((a[len] ?: b[len]) == '.' && !isdigit((unsigned char)*a));
}

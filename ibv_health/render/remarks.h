/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Things to say of hosts, of which those with the same words are said once. */
#ifndef IBV_HEALTH_RENDER_REMARKS_H
#define IBV_HEALTH_RENDER_REMARKS_H

#include <stdint.h>

#include "base/vec.h"

struct remark {
	char *words;
	const char *host;
	const char *device; /* or NULL */
	uint64_t from_ms, to_ms; /* or 0; an end of UINT64_MAX is none */
};

struct remarks {
	struct remark *at;
	size_t len, cap;
};

/* Prints so many lines at most, under the heading unless there is none. Frees them. */
void remarks_print(FILE *out, const char *heading, struct remarks *remarks,
		   size_t most, const char *time_format);

#endif

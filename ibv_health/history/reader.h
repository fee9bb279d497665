/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads a history directory in the order of recording, even as it is written. */
#ifndef IBV_HEALTH_HISTORY_READER_H
#define IBV_HEALTH_HISTORY_READER_H

#include "model/sample.h"

struct history_query {
	const char *path;
	uint64_t since_ms, until_ms; /* both inclusive */
	bool quiet; /* about damage */
	/* Gets each sample, with a gap before it as an event. False stops. */
	bool (*take)(void *context, struct sample *sample, const char *host);
	void *context;
};

struct history_result {
	size_t segments; /* in the directory */
	size_t damaged; /* among those that were opened */
	uint64_t samples;
};

/* Names each damaged segment and goes on. Returns 0 or a positive errno. */
int history_read(const struct history_query *query,
		 struct history_result *result);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads nodes' answers in JSON, as pdsh, clush or srun gathered them. */
#ifndef IBV_HEALTH_SAVED_ANSWERS_H
#define IBV_HEALTH_SAVED_ANSWERS_H

#include "model/json.h"

/* What becomes of each node's part of the text. */
struct answer_sink {
	const char *command; /* that the nodes run */
	/*
	 * Returns NULL, or what is wrong with the document. label is the launcher's
	 * name for the host, which is the one that the user knows; or NULL.
	 */
	const char *(*take)(void *context, struct json_object *document,
			    const char *label);
	/* For a host that failed, perhaps besides answering. If silent, it gave no sign of life. */
	void (*miss)(void *context, const char *host, const char *why,
		     bool is_silent);
	void *context;
};

/* Changes the len bytes and their final NUL. Returns how many answered. */
size_t answers_parse(char *bytes, size_t len, const struct answer_sink *sink);
/* "-" is standard input. False after a message, also if no node answered. */
bool answers_read(const char *path, const struct answer_sink *sink);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads other programs' listings, as people save and paste them, into hosts. */
#ifndef IBV_HEALTH_SAVED_TEXT_H
#define IBV_HEALTH_SAVED_TEXT_H

#include "model/host.h"
#include "model/selection.h"

#define SAVED_TEXT_MAX_SIZE (256 << 20)

struct saved_text;

struct saved_output {
	const struct selection *selection;
	struct hosts *hosts;
	/* If set, it is called before each new host, and may change the selection. */
	void (*coming)(void *context, const char *name);
	/* If set, it is called after each new host, and may free what that holds. */
	void (*added)(void *context);
	void *context;
};

struct saved_text *saved_text_begin(void);
/* The text may be cut into pieces anywhere. */
void saved_text_add(struct saved_text *parser, const char *bytes, size_t len);
/* Makes saved_text_end() give this reason, and no host. */
void saved_text_fail(struct saved_text *parser, const char *reason);
/*
 * Frees the parser, and adds a host for each that a prefix, a banner or a prompt
 * names, sorted by name. Returns NULL, or why there is no host at all, for the
 * caller to free.
 */
char *saved_text_end(struct saved_text *parser,
		     const struct saved_output *output);

#endif

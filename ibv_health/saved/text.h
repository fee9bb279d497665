/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads other programs' listings, as people save and paste them, into hosts. */
#ifndef IBV_HEALTH_SAVED_TEXT_H
#define IBV_HEALTH_SAVED_TEXT_H

#include "model/host.h"
#include "model/selection.h"

#define SAVED_TEXT_MAX_SIZE (256 << 20)

/*
 * Takes over len bytes and a final NUL. There is a host for each that a prefix, a
 * banner or a prompt names, sorted by name. Returns NULL, or why there is no host at all, for the
 * caller to free.
 */
char *saved_text_parse(char *bytes, size_t len,
		       const struct selection *selection, struct hosts *hosts);

#endif

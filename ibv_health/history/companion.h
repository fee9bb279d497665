/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Adds who ran what to the samples of a segment, from the file beside it. */
#ifndef IBV_HEALTH_HISTORY_COMPANION_H
#define IBV_HEALTH_HISTORY_COMPANION_H

#include "history/stream.h"

/* Set the stream, and zero the rest. */
struct companion {
	struct stream *stream;
	bool is_ahead; /* its sample is later than the segment's */
};

void companion_merge(struct companion *companion, struct sample *sample);

#endif

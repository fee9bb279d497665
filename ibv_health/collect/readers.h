/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The sampling process: a thread for each device, so that one that is stuck
 * holds up no other. For each request it sends a length, an errno and the number
 * of devices; then for each a name, an answer and the values that it announces.
 */
#ifndef IBV_HEALTH_COLLECT_READERS_H
#define IBV_HEALTH_COLLECT_READERS_H

#include "model/selection.h"

struct round_request {
	/* Devices are waited for until none has answered for this long. */
	uint64_t patience_ms;
	uint64_t timeout_ms;
};

enum answer_kind {
	ANSWER_WHOLE,
	ANSWER_VALUES,
	ANSWER_LATE,
	ANSWER_TIMED_OUT,
};

struct answer {
	uint64_t id;
	uint64_t kind; /* enum answer_kind */
};

void readers_serve(int fd, const struct selection *selection)
	__attribute__((noreturn));

#endif

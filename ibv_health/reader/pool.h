/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The threads of the reading process. One that is stuck holds up no other task. */
#ifndef IBV_HEALTH_READER_POOL_H
#define IBV_HEALTH_READER_POOL_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Set the first two members, and zero the rest. */
struct task {
	void (*run)(struct task *task);
	bool may_lag; /* when only such are left, a round has a tenth of its patience */
	struct task *next;
	uint64_t round;
	bool queued, running;
};

/* With frugal, CPU time counts for more than how soon a round ends. */
void pool_init(bool frugal);
/* Makes it part of this round. It must not be busy. Any thread may call it. */
void pool_add(struct task *task);
/* Runs the round's tasks until all have ended, or none has for patience_ms. */
void pool_run(uint64_t patience_ms, uint64_t deadline);
bool pool_is_busy(const struct task *task);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The writer's work that waits for the disk, on a thread of its own. */
#ifndef IBV_HEALTH_HISTORY_CHORES_H
#define IBV_HEALTH_HISTORY_CHORES_H

#include <pthread.h>

#include "history/link_days.h"
#include "history/shelf.h"

struct chores {
	/* What to do. While it runs, these are the thread's. */
	struct shelf ports, holders; /* with descriptors of their own */
	bool restricts_old;
	uint64_t seal_before; /* the number of the open segment; 0 to seal none */
	bool quiet; /* about a seal that fails */
	struct link_days days; /* afterwards, those that could not be saved */
	int days_error;

	pthread_t thread;
	bool is_running, has_thread;
};

/* Takes copies of the shelves. */
void chores_start(struct chores *chores, const struct shelf *ports,
		  const struct shelf *holders);
/* Whether they were running, and have now ended. */
bool chores_finish(struct chores *chores, bool wait);

#endif

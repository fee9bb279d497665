/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the node's judges share: their faults, and the repairs that end them. */
#ifndef IBV_HEALTH_VERDICT_MEMORY_H
#define IBV_HEALTH_VERDICT_MEMORY_H

#include <sys/stat.h>

#include "track/state_file.h"

#define REPAIRS_FILE NODE_STATE_DIR "/ibv_health-repaired" STATE_SUFFIX
#define RECORDER_DIR NODE_STATE_DIR "/ibv_health"
#define RECORDER_FILE RECORDER_DIR "/record" STATE_SUFFIX

/* Before the first tracker_update(): applies the node's repairs. */
void memory_take_repairs(struct tracker *tracker, const struct host *host);
/*
 * After each later one: applies those that are new, and adds an event for each.
 * seen is the file as it was the last time, and starts as zeros. Those from before
 * the first round are new only to a tracker that knows_earlier ones.
 */
void memory_follow_repairs(struct tracker *tracker, const struct host *host,
			   struct stat *seen, bool knows_earlier);
/* Those of this boot, for the caller to free. */
struct repairs memory_read_repairs(const struct host *host);

/*
 * For a run without a state file, in place of memory_take_repairs(): goes on from
 * what the node's recorder and hooks remember. Their states also go into held,
 * since they may rest on options that this run does not have.
 */
void memory_adopt(struct tracker *tracker, const struct host *host,
		  struct report *held);
/* Adds, as notices, what was held and is not in the verdict. Empties held. */
void memory_report_held(struct report *held, struct report *report);

#endif

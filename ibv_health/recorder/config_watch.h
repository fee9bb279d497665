/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Keeps a running recorder to the configuration that every other judge reads anew. */
#ifndef IBV_HEALTH_RECORDER_CONFIG_WATCH_H
#define IBV_HEALTH_RECORDER_CONFIG_WATCH_H

#include "config/run_config.h"

/* A zeroed one is ready. */
struct config_watch {
	uint64_t due_ms; /* on CLOCK_MONOTONIC */
	/* New files wait for a reading of what their [match] sections ask. */
	struct config_files next;
	bool has_next;
	char *error; /* that was last told */
};

/*
 * After each reading of the host, which must have the sources of config->files and of
 * watch->next. Returns whether it has called run_config_apply().
 */
bool config_watch_follow(struct config_watch *watch, struct run_config *config,
			 const struct host *host);
void config_watch_free(struct config_watch *watch);

#endif

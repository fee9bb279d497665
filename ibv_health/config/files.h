/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds the files of the configuration, and applies those that match a host. */
#ifndef IBV_HEALTH_CONFIG_FILES_H
#define IBV_HEALTH_CONFIG_FILES_H

#include "config/config.h"

#define CONFIG_PATH "/etc/rdma/ibv_health.conf"
#define CONFIG_DIR "/etc/rdma/ibv_health.d"

struct config_file {
	char *path, *bytes;
	size_t len;
	struct match match;
	bool applies;
};

/* Where they are. The strings are borrowed. */
struct config_place {
	/* This machine's file or directory; NULL for the examined host's own. */
	const char *path;
	const char *root; /* of that host, for messages; or NULL */
};

struct config_files {
	VEC(struct config_file) all; /* in the order in which they are read */
	source_set sources; /* that their [match] sections need */
};

/*
 * Loads the files and checks them all, whether they will match or not. Returns NULL,
 * or an error for the caller to free.
 */
char *config_files_load(struct config_files *files, struct config_place place,
			uint64_t timeout_ms);
bool config_files_same(const struct config_files *a,
		       const struct config_files *b);

/* Decides which apply. Returns whether that has changed. */
bool config_files_match(struct config_files *files, const struct host *host);
/* Reads those that apply into config, and adds their paths to applied. */
void config_files_apply(const struct config_files *files,
			struct config_values *config, struct strings *applied);
/* Of those that apply: the GPU product that they name and nothing describes, as a copy; or NULL. */
char *config_files_unknown_gpu(const struct config_files *files);
void config_files_free(struct config_files *files);

#endif

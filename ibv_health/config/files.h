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

struct config_files {
	VEC(struct config_file) all; /* in the order in which they are read */
	source_set sources; /* that their [match] sections need */
};

/*
 * Each loads the files and checks them all, whether they will match or not: those
 * of the examined host, or else this machine's file or directory. Returns NULL, or
 * an error for the caller to free. root goes before a path in that message.
 */
char *config_files_load_default(struct config_files *files, const char *root,
				uint64_t timeout_ms);
char *config_files_load(struct config_files *files, const char *path,
			uint64_t timeout_ms);

/* Decides which apply. Returns whether that has changed. */
bool config_files_match(struct config_files *files, const struct host *host);
/* Reads those that apply into config, and adds their paths to applied. */
void config_files_apply(const struct config_files *files,
			struct config_values *config, struct strings *applied);
void config_files_free(struct config_files *files);

#endif

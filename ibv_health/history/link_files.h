/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Keeps the links by day in a file for each month. */
#ifndef IBV_HEALTH_HISTORY_LINK_FILES_H
#define IBV_HEALTH_HISTORY_LINK_FILES_H

#include "history/link_days.h"

#define LINKS_DIR "links"

/*
 * Adds the rows to their files, and takes out of days those that it has saved. It
 * waits for the disk. Returns 0 or a positive errno; path is for messages.
 */
int link_files_save(int history_dir, const char *path, struct link_days *days);

#endif

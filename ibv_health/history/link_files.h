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
/*
 * Hands over every row of the months that have those days, the earliest first. It
 * returns an error as link_table_read() does, or that of a file.
 */
int link_files_read(int history_dir, uint64_t first_day, uint64_t last_day,
		    link_day_fn *take, void *context);

#endif

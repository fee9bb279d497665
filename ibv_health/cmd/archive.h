/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the commands that read a history share: the directories, and the window of time. */
#ifndef IBV_HEALTH_CMD_ARCHIVE_H
#define IBV_HEALTH_CMD_ARCHIVE_H

#include "cmd/cli.h"
#include "history/reader.h"

#define ARCHIVE_OPTIONS(archive)                                   \
	{ "dir", "DIR", "a history; repeatable (" HISTORY_DIR ")", \
	  SETTING_LIST, &(archive)->dirs },                        \
		{ "since", "TIME",                                 \
		  "from then on: -10m, 14:05, '2026-01-05 14:05'", \
		  SETTING_STRING, &(archive)->since },             \
	{                                                          \
		"until", "TIME", "up to then", SETTING_STRING,     \
			&(archive)->until                          \
	}

struct archive {
	struct strings dirs;
	char *since, *until;
	struct window window;
};

/* After cli_parse(): reads the times, and gives it a directory. Exits on an error. */
void archive_finish_options(struct archive *archive, const struct cli *cli);
void archive_free(struct archive *archive);

#endif

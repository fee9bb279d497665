/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Gets the hosts that a command examines: this one, a sysroot or saved text. */
#ifndef IBV_HEALTH_CMD_SOURCE_H
#define IBV_HEALTH_CMD_SOURCE_H

#include "cmd/cli.h"
#include "collect/collect.h"

/* This host or the sysroot, with the command's selection and timeout. */
void source_collect(const struct cli *cli, unsigned int what,
		    struct host *host);
/* The hosts in --from-ibstat. Returns NULL, or an error for the caller to free. */
char *source_read_text(const struct cli *cli, struct hosts *hosts);
/* One host, or all of those in --from-ibstat. False after an error message. */
bool source_read(const struct cli *cli, unsigned int what, struct hosts *hosts);

/* Says on standard error why values are unknown. Returns whether any are. */
bool source_report_problems(const struct host *host);
/* Names each selected device or port that the host lacks. True if any. */
bool source_report_missing(const struct cli *cli, const struct host *host);

#endif

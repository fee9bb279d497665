/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Gets the hosts that a command examines: this one, a sysroot or saved text. */
#ifndef IBV_HEALTH_CMD_HOSTS_H
#define IBV_HEALTH_CMD_HOSTS_H

#include "cmd/cli.h"
#include "render/cluster.h"

/* One round of this host or the sysroot. */
void hosts_collect(const struct cli *cli, source_set wanted, struct host *host);
/*
 * The hosts in --from-ibstat, with their verdicts. For the text format only the
 * first keeps its devices. Returns NULL, or an error for the caller to free.
 */
char *hosts_judge_text(struct cli *cli, struct cluster *cluster);
/* One host, or all of those in --from-ibstat. False after an error message. */
bool hosts_read(struct cli *cli, source_set wanted, struct hosts *hosts);

/* Names switch ports, if there is a topology. One that fails changes no verdict. */
void hosts_add_far_ends(struct cli *cli, const struct host *host,
			struct report *report);
/* Exits if the policy names a GPU product that is not known. */
void hosts_check_gpu(const struct cli *cli);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Gets the hosts that a command examines: this one, a sysroot or saved text. */
#ifndef IBV_HEALTH_CMD_HOSTS_H
#define IBV_HEALTH_CMD_HOSTS_H

#include "cmd/cli.h"
#include "reader/reader.h"
#include "render/cluster.h"

/* With the command's selection and timeout. */
struct reader_options hosts_options(const struct cli *cli);
/* What a verdict under its policy needs, short of opening a device. */
source_set hosts_verdict_sources(const struct cli *cli);
/* One round of this host or the sysroot. */
void hosts_collect(const struct cli *cli, source_set wanted, struct host *host);
/*
 * The hosts in --from-ibstat, with their verdicts. For the text format only the
 * first keeps its devices. Returns NULL, or an error for the caller to free.
 */
char *hosts_judge_text(struct cli *cli, struct cluster *cluster);
/* One host, or all of those in --from-ibstat. False after an error message. */
bool hosts_read(struct cli *cli, source_set wanted, struct hosts *hosts);

/*
 * Puts mlx5_2 before mlx5_10, for a table. It is the last step before printing:
 * afterwards no device can be looked up by its name.
 */
void hosts_order_for_table(struct host *host);

/* Says on standard error why values are unknown. Returns whether any are. */
bool hosts_report_problems(const struct host *host);
/* Names each selected device or port that the host lacks. True if any. */
bool hosts_report_missing(const struct cli *cli, const struct host *host);
/* Exits if the policy names a GPU product that is not known. */
void hosts_check_gpu(const struct cli *cli);

#endif

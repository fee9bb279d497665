/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the commands that merge nodes' answers share: --from and --nodes. */
#ifndef IBV_HEALTH_CMD_FAN_OUT_H
#define IBV_HEALTH_CMD_FAN_OUT_H

#include "cmd/cli.h"
#include "saved/answers.h"

#define FAN_OUT_OPTIONS(fan_out)                                              \
	{ "from", "FILE", "merge nodes' --json answers; - is standard input", \
	  SETTING_LIST, &(fan_out)->from },                                   \
	{                                                                     \
		"nodes", "LIST", "those that should answer, as n[1-64]",      \
			SETTING_LIST, &(fan_out)->sets                        \
	}

struct fan_out {
	struct strings from, sets;
	struct strings nodes; /* in those sets */
};

/* After cli_parse(). Exits on an error. */
void fan_out_finish_options(struct fan_out *fan_out, const struct cli *cli);
/*
 * Reads the answers, and then calls each of the nodes missing, for a roll call to
 * settle. False after a message.
 */
bool fan_out_gather(const struct fan_out *fan_out,
		    const struct answer_sink *sink);
void fan_out_free(struct fan_out *fan_out);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The commands, each defined in the file of its name. */
#ifndef IBV_HEALTH_CMD_COMMANDS_H
#define IBV_HEALTH_CMD_COMMANDS_H

#include "cmd/cli.h"

extern const struct command cmd_baseline;
extern const struct command cmd_check;
extern const struct command cmd_count;
extern const struct command cmd_doctor;
extern const struct command cmd_explain;
extern const struct command cmd_history;
extern const struct command cmd_record;
extern const struct command cmd_repaired;
extern const struct command cmd_review;
extern const struct command cmd_selftest;
extern const struct command cmd_snapshot;
extern const struct command cmd_versions;
extern const struct command cmd_watch;

#endif

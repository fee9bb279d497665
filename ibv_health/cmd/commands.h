/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The commands, each defined in the file of its name. */
#ifndef IBV_HEALTH_CMD_COMMANDS_H
#define IBV_HEALTH_CMD_COMMANDS_H

#include "cmd/cli.h"

extern const struct command cmd_baseline __attribute__((weak));
extern const struct command cmd_check __attribute__((weak));
extern const struct command cmd_count __attribute__((weak));
extern const struct command cmd_doctor __attribute__((weak));
extern const struct command cmd_history __attribute__((weak));
extern const struct command cmd_record __attribute__((weak));
extern const struct command cmd_selftest __attribute__((weak));
extern const struct command cmd_snapshot __attribute__((weak));
extern const struct command cmd_versions __attribute__((weak));
extern const struct command cmd_watch __attribute__((weak));

#endif

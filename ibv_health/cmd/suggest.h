/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which command a mistyped word was meant to be. */
#ifndef IBV_HEALTH_CMD_SUGGEST_H
#define IBV_HEALTH_CMD_SUGGEST_H

#include "cmd/cli.h"

/* It is no row of the command table, as it only passes --help to one. */
#define HELP_COMMAND "help"

/* Names the nearest command on standard error. False if none is near. */
bool suggest_command(const struct command *const *commands, const char *word);

#endif

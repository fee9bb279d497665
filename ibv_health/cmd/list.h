/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The two ibstat forms. */
#ifndef IBV_HEALTH_CMD_LIST_H
#define IBV_HEALTH_CMD_LIST_H

#include "cmd/cli.h"

/* ibv_health with no command word, and "ibv_health ibstat". */
extern const struct command cmd_list, cmd_ibstat;

/* The commands that the plain form's --help names, ending with NULL. */
void list_set_commands(const struct command *const *commands);

#endif

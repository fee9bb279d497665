/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The role of each port, as far as saved text shows it. */
#ifndef IBV_HEALTH_SAVED_ROLES_H
#define IBV_HEALTH_SAVED_ROLES_H

#include "model/host.h"

/* The host must still have all of its cards, selected or not. */
void saved_assign_roles(struct host *host, const struct selection *selection);

#endif

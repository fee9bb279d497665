/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Whether this process runs in a container. */
#ifndef IBV_HEALTH_SOURCE_CONTAINER_H
#define IBV_HEALTH_SOURCE_CONTAINER_H

#include <stdbool.h>

bool in_container(void);
/* Whether someone chose its device nodes, where the kernel would make them all. */
bool has_own_dev(void);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Sets of hosts as clush and dshbak fold them: "gpu[01-04,09],login1". */
#ifndef IBV_HEALTH_SAVED_NODESET_H
#define IBV_HEALTH_SAVED_NODESET_H

#include "base/vec.h"

#define NODESET_MAX 100000

/*
 * Adds the names. Returns EINVAL if the text is neither such a set nor a host's
 * name, or E2BIG if it has over NODESET_MAX hosts; then it adds nothing.
 */
int nodeset_expand(const char *text, struct strings *names);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Makes one card and one port of each that the text mentions several times. */
#ifndef IBV_HEALTH_SAVED_MERGE_H
#define IBV_HEALTH_SAVED_MERGE_H

#include "model/host.h"
#include "model/selection.h"

/* Leaves them sorted, and only those that are selected. */
void saved_merge(struct host *host, const struct selection *selection);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Says on standard error what a host lacks, or would not tell. */
#ifndef IBV_HEALTH_RENDER_PROBLEMS_H
#define IBV_HEALTH_RENDER_PROBLEMS_H

#include "model/host.h"
#include "model/selection.h"

/* Says why values are unknown. Returns whether any are. */
bool print_host_problems(const struct host *host);
/* Names each selected device or port that the host lacks. True if any. */
bool print_missing_devices(const struct selection *selection,
			   const struct host *host);

#endif

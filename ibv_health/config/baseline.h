/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Writes a configuration that describes a known-good node. */
#ifndef IBV_HEALTH_CONFIG_BASELINE_H
#define IBV_HEALTH_CONFIG_BASELINE_H

#include "model/host.h"
#include "model/selection.h"

/* To standard output, or returns false after a message. Reorders the devices. */
bool baseline_print(const struct selection *selection, struct host *host);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What changed while no recorder ran. */
#ifndef IBV_HEALTH_HISTORY_GAP_H
#define IBV_HEALTH_HISTORY_GAP_H

#include "model/sample.h"

/* Adds an event for each difference from the port samples that stood before the gap. */
void gap_add_changes(struct sample *sample, const struct port_samples *before);

#endif

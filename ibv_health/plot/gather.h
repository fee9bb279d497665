/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads histories into a picture. */
#ifndef IBV_HEALTH_PLOT_GATHER_H
#define IBV_HEALTH_PLOT_GATHER_H

#include "history/reader.h"
#include "plot/plot.h"

/* For each sample of a first reading, which finds the time axis. */
void plot_widen(struct plot *plot, const struct sample *sample);
/* The second reading, which bins the samples as it goes. */
void plot_gather(struct plot *plot, const struct strings *dirs,
		 struct window window, uint64_t step_ms);

#endif

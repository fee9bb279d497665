/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Draws each port's traffic in a strip of its own, all on one scale. */
#ifndef IBV_HEALTH_PLOT_STRIPS_H
#define IBV_HEALTH_PLOT_STRIPS_H

#include "plot/plot.h"

int strips_height(const struct plot *plot);
void strips_print(FILE *out, const struct plot *plot, int top);

#endif

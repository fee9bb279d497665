/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What each port carried and lost since its last reading, as lines for a log. */
#ifndef IBV_HEALTH_RENDER_TRAFFIC_H
#define IBV_HEALTH_RENDER_TRAFFIC_H

#include <stdio.h>

#include "render/view.h"

/* The sample is a tracker's, whose last reading may come from a state file. */
void traffic_print(FILE *out, const struct view *view,
		   const struct sample *sample);

#endif

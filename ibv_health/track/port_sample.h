/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What one port did since its last reading: its link, rises and drops. */
#ifndef IBV_HEALTH_TRACK_PORT_SAMPLE_H
#define IBV_HEALTH_TRACK_PORT_SAMPLE_H

#include "model/host.h"
#include "model/sample.h"

/* With no port, the device's own counters. Drops are kept for keep_ms. */
void track_port(struct sample *sample, struct port_sample *ps,
		const struct device *device, const struct port *port,
		uint64_t keep_ms);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* ibstat's text, with ??? for what could not be read. */
#ifndef IBV_HEALTH_RENDER_IBSTAT_H
#define IBV_HEALTH_RENDER_IBSTAT_H

#include "model/host.h"

/* Of ibstat's options, the one that comes later here wins. */
enum ibstat_view {
	IBSTAT_FULL,
	IBSTAT_ONE_PORT, /* the device holds just the port that was asked for */
	IBSTAT_SHORT,
	IBSTAT_NAMES,
	IBSTAT_GUIDS,
};

void ibstat_print(FILE *out, const struct host *host, enum ibstat_view view);
/* With more than one host, each line starts with "host: ", as from pdsh. */
void ibstat_print_hosts(FILE *out, const struct hosts *hosts,
			enum ibstat_view view);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The JSON of gpud's ibstat package, for programs written against it. */
#ifndef IBV_HEALTH_RENDER_IBSTAT_JSON_H
#define IBV_HEALTH_RENDER_IBSTAT_JSON_H

#include "model/finding.h"
#include "model/host.h"

/* "errors" holds what could not be read, and the report's worse findings. */
void ibstat_json_print(FILE *out, const struct host *host,
		       const struct report *report);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A host, and the report on it, as JSON; schema/host.json describes it. */
#ifndef IBV_HEALTH_RENDER_HOST_JSON_H
#define IBV_HEALTH_RENDER_HOST_JSON_H

#include "model/finding.h"
#include "model/host.h"
#include "model/json.h"

/* With a report it also has the status, the findings and the counters. */
struct json_object *json_host(const struct host *host,
			      const struct report *report);
/* Adds "findings". */
void json_put_findings(struct json_object *document,
		       const struct report *report);

/* One host's document, or with more a document that has them as "hosts". */
void json_print_hosts(FILE *out, const struct hosts *hosts);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The output of "versions"; schema/versions.json describes the JSON. */
#ifndef IBV_HEALTH_VERSIONS_PRINT_H
#define IBV_HEALTH_VERSIONS_PRINT_H

#include "model/finding.h"
#include "model/host.h"
#include "versions/past.h"

void versions_print_text(FILE *out, const struct host *host,
			 const struct report *report, bool colour);
void versions_print_json(FILE *out, const struct host *host,
			 const struct report *report);
/* The same from the record; schema/versions-past.json describes that. */
void past_print_text(FILE *out, const struct past *past);
void past_print_json(FILE *out, const struct past *past);

#endif

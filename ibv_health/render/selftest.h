/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The output of "selftest"; schema/selftest.json describes the JSON. */
#ifndef IBV_HEALTH_RENDER_SELFTEST_H
#define IBV_HEALTH_RENDER_SELFTEST_H

#include "model/finding.h"
#include "model/selftest.h"

void selftest_print_text(FILE *out, const struct selftest *test,
			 const struct report *report, bool colour);
void selftest_print_json(FILE *out, const char *host,
			 const struct selftest *test,
			 const struct report *report);

#endif

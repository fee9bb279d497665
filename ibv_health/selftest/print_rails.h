/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The output of "selftest" between two hosts. */
#ifndef IBV_HEALTH_SELFTEST_PRINT_RAILS_H
#define IBV_HEALTH_SELFTEST_PRINT_RAILS_H

#include "model/json.h"
#include "selftest/rails.h"

void rails_print_text(FILE *out, const struct rails *rails,
		      const struct report *report, bool colour);
/* A header, a row for each rail, and one for each fault of the test as a whole. */
void rails_print_csv(FILE *out, const struct rails *rails,
		     const struct report *report);
struct json_object *json_rails(const struct rails *rails,
			       const struct report *report);
/* Adds "peer" and "rails" to the document of a test on one host. */
void json_put_no_rails(struct json_object *document);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The output of "selftest"; schema/selftest.json describes the JSON. */
#ifndef IBV_HEALTH_SELFTEST_PRINT_H
#define IBV_HEALTH_SELFTEST_PRINT_H

#include "model/finding.h"
#include "model/json.h"
#include "render/grid.h"
#include "selftest/selftest.h"

/* The configuration can make a notice of any failure. */
#define SELFTEST_EXCUSED \
	"the test did not pass, but the configuration allows that"

void selftest_print_text(FILE *out, const struct selftest *test,
			 const struct report *report, bool colour);
struct json_object *json_selftest(const char *host, const struct selftest *test,
				  const struct report *report);

/* The parts that a rail has too. This makes a string: "mlx5_0/1". */
char *selftest_port_name(const struct selftest_end *end);
/* Four cells: the median, the 99th percentile, the bandwidth and its share. */
void selftest_add_figures(struct grid *grid, const struct selftest *test,
			  enum selftest_op op);
void json_put_selftest(struct json_object *object, const struct selftest *test);

#endif

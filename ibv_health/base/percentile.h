/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The typical one of many values. */
#ifndef IBV_HEALTH_BASE_PERCENTILE_H
#define IBV_HEALTH_BASE_PERCENTILE_H

#include <stdint.h>

#include "base/vec.h"

struct values {
	uint64_t *at;
	size_t len, cap;
};

void values_sort(struct values *values);
/* Between two values it takes the larger. With no values it is 0. It sorts them. */
uint64_t percentile(struct values *values, unsigned int percent);
/* Also frees them. */
uint64_t take_percentile(struct values *values, unsigned int percent);

#endif

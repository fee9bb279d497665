// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The typical one of many values. */
#include "base/percentile.h"

static int compare_values(const void *a, const void *b)
{
	return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

void values_sort(struct values *values)
{
	vec_sort(values, compare_values);
}

uint64_t percentile(struct values *values, unsigned int percent)
{
	values_sort(values);
	return values->len ? values->at[values->len * percent / 100] : 0;
}

uint64_t take_percentile(struct values *values, unsigned int percent)
{
	uint64_t value = percentile(values, percent);

	vec_free(values);
	return value;
}

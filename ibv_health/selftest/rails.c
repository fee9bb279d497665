// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A traffic test between two hosts. */
#include <sys/param.h>

#include "selftest/rails.h"

_Static_assert(FINDING_CODES <= RAILS_MAX_SEVERITIES, "each may be configured");

bool rails_stop(struct rails *rails, enum finding_code code, const char *fmt,
		...)
{
	va_list ap;

	if (rails->problem)
		return false;
	rails->problem_code = code;
	va_start(ap, fmt);
	rails->problem = xvasprintf(fmt, ap);
	va_end(ap);
	return false;
}

struct selftest_gates rails_gates(const struct rails *rails)
{
	const struct selftest_gates *a = &rails->terms[0].gates;
	const struct selftest_gates *b = &rails->terms[1].gates;

	return (struct selftest_gates){
		.min_mbps = MAX(a->min_mbps, b->min_mbps),
		.max_latency_ns = MIN(a->max_latency_ns ?: b->max_latency_ns,
				      b->max_latency_ns ?: a->max_latency_ns),
	};
}

const struct rail *rails_weakest(const struct rails *rails)
{
	const struct rail *weakest = NULL;

	vec_for_each(rail, &rails->list) {
		if (rail->test.outcome != SELFTEST_PASSED)
			return rail;
		if (!weakest ||
		    selftest_bits_per_second(&rail->test).value <
			    selftest_bits_per_second(&weakest->test).value)
			weakest = rail;
	}
	return weakest;
}

const char *rails_host_text(const struct rails *rails, unsigned int side)
{
	return selftest_host_text(rails->terms[side].host);
}

void rails_free(struct rails *rails)
{
	vec_for_each(rail, &rails->list)
		report_free(&rail->report);
	vec_free(&rails->list);
	free(rails->problem);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Adds samples up into longer steps. */
#include <sys/param.h>

#include "history/digest.h"

/* The span of a counter's next reading covers one that was missed. */
static void add_port_sample(struct port_sample *sum,
			    const struct port_sample *ps)
{
	vec_for_each(series, &ps->series) {
		struct series *to = port_sample_get_same(sum, ps, series);

		to->reading = series->reading;
		to->saturated |= series->saturated;
		to->at_least |= series_missed_some(series);
		if (series->delta.known || series->rise.amount) {
			to->delta = number_of(add_capped(
				to->delta.value, series_least_rise(series)));
			to->span_ms = add_capped(to->span_ms,
						 series_span(ps, series));
		}
		if (counter_is_vital(series->info) && !series->info->is_slow)
			sum->span_ms = MAX(sum->span_ms, to->span_ms);
	}
	sum->link = ps->link;
}

void sample_add(struct sample *sum, const struct sample *sample)
{
	sum->time_ms = sample->time_ms;
	sum->elapsed_ms = add_capped(sum->elapsed_ms, sample->elapsed_ms);
	vec_for_each(ps, &sample->ports)
		add_port_sample(port_samples_get_same(&sum->ports, ps), ps);
	vec_for_each(one, &sample->facts)
		if (lasting_fact_is(one, FACT_FAULT))
			lasting_facts_put(&sum->facts, one);
	events_copy(&sum->events, &sample->events);
}

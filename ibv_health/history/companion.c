// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Adds who ran what to the samples of a segment, from the file beside it. */
#include "history/companion.h"

static void take_facts(struct lasting_facts *to,
		       const struct lasting_facts *from)
{
	vec_remove_if(one, to, !part_has_fact(PART_PORTS, one),
		      lasting_fact_free(one));
	vec_for_each(one, from)
		if (!part_has_fact(PART_PORTS, one))
			lasting_facts_put(to, one);
}

void companion_merge(struct companion *companion, struct sample *sample)
{
	const struct sample *own = &companion->stream->decoder.sample;

	while (companion->is_ahead || stream_next(companion->stream)) {
		companion->is_ahead = own->time_ms > sample->time_ms;
		if (companion->is_ahead)
			return;
		if (own->facts_changed)
			take_facts(&sample->facts, &own->facts);
		sample->facts_changed |= own->facts_changed;
		events_copy(&sample->events, &own->events);
	}
}

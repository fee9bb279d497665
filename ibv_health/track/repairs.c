// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Ends what a tracker remembers of the ports that someone has repaired. */
#include "track/repairs.h"

static void repair_port(struct port_sample *ps, const struct repair *repair)
{
	if (!repair_covers(repair, ps->device, ps->port))
		return;
	vec_remove_if(drop, &ps->drops, drop->time_ms <= repair->time_ms,
		      (void)0);
	port_sample_forget_minute(ps);
}

static bool was_gone(const struct port_sample *ps, const struct repair *repair)
{
	return ps->gone_ms && ps->gone_ms <= repair->time_ms &&
	       repair_covers(repair, ps->device, ps->port);
}

static struct repair *find_place(struct repairs *repairs,
				 const struct repair *repair)
{
	vec_for_each(old, repairs)
		if (!strcmp(old->device, repair->device) &&
		    number_same(old->port, repair->port))
			return old->time_ms < repair->time_ms ? old : NULL;
	return vec_push(repairs);
}

bool repairs_add(struct tracker *tracker, const struct repair *repair)
{
	struct sample *sample = &tracker->sample;
	struct repair *own = find_place(&sample->repairs, repair);

	if (!own)
		return false;
	xreplace(&own->device, repair->device);
	own->port = repair->port;
	own->time_ms = repair->time_ms;
	if (repair->log_last.known)
		own->log_last = repair->log_last;

	vec_remove_if(fault, &sample->faults,
		      fault->seen_ms <= repair->time_ms &&
			      repair_covers(repair, fault->finding.device,
					    fault->finding.port),
		      fault_free(fault));
	vec_remove_if(ps, &sample->absent, was_gone(ps, repair),
		      port_sample_free(ps));
	vec_for_each(ps, &sample->absent)
		repair_port(ps, repair);
	vec_for_each(ps, &sample->ports)
		repair_port(ps, repair);
	tracker->faults_changed = true;
	return true;
}

void repairs_take_readings(struct tracker *tracker,
			   const struct tracker *repaired)
{
	vec_for_each(later, &repaired->sample.absent) {
		struct port_sample *ps =
			port_samples_find_key(&tracker->sample.absent, later);

		if (!ps || ps->end_ms >= later->end_ms)
			continue;
		vec_for_each(series, &later->series) {
			struct series *own =
				port_sample_get_same(ps, later, series);

			own->reading = series->reading;
			own->read_ms = series->read_ms;
		}
		ps->read_ms = later->read_ms;
		ps->end_ms = later->end_ms;
		ps->minute_from_ms = 0;
		ps->up = later->up;
		ps->tally = (struct drop_tally){};
	}
}

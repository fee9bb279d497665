// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Lets a run without a memory of its own go on from those of other judges. */
#include "track/adopt.h"

static uint64_t count_drops(const struct port_sample *ps)
{
	uint64_t count = 0;

	vec_for_each(drop, &ps->drops)
		count = add_capped(count, drop->count);
	return count;
}

/* A port sample's drops go with its readings, or some would be counted twice. */
static void adopt_port(struct tracker *tracker, struct port_sample *ps,
		       uint64_t now_ms)
{
	struct port_sample *own =
		port_samples_find_key(&tracker->sample.absent, ps);

	/* Rises since a judge stopped running would be found anew in every run. */
	if (ps->end_ms + tracker->lifetimes.quiet_ms < now_ms) {
		ps->up = false;
		ps->ever_read = 0;
		vec_remove_if(series, &ps->series,
			      series->info->role == ROLE_NONE,
			      free(series->name));
	}
	if (!own) {
		*vec_push(&tracker->sample.absent) = *ps;
		return;
	}
	own->ever_up = ps->ever_up |= own->ever_up;
	if ((ORDER(count_drops(ps), count_drops(own)) ?:
		     ORDER(ps->end_ms, own->end_ms)) > 0) {
		port_sample_free(own);
		*own = *ps;
	} else {
		port_sample_free(ps);
	}
}

static void adopt_fault(struct faults *faults, struct fault *fault)
{
	struct fault *own = faults_find(faults, &fault->finding);

	if (own && (ORDER(own->finding.severity, fault->finding.severity) ?:
			    ORDER(own->seen_ms, fault->seen_ms)) >= 0) {
		fault_free(fault);
		return;
	}
	if (own)
		fault_free(own);
	*(own ?: vec_push(faults)) = *fault;
}

void tracker_adopt(struct tracker *tracker, struct tracker *other,
		   uint64_t now_ms)
{
	struct sample *sample = &tracker->sample;

	vec_for_each(ps, &other->sample.absent)
		adopt_port(tracker, ps, now_ms);
	vec_free(&other->sample.absent);
	vec_for_each(line, &other->sample.log.lines)
		kernel_log_add(&sample->log, line);
	vec_for_each(fault, &other->sample.faults)
		adopt_fault(&sample->faults, fault);
	vec_free(&other->sample.faults);
	sample->has_past = true;
}

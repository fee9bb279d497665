// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Lets a run without a memory of its own go on from those of other judges. */
#include "track/adopt.h"

static uint64_t count_drops(const struct row *row)
{
	uint64_t count = 0;

	vec_for_each(drop, &row->drops)
		count = add_capped(count, drop->count);
	return count;
}

/* A row's drops go with its readings, or some would be counted twice. */
static void adopt_row(struct tracker *tracker, struct row *row, uint64_t now_ms)
{
	struct row *own = rows_find_key(&tracker->sample.absent, row);

	/* Rises since a judge stopped running would be found anew in every run. */
	if (row->end_ms + tracker->lifetimes.quiet_ms < now_ms) {
		row->up = false;
		row->ever_read = 0;
		vec_remove_if(series, &row->series,
			      series->info->role == ROLE_NONE,
			      free(series->name));
	}
	if (!own) {
		*vec_push(&tracker->sample.absent) = *row;
		return;
	}
	own->ever_up = row->ever_up |= own->ever_up;
	if ((ORDER(count_drops(row), count_drops(own)) ?:
		     ORDER(row->end_ms, own->end_ms)) > 0) {
		row_free(own);
		*own = *row;
	} else {
		row_free(row);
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

	vec_for_each(row, &other->sample.absent)
		adopt_row(tracker, row, now_ms);
	vec_free(&other->sample.absent);
	vec_for_each(line, &other->sample.log.lines)
		kernel_log_add(&sample->log, line);
	vec_for_each(fault, &other->sample.faults)
		adopt_fault(&sample->faults, fault);
	vec_free(&other->sample.faults);
	sample->has_past = true;
}

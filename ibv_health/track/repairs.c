// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Ends what a tracker remembers of the ports that someone has repaired. */
#include "track/repairs.h"

static void repair_row(struct row *row, const struct repair *repair)
{
	if (!repair_covers(repair, row->device, row->port))
		return;
	vec_remove_if(drop, &row->drops, drop->time_ms <= repair->time_ms,
		      (void)0);
	row_forget_minute(row);
}

static bool was_gone(const struct row *row, const struct repair *repair)
{
	return row->gone_ms && row->gone_ms <= repair->time_ms &&
	       repair_covers(repair, row->device, row->port);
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
	vec_remove_if(row, &sample->absent, was_gone(row, repair),
		      row_free(row));
	vec_for_each(row, &sample->absent)
		repair_row(row, repair);
	vec_for_each(row, &sample->rows)
		repair_row(row, repair);
	tracker->faults_changed = true;
	return true;
}

void repairs_take_readings(struct tracker *tracker,
			   const struct tracker *repaired)
{
	vec_for_each(later, &repaired->sample.absent) {
		struct row *row = rows_find_key(&tracker->sample.absent, later);

		if (!row || row->end_ms >= later->end_ms)
			continue;
		vec_for_each(series, &later->series) {
			struct series *own = row_get_same(row, later, series);

			own->reading = series->reading;
			own->read_ms = series->read_ms;
		}
		row->read_ms = later->read_ms;
		row->end_ms = later->end_ms;
		row->minute_from_ms = 0;
		row->up = later->up;
		row->tally = (struct drop_tally){};
	}
}

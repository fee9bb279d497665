// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The samples of several histories as one stream, in steps and with their surges. */
#include "base/diag.h"
#include "history/digest.h"
#include "history/surges.h"
#include "history/timeline.h"

struct timeline_source {
	struct history_reader reader;
	int err;
	char *host;
	struct surges surges;
	size_t next_surge;
	struct sample *ahead; /* read, but of the next step */
	struct sample own; /* a step, or the last gap */
	const struct sample *next;
	bool ended;
};

static void find_surges(struct timeline_source *source)
{
	const struct window *window = &source->reader.window;
	struct history_reader reader = {
		.path = source->reader.path,
		.window = { .since_ms =
				    minus_capped(window->since_ms, USUAL_MS),
			    .until_ms = window->until_ms },
		.quiet = true,
	};
	const struct sample *sample;

	if (!history_open(&reader))
		while ((sample = history_next(&reader)))
			surges_add(&source->surges, sample);
	history_close(&reader);
	surges_finish(&source->surges);
}

/* One that began before the window, and reaches into it, keeps its time. */
static void add_surges(struct timeline_source *source, struct sample *sample)
{
	for (; source->next_surge < source->surges.found.len;
	     source->next_surge++) {
		const struct surge *surge =
			&source->surges.found.at[source->next_surge];
		struct event *event;
		char *size;

		if (surge->time_ms > sample->time_ms)
			return;
		if (surge->grade == GRADE_MEMBER_DOWN ||
		    surge->grade == GRADE_FEC_CORRECTED ||
		    (surge->stands_out ? surge->end_ms : surge->time_ms) <
			    source->reader.window.since_ms)
			continue;
		size = surge_describe(surge);
		event = events_add(&sample->events, EVENT_COUNTER_ERRORS,
				   surge->time_ms, surge->device, surge->port,
				   "%s began to rise: %s", surge->counter,
				   size);
		event->counter = xstrdup(surge->counter);
		event->is_stray = !surge->stands_out;
		free(size);
	}
}

static struct sample *read_sample(struct timeline *timeline,
				  struct timeline_source *source)
{
	struct sample *sample = source->ahead;

	source->ahead = NULL;
	if (sample || source->err || !(sample = history_next(&source->reader)))
		return sample;
	sample->host = sample->host			 ?:
			       timeline->sources.len > 1 ? source->host :
							   NULL;
	add_surges(source, sample);
	timeline->samples++;
	return sample;
}

static bool ends_step(const struct timeline *timeline, const struct sample *sum,
		      const struct sample *sample)
{
	/* A picture draws a step as one stretch. */
	return step_number(sample, timeline->step_ms) !=
		       step_number(sum, timeline->step_ms) ||
	       (timeline->for_plot &&
		(events_find(&sample->events, EVENT_GAP) ||
		 events_find(&sum->events, EVENT_GAP)));
}

static const struct sample *end_source(struct timeline *timeline,
				       struct timeline_source *source)
{
	struct events *events = &source->own.events;
	bool failed;
	char *why = history_why_empty(&source->reader, source->err, &failed);
	char *denied = history_what_is_denied(&source->reader);

	if (why && !timeline->for_plot)
		diag("%s", why);
	if (denied && !timeline->for_plot)
		diag("%s: %s", source->reader.path, denied);
	free(denied);
	free(why);
	timeline->failed |= failed;
	source->ended = true;
	if (timeline->last_gap && !failed)
		history_add_last_gap(&source->reader, events);
	if (!events->len)
		return NULL;
	source->own.time_ms = events->at->time_ms + events->at->lasted_ms;
	source->own.elapsed_ms = events->at->lasted_ms;
	return &source->own;
}

static void advance(struct timeline *timeline, struct timeline_source *source)
{
	struct sample *sample =
		source->ended ? NULL : read_sample(timeline, source);

	sample_free(&source->own);
	source->own = (struct sample){ .host = source->host };
	if (!sample) {
		source->next =
			source->ended ? NULL : end_source(timeline, source);
		return;
	}
	source->next = timeline->step_ms ? &source->own : sample;
	while (timeline->step_ms && sample && !source->ahead) {
		sample_add(&source->own, sample);
		sample = read_sample(timeline, source);
		if (sample && ends_step(timeline, &source->own, sample))
			source->ahead = sample;
	}
}

void timeline_open(struct timeline *timeline, const struct strings *dirs,
		   const struct window *window)
{
	vec_for_each(dir, dirs)
		vec_push(&timeline->sources)->reader =
			(struct history_reader){ .path = *dir,
						 .window = *window,
						 .quiet = timeline->for_plot };
	vec_for_each(source, &timeline->sources) {
		source->err = history_open(&source->reader);
		source->host = dirs->len > 1 ?
				       history_host_label(&source->reader) :
				       history_host(&source->reader);
		if (timeline->surges && !source->err)
			find_surges(source);
		advance(timeline, source);
	}
}

const struct sample *timeline_next(struct timeline *timeline)
{
	struct timeline_source *first = NULL;

	if (timeline->current)
		advance(timeline, timeline->current);
	vec_for_each(source, &timeline->sources)
		if (source->next &&
		    (!first || source->next->time_ms < first->next->time_ms))
			first = source;
	timeline->current = first;
	return first ? first->next : NULL;
}

void timeline_close(struct timeline *timeline)
{
	vec_for_each(source, &timeline->sources) {
		history_close(&source->reader);
		surges_free(&source->surges);
		sample_free(&source->own);
		free(source->host);
	}
	vec_free(&timeline->sources);
}

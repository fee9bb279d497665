// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The events that wait in memory while nothing can be written. */
#include "base/text.h"
#include "history/backlog.h"

enum {
	/* Of the grave ones, and as many of the rest. */
	MAX_EVENTS = 1000,
	/* A port that flaps must not cost another port its one drop. */
	LEAST_OF_A_KIND = 4,
};

static bool is_grave(const struct event *event)
{
	static const char *const codes[] = {
		EVENT_STATE_CHANGE,	EVENT_RATE_CHANGE,
		EVENT_LINK_FLAP,	EVENT_BOND_CHANGE,
		EVENT_DEVICE_REMOVED,	EVENT_DEVICE_TIMEOUT,
		EVENT_DEVICE_RECOVERED, EVENT_KERNEL_LOG,
		EVENT_PCIE_CHANGE,	EVENT_VERDICT_CHANGE,
		EVENT_REPAIRED,
	};

	for (size_t i = 0; i < ARRAY_SIZE(codes); i++)
		if (!strcmp(event->code, codes[i]))
			return true;
	return false;
}

bool sample_is_grave(const struct sample *sample)
{
	vec_for_each(event, &sample->events)
		if (is_grave(event))
			return true;
	for (size_t i = 0; sample->facts_changed && i < sample->facts.len; i++)
		if (lasting_fact_is(&sample->facts.at[i], FACT_FAULT) &&
		    sample->facts.at[i].since_ms == sample->time_ms)
			return true;
	return false;
}

static bool is_rare(const struct backlog *backlog, const struct event *event)
{
	size_t alike = 0;

	vec_for_each(kept, &backlog->events)
		alike += !strcmp(kept->code, event->code) &&
			 !strcmp(kept->device ?: "", event->device ?: "") &&
			 number_same(kept->port, event->port);
	return alike < LEAST_OF_A_KIND && backlog->grave < 10UL * MAX_EVENTS;
}

void backlog_keep(struct backlog *backlog, enum history_part part,
		  const struct sample *sample)
{
	vec_for_each(event, &sample->events) {
		bool grave = is_grave(event);
		size_t *count = grave ? &backlog->grave : &backlog->others;

		if (!part_has_event(part, event))
			continue;
		if (*count < MAX_EVENTS || (grave && is_rare(backlog, event))) {
			events_add_copy(&backlog->events, event);
			++*count;
		} else {
			backlog->left_out++;
		}
	}
}

struct events backlog_with(const struct backlog *backlog,
			   enum history_part part, const struct sample *sample)
{
	struct events all = {};

	events_copy(&all, &backlog->events);
	if (backlog->left_out)
		events_add(
			&all,
			part == PART_PORTS ? EVENT_LEFT_OUT :
					     EVENT_HOLDERS_LEFT_OUT,
			sample->time_ms, NULL, NUMBER_UNKNOWN,
			"%zu more event%s came while nothing could be written",
			backlog->left_out, plural(backlog->left_out));
	vec_for_each(event, &sample->events)
		if (part_has_event(part, event))
			events_add_copy(&all, event);
	return all;
}

void backlog_clear(struct backlog *backlog)
{
	events_free(&backlog->events);
	*backlog = (struct backlog){};
}

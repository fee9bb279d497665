// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which counters and events are symptoms of which cause, and how much each weighs. */
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "explain/node/symptoms.h"
#include "model/kernel_log.h"

enum {
	/* A stuck device shows only after the recorder's timeout. */
	TIMEOUT_MS = 6000,
	KEPT_OF_A_CAUSE = 4,
};

/* With a least total, only a surge counts, and it weighs more with its size. */
static const struct weighing {
	enum cause cause;
	unsigned int weight;
	uint64_t least;
} grades[GRADES] = {
	[GRADE_FATAL] = { CAUSE_LINK, 65, 0 },
	[GRADE_SYMBOL] = { CAUSE_LINK, 42, 25 },
	[GRADE_RCV_ERRORS] = { CAUSE_LINK, 42, 25 },
	[GRADE_CRC] = { CAUSE_LINK, 42, 25 },
	[GRADE_FEC_FAILED] = { CAUSE_LINK, 42, 25 },
	[GRADE_PCS_ERRORS] = { CAUSE_LINK, 42, 25 },
	[GRADE_FEC_CORRECTED] = { CAUSE_LINK, 30, 100000000 },
	[GRADE_RECOVERY] = { CAUSE_LINK, 50, 5 },
	[GRADE_MEMBER_DOWN] = { CAUSE_LINK, 60, 0 },
	[GRADE_MODULE] = { CAUSE_LINK, 55, 0 },
	[GRADE_ADAPTER] = { CAUSE_ADAPTER, 65, 0 },
	[GRADE_ADMIN_QUEUE] = { CAUSE_ADAPTER, 85, 0 },
	[GRADE_FIRMWARE] = { CAUSE_ADAPTER, 75, 0 },
	[GRADE_PCIE_CORRECTED] = { CAUSE_PCIE, 40, 50 },
	[GRADE_PCIE_NONFATAL] = { CAUSE_PCIE, 70, 0 },
	[GRADE_PCIE_FATAL] = { CAUSE_PCIE, 88, 0 },
	[GRADE_STORM] = { CAUSE_CONGESTION, 78, 0 },
	[GRADE_DISCARDS] = { CAUSE_NONE, 5, 25 },
	[GRADE_LOSS] = { CAUSE_NONE, 10, 5 },
	[GRADE_REMOTE_LOSS] = { CAUSE_NONE, 20, 0 },
	[GRADE_FAILED_WORK] = { CAUSE_NONE, 30, 0 },
	[GRADE_TX_TIMEOUT] = { CAUSE_NONE, 20, 0 },
};

void symptoms_add_surge(struct node_summary *summary, const struct surge *surge)
{
	const struct weighing *grade = &grades[surge->grade];
	double weight = grade->weight;
	struct symptom *symptom;
	char *size;

	if (!weight || surge->end_ms < summary->since_ms)
		return;
	if (grade->least) {
		if (!surge->stands_out || surge->total < grade->least)
			return;
		weight += fmin(28, 10 * log10((double)surge->total /
					      (double)grade->least));
	}
	symptom = symptoms_add(&summary->symptoms, grade->cause,
			       (unsigned int)weight, surge->device, surge->port,
			       surge->time_ms);
	symptom->kind = grade->least ? SYMPTOM_SURGE : SYMPTOM_PLAIN;
	symptom->from_ms = surge->from_ms;
	symptom->end_ms = surge->end_ms;
	symptom->counter = xstrdup(surge->counter);
	symptom->amount = surge->total;
	size = surge_describe(surge);
	symptom->text = xasprintf("%s rose %s", surge->counter, size);
	free(size);
}

static struct symptom *add_log_line(struct node_summary *summary,
				    const struct event *event)
{
	const struct log_kind *kind = log_kind_of(event->message);
	unsigned int weight = 40;
	struct symptom *symptom;

	if (kind && (kind->weight == LOG_WEIGHT_GIVEN_UP ||
		     kind->weight == LOG_WEIGHT_CRITICAL))
		weight = 85;
	else if (kind &&
		 (kind->weight != LOG_WEIGHT_WARNING ||
		  kind->cause == CAUSE_LINK || kind->cause == CAUSE_CONGESTION))
		weight = 60;
	symptom = symptoms_add(&summary->symptoms,
			       kind ? kind->cause : CAUSE_ADAPTER, weight,
			       event->device, event->port, event->time_ms);
	symptom->end_ms = event->time_ms;
	symptom->text = xasprintf("the kernel logged: %s", event->message);
	return symptom;
}

static void end_timeout(struct node_summary *summary, const struct event *event)
{
	vec_for_each(symptom, &summary->symptoms)
		if (symptom->cause == CAUSE_ADAPTER && !symptom->end_ms &&
		    !strcmp(symptom->device, event->device))
			symptom->end_ms = event->time_ms;
}

void symptoms_add_event(struct node_summary *summary, const struct event *event)
{
	bool timed_out = !strcmp(event->code, EVENT_DEVICE_TIMEOUT);
	struct symptom *symptom;

	if (!strcmp(event->code, EVENT_DEVICE_RECOVERED) ||
	    !strcmp(event->code, EVENT_DEVICE_ADDED)) {
		end_timeout(summary, event);
		return;
	}
	if (!strcmp(event->code, EVENT_KERNEL_LOG)) {
		symptom = add_log_line(summary, event);
	} else if (timed_out || !strcmp(event->code, EVENT_DEVICE_REMOVED)) {
		symptom = symptoms_add(&summary->symptoms, CAUSE_ADAPTER, 85,
				       event->device, event->port,
				       event->time_ms);
		symptom->text =
			xasprintf("%s%s",
				  timed_out ? "the device timed out: " : "",
				  event->message);
	} else {
		return;
	}
	symptom->from_ms =
		minus_capped(symptom->time_ms,
			     timed_out ? TIMEOUT_MS : summary->interval_ms);
}

static int compare_kinds(const struct symptom *x, const struct symptom *y)
{
	return strverscmp(x->device ?: "", y->device ?: "") ?:
		       ORDER(x->port.value, y->port.value) ?:
		       ORDER(x->cause, y->cause);
}

static int compare_times(const void *a, const void *b)
{
	const struct symptom *x = a, *y = b;

	return ORDER(x->time_ms, y->time_ms) ?:
		       compare_kinds(x, y)   ?:
					       strcmp(x->text, y->text);
}

static int compare_weights(const void *a, const void *b)
{
	const struct symptom *x = a, *y = b;

	return compare_kinds(x, y)		   ?:
		       ORDER(y->weight, x->weight) ?:
						     compare_times(y, x);
}

void symptoms_thin(struct symptoms *symptoms)
{
	size_t kept = 0, alike = 0;

	vec_sort(symptoms, compare_weights);
	vec_for_each(symptom, symptoms) {
		alike = kept && !compare_kinds(&symptoms->at[kept - 1],
					       symptom) ?
				alike + 1 :
				0;
		if (alike <
		    (symptom->cause == CAUSE_NONE ? 2 : KEPT_OF_A_CAUSE))
			symptoms->at[kept++] = *symptom;
		else
			symptom_free(symptom);
	}
	symptoms->len = kept;
	vec_sort(symptoms, compare_times);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which counters and events are symptoms of which cause. */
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

/*
 * A grade with a least total counts only as a surge that large, and gains weight
 * with its size.
 */
static const struct weighing {
	enum cause cause;
	unsigned int weight;
	uint64_t least;
} grades[GRADES] = {
	[GRADE_FATAL] = { CAUSE_LINK, WEIGHT_LINK_INTEGRITY, 0 },
	[GRADE_SYMBOL] = { CAUSE_LINK, WEIGHT_LINK_ERROR_SURGE, 25 },
	[GRADE_RCV_ERRORS] = { CAUSE_LINK, WEIGHT_LINK_ERROR_SURGE, 25 },
	[GRADE_CRC] = { CAUSE_LINK, WEIGHT_LINK_ERROR_SURGE, 25 },
	[GRADE_FEC_FAILED] = { CAUSE_LINK, WEIGHT_LINK_ERROR_SURGE, 25 },
	[GRADE_PCS_ERRORS] = { CAUSE_LINK, WEIGHT_LINK_ERROR_SURGE, 25 },
	[GRADE_FEC_CORRECTED] = { CAUSE_LINK, WEIGHT_FEC_SURGE, 100000000 },
	[GRADE_RECOVERY] = { CAUSE_LINK, WEIGHT_RECOVERY_SURGE, 5 },
	[GRADE_MEMBER_DOWN] = { CAUSE_LINK, WEIGHT_MEMBER_DOWN, 0 },
	[GRADE_MODULE] = { CAUSE_LINK, WEIGHT_MODULE_FAULT, 0 },
	[GRADE_ADAPTER] = { CAUSE_ADAPTER, WEIGHT_ADAPTER_ERROR, 0 },
	[GRADE_ADMIN_QUEUE] = { CAUSE_ADAPTER, WEIGHT_ADMIN_QUEUE, 0 },
	[GRADE_FIRMWARE] = { CAUSE_ADAPTER, WEIGHT_FIRMWARE_ERROR, 0 },
	[GRADE_PCIE_CORRECTED] = { CAUSE_PCIE, WEIGHT_PCIE_SURGE, 50 },
	[GRADE_PCIE_NONFATAL] = { CAUSE_PCIE, WEIGHT_PCIE_NONFATAL, 0 },
	[GRADE_PCIE_FATAL] = { CAUSE_PCIE, WEIGHT_PCIE_FATAL, 0 },
	[GRADE_STORM] = { CAUSE_CONGESTION, WEIGHT_PAUSE_STORM, 0 },
	[GRADE_DISCARDS] = { CAUSE_NONE, WEIGHT_DISCARDS, 25 },
	[GRADE_LOSS] = { CAUSE_NONE, WEIGHT_LOSS, 5 },
	[GRADE_REMOTE_LOSS] = { CAUSE_NONE, WEIGHT_TIMEOUT, 0 },
	[GRADE_FAILED_WORK] = { CAUSE_NONE, WEIGHT_FAILED_WORK, 0 },
	[GRADE_TX_TIMEOUT] = { CAUSE_NONE, WEIGHT_TIMEOUT, 0 },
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
		weight +=
			fmin(BONUS_SURGE_LIMIT,
			     BONUS_TENFOLD_SURGE * log10((double)surge->total /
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
	unsigned int weight = WEIGHT_LOG_OTHER;
	struct symptom *symptom;

	if (kind && (kind->weight == LOG_WEIGHT_GIVEN_UP ||
		     kind->weight == LOG_WEIGHT_CRITICAL))
		weight = WEIGHT_LOG_CRITICAL;
	else if (kind &&
		 (kind->weight != LOG_WEIGHT_WARNING ||
		  kind->cause == CAUSE_LINK || kind->cause == CAUSE_CONGESTION))
		weight = WEIGHT_LOG_TELLING;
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
		symptom = symptoms_add(&summary->symptoms, CAUSE_ADAPTER,
				       WEIGHT_DEVICE_LOST, event->device,
				       event->port, event->time_ms);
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

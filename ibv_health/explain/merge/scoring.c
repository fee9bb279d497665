// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Weighs each sign by its place in the job's course, and finds each port's first. */
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "explain/merge/early_stops.h"
#include "explain/merge/scoring.h"
#include "model/sample.h"

enum {
	/* A job outlasts a fault by its retries and timeouts: for about so long. */
	GRACE_MS = 45 * 1000,
	FADE_MS = 120 * 1000,
	/* Signs this close on one device are one fault. */
	CHAIN_MS = 30 * 1000,
	BOOT_MS = 120 * 1000,
};

static bool within(uint64_t time_ms, const struct sign *sign)
{
	return time_ms && time_ms + SKEW_MS >= sign->from_ms &&
	       (!sign->end_ms || time_ms <= sign->end_ms + SKEW_MS);
}

static void doubt(struct clue *clue, double factor, const char *why)
{
	clue->weight *= factor;
	if (factor < 0.8 && !clue->doubt)
		clue->doubt = why;
}

static void weigh_timing(const struct course *course, struct clue *clue)
{
	const struct sign *sign = clue->sign;
	bool resumed = course->resumed_ms && sign->from_ms > course->resumed_ms;
	uint64_t stopped_ms = resumed ? 0 : course->stopped_ms;
	uint64_t trouble_ms = stopped_ms, went_on_ms;

	if (stopped_ms && sign->from_ms > stopped_ms + SKEW_MS) {
		doubt(clue, sign->cause == CAUSE_HOST ? 0 : 0.4,
		      "the job's traffic had stopped before it");
		return;
	}
	if (course->timeouts_ms + SKEW_MS >= sign->from_ms)
		trouble_ms = MIN(course->timeouts_ms, stopped_ms ?: UINT64_MAX);
	else if (course->timeouts_ms)
		doubt(clue, 0.75, "other ports' timeouts had begun before it");
	if (!trouble_ms && course->least_level)
		trouble_ms = course->last_ms;
	went_on_ms = minus_capped(trouble_ms,
				  (sign->end_ms ?: sign->time_ms + GRACE_MS) +
					  GRACE_MS);
	/* What lasts may have stalled the job long before anything timed out. */
	doubt(clue,
	      fmax(sign->end_ms					     ? 0.45 :
		   sign->cause == CAUSE_HOST && !course->timeouts_ms ? 0.55 :
								       0.8,
		   1 / (1 + (double)went_on_ms / FADE_MS)),
	      "the job's traffic went on long after it");
}

static void weigh_use(const struct course *course, struct clue *clue)
{
	const struct sign *sign = clue->sign;
	bool used = false;

	vec_for_each(port, &clue->place.account->ports) {
		if (!place_covers(sign->device, sign->port, port->device,
				  port->port))
			continue;
		used |= course_has_port(course, port);
		clue->stopped_traffic |=
			course_has_port(course, port) &&
			sign->cause != CAUSE_SILENT_PORT &&
			!sign_is_small_surge(sign) &&
			within(port->traffic.stopped_ms, sign) &&
			port->traffic.stopped_ms <= sign->time_ms + GRACE_MS;
	}
	if (!used && course->least_level && sign->kind != SIGN_AMBIGUOUS)
		doubt(clue, 0.5, "it carried none of the job's traffic");
	clue->weight += clue->stopped_traffic ? 8 : 0;
}

static void add_clue(const struct explanation *explanation,
		     const struct course *course, const struct account *account,
		     const struct sign *sign, struct leads *leads)
{
	struct clue clue = { .place = { account, sign->device, sign->port },
			     .sign = sign,
			     .weight = sign->weight };
	bool named = is_peer(explanation, &clue.place);
	size_t ports = 0;

	if (sign->kind == SIGN_AMBIGUOUS && !named &&
	    !within(course->timeouts_ms, sign) &&
	    !(sign->cause == CAUSE_HOST && sign->weight >= WEIGHT_FIRM &&
	      within(course->stopped_ms, sign)))
		return;
	vec_for_each(port, &account->ports) {
		if (!text_equal(port->device, sign->device))
			continue;
		/* A place outlives the absences. */
		clue.place.device = port->device;
		/* A device with one port is that port. */
		if (!sign->port.known && port->port.known)
			clue.place.port = ports++ ? NUMBER_UNKNOWN : port->port;
	}
	clue.witnessed =
		named || (course->timeouts_ms + SKEW_MS >= sign->from_ms &&
			  course->timeouts_ms <=
				  (sign->end_ms ?: sign->time_ms) + GRACE_MS);
	if (sign->cause != CAUSE_NONE) {
		weigh_timing(course, &clue);
		if (!clue.weight)
			return;
		if (sign->device)
			weigh_use(course, &clue);
		clue.weight += named ? 12 : 0;
	}
	*vec_push(&leads->clues) = clue;
}

/* As a host goes down and comes up, so do all of its ports. */
static void set_aside_restart(struct leads *leads, size_t first)
{
	struct clue *begin = leads->clues.at + first;
	struct clue *end = leads->clues.at + leads->clues.len;

	for (const struct clue *host = begin; host < end; host++) {
		const struct sign *stop = host->sign;
		const char *device = NULL;
		bool several = false;

		if (stop->cause != CAUSE_HOST)
			continue;
		for (const struct clue *it = begin; it < end; it++) {
			if (!it->place.device ||
			    it->sign->cause == CAUSE_NONE ||
			    it->sign->time_ms + CHAIN_MS < stop->time_ms ||
			    it->sign->time_ms > stop->time_ms)
				continue;
			several |= device && strcmp(device, it->place.device);
			device = it->place.device;
		}
		for (struct clue *it = begin; it < end; it++)
			if (it->place.device && it->sign->cause != CAUSE_NONE &&
			    it->sign->time_ms + (several ? CHAIN_MS : 0) >
				    stop->time_ms &&
			    it->sign->time_ms <=
				    (stop->end_ms ?: stop->time_ms) + BOOT_MS &&
			    (stop->kind != SIGN_AMBIGUOUS || several))
				it->weight = 0;
	}
}

static int compare_clues(const void *a, const void *b)
{
	const struct clue *x = a, *y = b;
	int order = ORDER(x->place.account, y->place.account);

	order = order ?:
			strverscmp(x->place.device ?: "",
				   y->place.device ?: "");
	order = order ?: ORDER(x->place.port.known, y->place.port.known);
	order = order ?: ORDER(x->place.port.value, y->place.port.value);
	order = order ?: ORDER(x->sign->time_ms, y->sign->time_ms);
	return order ?: strcmp(x->sign->text, y->sign->text);
}

static bool belongs_to(const struct clue *clue, const struct lead *lead)
{
	const struct place *a = &clue->place, *b = &lead->clues->place;

	return a->account == b->account &&
	       !strcmp(a->device ?: "", b->device ?: "") &&
	       (!b->port.known || number_same(a->port, b->port));
}

/* Whether a sign can have brought the main one about, or is its beginning. */
static bool leads_up_to(const struct sign *sign, const struct sign *main)
{
	return sign->cause <= main->cause && sign->kind != SIGN_AMBIGUOUS &&
	       sign->weight >= WEIGHT_FIRM - 5 &&
	       sign->from_ms <= main->time_ms + SKEW_MS &&
	       (sign->end_ms ?: sign->time_ms) + CHAIN_MS >= main->from_ms;
}

static void choose_main(struct lead *lead)
{
	const struct clue *end = lead->clues + lead->count, *heaviest = NULL;

	for (const struct clue *it = lead->clues; it < end; it++)
		if (it->sign->cause != CAUSE_NONE &&
		    (!heaviest || it->weight > heaviest->weight))
			heaviest = it;
	lead->main = heaviest;
	if (!heaviest)
		return;
	lead->weight = heaviest->weight;
	for (const struct clue *it = lead->clues; it < end; it++)
		if (it->sign->cause < lead->main->sign->cause &&
		    leads_up_to(it->sign, heaviest->sign))
			lead->main = it;
	lead->time_ms = lead->main->sign->time_ms;
	for (const struct clue *it = lead->clues; it < end; it++)
		if (it->sign->cause == lead->main->sign->cause &&
		    leads_up_to(it->sign, lead->main->sign))
			lead->time_ms = MIN(lead->time_ms, it->sign->time_ms);
}

void leads_find(const struct explanation *explanation,
		const struct course *course, const struct signs *absences,
		struct leads *leads)
{
	vec_for_each(account, explanation->accounts) {
		size_t first = leads->clues.len;

		vec_for_each(sign, &account->signs)
			add_clue(explanation, course, account, sign, leads);
		vec_for_each(sign,
			     &absences[account - explanation->accounts->at])
			add_clue(explanation, course, account, sign, leads);
		if (leads->clues.len > first)
			set_aside_restart(leads, first);
	}
	vec_remove_if(clue, &leads->clues, !clue->weight, (void)0);
	vec_sort(&leads->clues, compare_clues);
	vec_for_each(clue, &leads->clues) {
		if (!leads->len ||
		    !belongs_to(clue, &leads->at[leads->len - 1]))
			vec_push(leads)->clues = clue;
		leads->at[leads->len - 1].count++;
	}
	vec_for_each(lead, leads)
		choose_main(lead);
}

void leads_free(struct leads *leads)
{
	vec_free(&leads->clues);
	free(leads->at);
}

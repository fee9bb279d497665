// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which software drove the devices in some past time, as a history tells. */
#include <sys/param.h>

#include "base/diag.h"
#include "base/parse.h"
#include "base/text.h"
#include "history/uses.h"
#include "versions/past.h"
#include "versions/unreported.h"

enum {
	MAX_USES = 8192,
	MAX_REPORTED = 64,
	MAX_FACTS = 4096,
	/* A library's open is counted a moment after its holder is seen, or its end. */
	SLACK_MS = 2000,
};

struct past_pass {
	struct past *past;
	struct history_reader reader;
	struct uses uses;
	struct lasting_facts before; /* of the last sample before the window */
	uint64_t unrecorded_ms;
	bool has_sluids, has_facts;
};

static bool is_selected(const void *selection, const char *device)
{
	return !*device || selection_has_device(selection, device);
}

static void add_fact(struct past *past, const struct lasting_fact *one,
		     uint64_t time_ms)
{
	struct lasting_facts copy = {};

	vec_for_each(known, &past->facts)
		if (!lasting_fact_compare(&known->fact, one) &&
		    lasting_fact_same_details(&known->fact, one))
			return;
	if (past->facts.len == MAX_FACTS)
		return;
	lasting_facts_put(&copy, one);
	*vec_push(&past->facts) = (struct past_fact){ *copy.at, time_ms };
	vec_free(&copy);
}

static struct past_efa *get_efa(struct past *past, const char *device)
{
	vec_for_each(efa, &past->efa)
		if (!strcmp(efa->device, device))
			return efa;
	vec_push(&past->efa)->device = xstrdup(device);
	return &past->efa.at[past->efa.len - 1];
}

static bool was_sent(const struct past_efa *efa, const char *version)
{
	vec_for_each(send, &efa->sent)
		if (!strcmp(send->version, version))
			return true;
	return false;
}

static void add_sent(struct past_efa *efa, const struct lasting_fact *one,
		     uint64_t time_ms)
{
	efa->has_sent = true;
	xreplace(&efa->missing_step, lasting_fact_detail(one, "missing_step"));
	vec_for_each(detail, &one->details) {
		const char *version = text_after(*detail, "sent=");

		if (version && !was_sent(efa, version) &&
		    efa->sent.len < MAX_REPORTED)
			*vec_push(&efa->sent) =
				(struct past_send){ xstrdup(version), time_ms };
	}
}

/* The counts begin anew when the driver is loaded. */
static void add_opens(struct past_efa *efa, const struct lasting_fact *one,
		      bool rebooted)
{
	struct efa_opens now = { lasting_fact_number(one, "all").value,
				 lasting_fact_number(one, "unreported").value,
				 lasting_fact_number(one, "invalid").value };
	struct efa_opens last = rebooted || now.all < efa->last.all ?
					(struct efa_opens){} :
					efa->last;

	if (efa->has_opens)
		efa_opens_add(
			&efa->opens,
			(struct efa_opens){
				now.all - last.all,
				minus_capped(now.unreported, last.unreported),
				minus_capped(now.invalid, last.invalid) });
	efa->has_opens = true;
	efa->last = now;
}

/* The first are those that held as the time began, so nothing in them is news. */
static void add_facts(struct past *past, const struct sample *sample,
		      bool is_first)
{
	vec_for_each(one, &sample->facts) {
		struct past_efa *efa;

		if (!is_selected(past->selection, one->device))
			continue;
		if (*one->device && !strings_have(&past->devices, one->device))
			strings_add(&past->devices, xstrdup(one->device));
		if (lasting_fact_is(one, FACT_BOOT) ||
		    lasting_fact_is(one, FACT_RDMA_CORE) ||
		    lasting_fact_is(one, FACT_DRIVER)) {
			add_fact(past, one, is_first ? 0 : sample->time_ms);
		} else if (lasting_fact_is(one, FACT_EFA_SENT)) {
			add_sent(get_efa(past, one->device), one,
				 is_first || (one->earlier &&
					      one->since_ms >= past->last_ms) ?
					 0 :
					 sample->time_ms);
		} else if (lasting_fact_is(one, FACT_EFA_OPENS)) {
			add_opens(get_efa(past, one->device), one,
				  events_find(&sample->events, EVENT_REBOOT));
		} else if (lasting_fact_is(one, FACT_EFA_VERSION) &&
			   !one->earlier &&
			   one->since_ms >= past->window.since_ms) {
			efa = get_efa(past, one->device);
			if (efa->reported.len < MAX_REPORTED &&
			    !strings_have(&efa->reported, one->name))
				strings_add(&efa->reported, xstrdup(one->name));
		}
	}
}

static void remember(struct past_pass *pass, const struct sample *sample)
{
	if (!sample->facts_changed)
		return;
	lasting_facts_free(&pass->before);
	vec_for_each(one, &sample->facts)
		if (!lasting_fact_is(one, FACT_HOLDER))
			lasting_facts_put(&pass->before, one);
}

static void begin_window(struct past_pass *pass)
{
	struct past *past = pass->past;

	past->first_ms = past->last_ms = past->window.since_ms;
	add_facts(past,
		  &(struct sample){ .time_ms = past->first_ms,
				    .facts = pass->before },
		  true);
}

static void add_sample(struct past_pass *pass, const struct sample *sample)
{
	const struct event *gap = events_find(&sample->events, EVENT_GAP);
	struct past *past = pass->past;
	uint64_t since_ms = past->window.since_ms;
	bool is_first = !past->last_ms;

	uses_add(&pass->uses, sample, is_selected, past->selection);
	pass->has_facts |= sample->facts.len;
	for (size_t i = 0; sample->facts_changed && i < sample->facts.len; i++)
		pass->has_sluids |= !!text_after(
			lasting_fact_detail(&sample->facts.at[i], "job") ?: "",
			"s");
	if (sample->time_ms < since_ms) {
		remember(pass, sample);
		return;
	}
	if (is_first && pass->before.len && !gap) {
		begin_window(pass);
		is_first = false;
	} else if (is_first) {
		past->first_ms = MAX(sample_start(sample), since_ms);
	} else if (gap) {
		pass->unrecorded_ms += gap->lasted_ms;
	}
	if (is_first || sample->facts_changed)
		add_facts(past, sample, is_first);
	past->last_ms = sample->time_ms;
}

/* From an hour's start, since a line is written only when something changes. */
static bool read_window(struct past_pass *pass)
{
	struct past *past = pass->past;
	const struct window *window = &past->window;
	struct history_reader *reader = &pass->reader;
	const struct sample *sample;
	bool failed;
	char *why;
	int err;

	*reader = (struct history_reader){
		.path = past->path,
		.window = { .since_ms =
				    minus_capped(window->since_ms, MINUTE_MS) /
				    HOUR_MS * HOUR_MS,
			    .until_ms = window->until_ms },
		.quiet = reader->quiet,
		.holders_only = true,
	};
	pass->uses = (struct uses){ .most = MAX_USES,
				    .since_ms = window->since_ms,
				    .job = past->job };
	err = history_open(reader);
	while (!err && (sample = history_next(reader)))
		add_sample(pass, sample);
	uses_finish(&pass->uses);
	past->users = pass->uses.found;
	past->limits = pass->uses.limits;
	past->host = history_host_label(reader);
	if (!past->last_ms && pass->before.len &&
	    reader->last_ms + reader->interval_ms + SLACK_MS >=
		    window->since_ms)
		begin_window(pass);
	past->last_ms = past->last_ms ? MAX(past->last_ms, reader->last_ms) : 0;
	if (!past->last_ms)
		reader->samples = 0;
	why = history_why_empty(reader, err, &failed);
	if (why)
		diag("%s", why);
	free(why);
	history_add_limits(reader, &past->limits);
	lasting_facts_free(&pass->before);
	history_close(reader);
	return past->last_ms;
}

static void add_missing_time(struct past_pass *pass)
{
	struct past *past = pass->past;
	const struct window *window = &past->window;
	uint64_t end_ms = MIN(window->until_ms, window->now_ms);
	uint64_t missing_ms = pass->unrecorded_ms;

	if (window->has_since && past->first_ms > window->since_ms + SLACK_MS)
		missing_ms += past->first_ms - window->since_ms;
	if ((window->has_since || window->has_until) &&
	    end_ms > past->last_ms + 2 * pass->reader.interval_ms + SLACK_MS)
		missing_ms += end_ms - past->last_ms;
	if (missing_ms)
		strings_add(&past->limits,
			    xasprintf("%s of that time is not on record",
				      format_duration(missing_ms)));
	if (!pass->has_facts)
		strings_add(
			&past->limits,
			xstrdup("its recorder kept no processes and no versions"));
}

static void explain_unreported(const struct past *past, struct past_efa *efa)
{
	vec_for_each(user, &past->users)
		if (!strcmp(user->device, efa->device))
			unreported_add_holder(
				&efa->reasons,
				(struct efa_library){
					.seen = user->libraries_seen,
					.mapped = user->provider,
					.patched = user->provider_patched,
					.release = user->provider_release,
					.job = user->job,
					.scheduler = user->scheduler,
				});
	unreported_finish(&efa->reasons, efa->opens);
}

static void say_no_job(const struct past_pass *pass)
{
	const struct past *past = pass->past;

	diag("no process of job %s is on record in %s%s", past->job, past->path,
	     pass->has_sluids && !text_after(past->job, "s") ?
		     "; Slurm names jobs there by their SLUID, which sacct --format=SLUID prints" :
		     "");
	vec_for_each(limit, &past->limits)
		diag("%s", *limit);
}

/* Narrows the window to the job's time on the devices. */
static bool find_job(struct past *past)
{
	struct past whole = *past;
	struct past_pass pass = { .past = &whole };
	struct window *window = &past->window;
	uint64_t first_ms = UINT64_MAX, last_ms = 0;
	bool found = read_window(&pass);

	if (found && !whole.users.len) {
		add_missing_time(&pass);
		say_no_job(&pass);
		found = false;
	}
	vec_for_each(user, &whole.users) {
		first_ms = MIN(first_ms, user->opened_ms);
		last_ms = MAX(last_ms, user->closed_ms ?
					       user->closed_ms + SLACK_MS :
					       UINT64_MAX);
	}
	if (found) {
		window->since_ms = MAX(window->since_ms, first_ms);
		window->until_ms = MIN(window->until_ms, last_ms);
		window->has_since = window->has_until = false;
	}
	past_free(&whole);
	return found;
}

bool past_read(struct past *past)
{
	struct past_pass pass = { .past = past, .reader.quiet = past->job };

	if ((past->job && !find_job(past)) || !read_window(&pass))
		return false;
	add_missing_time(&pass);
	vec_for_each(efa, &past->efa)
		explain_unreported(past, efa);
	return true;
}

bool past_has_device(const struct past *past, const struct selector *selector)
{
	vec_for_each(device, &past->devices)
		if (selector_matches(selector, *device, NUMBER_UNKNOWN))
			return true;
	return false;
}

void past_free(struct past *past)
{
	free(past->host);
	strings_free(&past->devices);
	device_users_free(&past->users);
	vec_for_each(it, &past->facts)
		lasting_fact_free(&it->fact);
	vec_free(&past->facts);
	vec_for_each(efa, &past->efa) {
		free(efa->device);
		free(efa->missing_step);
		vec_for_each(send, &efa->sent)
			free(send->version);
		vec_free(&efa->sent);
		strings_free(&efa->reported);
		strings_free(&efa->reasons);
	}
	vec_free(&past->efa);
	strings_free(&past->limits);
}

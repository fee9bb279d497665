// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Follows the holders through a history, and lists each use of a device. */
#include <sys/param.h>

#include "base/text.h"
#include "history/uses.h"
#include "model/scheduler.h"

enum {
	/* Processes that are alike, and come this soon after another, are one user. */
	JOIN_MS = 60 * 1000,
	MAX_LIMITS = 32,
};

static char *copy_detail(const struct lasting_fact *holder, const char *key)
{
	return xstrdup(lasting_fact_detail(holder, key));
}

static struct device_user user_of(const struct lasting_fact *holder,
				  uint64_t closed_ms)
{
	struct device_user user = {
		.device = xstrdup(holder->device),
		.command = copy_detail(holder, "command"),
		.login = copy_detail(holder, "user") ?:
						       copy_detail(holder, "uid"),
		.job = copy_detail(holder, "job"),
		.scheduler = copy_detail(holder, "scheduler"),
		.pid = strtoull(holder->name, NULL, 10),
		.processes =
			lasting_fact_number(holder, "processes").value ?: 1,
		.libraries_seen = !lasting_fact_detail(holder, "libraries"),
		.patched = lasting_fact_number(holder, "patched"),
		.provider = copy_detail(holder, "provider"),
		.provider_release = copy_detail(holder, "provider_release"),
		.provider_patched =
			lasting_fact_number(holder, "provider_patched"),
		.opened_earlier = holder->earlier,
		.opened_ms = holder->since_ms,
		.closed_ms = closed_ms,
	};

	vec_for_each(detail, &holder->details)
		if (text_after(*detail, LIBRARY_DETAIL) && strchr(*detail, '='))
			strings_add(&user.libraries,
				    xstrdup(*detail + strlen(LIBRARY_DETAIL)));
	strings_sort(&user.libraries);
	return user;
}

static void add_limit(struct uses *uses, const char *text)
{
	if (uses->limits.len < MAX_LIMITS && !strings_have(&uses->limits, text))
		strings_add(&uses->limits, xstrdup(text));
}

static bool goes_on(const struct device_user *old,
		    const struct device_user *user)
{
	return (!old->closed_ms ||
		old->closed_ms + JOIN_MS >= user->opened_ms) &&
	       !strcmp(old->device, user->device) &&
	       !device_user_compare_software(old, user) &&
	       number_same(old->patched, user->patched) &&
	       number_same(old->provider_patched, user->provider_patched) &&
	       !strcmp(old->provider_release ?: "",
		       user->provider_release ?: "");
}

static void add_user(struct uses *uses, struct device_user user)
{
	struct device_users *found = &uses->found;

	vec_for_each(old, found) {
		if (!goes_on(old, &user))
			continue;
		old->processes = add_capped(old->processes, user.processes);
		old->opened_earlier |= user.opened_earlier;
		old->opened_ms = MIN(old->opened_ms, user.opened_ms);
		old->closed_ms = old->closed_ms ? user.closed_ms : 0;
		device_user_free(&user);
		return;
	}
	if (found->len == uses->most) {
		device_user_free(found->at);
		memmove(found->at, found->at + 1, --found->len * sizeof(user));
		add_limit(
			uses,
			format_path(
				"only the last %zu uses of devices are listed",
				uses->most));
	}
	*vec_push(found) = user;
}

static void add_holder(struct uses *uses, const struct lasting_fact *one)
{
	const struct lasting_fact *was =
		lasting_facts_find(&uses->holders, one);
	struct lasting_fact first = *one;

	/* A recorder that starts again sees the same process anew. */
	first.since_ms = was ? was->since_ms : one->since_ms;
	first.earlier = was ? was->earlier : one->earlier;
	lasting_facts_put(&uses->holders, &first);
}

static bool same_detail(const struct lasting_fact *a,
			const struct lasting_fact *b, const char *key)
{
	return !strcmp(lasting_fact_detail(a, key) ?: "",
		       lasting_fact_detail(b, key) ?: "");
}

/* After a reboot, or among very many, its pid may be another process's. */
static bool still_holds(const struct lasting_fact *holder,
			const struct sample *sample)
{
	const struct lasting_fact *now =
		lasting_facts_find(&sample->facts, holder);

	return now && same_detail(holder, now, "job") &&
	       same_detail(holder, now, "command") &&
	       !events_find(&sample->events, EVENT_REBOOT);
}

/* A process that ended during a gap is dated by the sample before the gap. */
static void end_holder(struct uses *uses, struct lasting_fact *holder,
		       const struct sample *sample)
{
	uint64_t closed_ms = events_find(&sample->events, EVENT_GAP) ?
				     uses->last_ms :
				     sample->time_ms;

	if (closed_ms >= uses->since_ms)
		add_user(uses, user_of(holder, closed_ms));
	lasting_fact_free(holder);
}

static void note_limits(struct uses *uses, const struct sample *sample)
{
	vec_for_each(one, &sample->facts) {
		if (lasting_fact_is(one, FACT_UNSEEN))
			add_limit(uses,
				  format_path("the recorder could not see %s",
					      one->name));
		else if (lasting_fact_is(one, FACT_LEFT_OUT))
			add_limit(uses,
				  format_path(LEFT_OUT_FORMAT, one->name));
	}
}

void uses_add(struct uses *uses, const struct sample *sample,
	      uses_filter_fn *wants, const void *context)
{
	bool changed = sample->facts_changed || !uses->last_ms;

	if (changed) {
		vec_remove_if(holder, &uses->holders,
			      !still_holds(holder, sample),
			      end_holder(uses, holder, sample));
		vec_for_each(one, &sample->facts)
			if (lasting_fact_is(one, FACT_HOLDER) &&
			    wants(context, one->device) &&
			    (!uses->job ||
			     scheduler_job_is(lasting_fact_detail(one, "job"),
					      uses->job)))
				add_holder(uses, one);
	}
	if (sample->time_ms >= uses->since_ms &&
	    (changed || uses->last_ms < uses->since_ms))
		note_limits(uses, sample);
	uses->last_ms = sample->time_ms;
}

void uses_finish(struct uses *uses)
{
	vec_for_each(holder, &uses->holders)
		add_user(uses, user_of(holder, 0));
	lasting_facts_free(&uses->holders);
}

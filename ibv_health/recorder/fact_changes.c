// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Follows what holds on a host for a while, and tells of its changes. */
#include <inttypes.h>

#include "base/text.h"
#include "model/scheduler.h"
#include "recorder/fact_changes.h"
#include "recorder/survey.h"

#define ADD_EVENT(code, one, ...)                                      \
	events_add(&sample->events, EVENT_##code, sample->time_ms,     \
		   *(one)->device ? (one)->device : NULL, (one)->port, \
		   __VA_ARGS__)

/* Each detail that the other lacks, as "VERB KEY VALUE". */
static void put_extra(FILE *out, const char *verb,
		      const struct lasting_fact *one,
		      const struct lasting_fact *other)
{
	vec_for_each(detail, &one->details)
		if (!strings_have(&other->details, *detail))
			fprintf(out, "%s%s %.*s %s", ftell(out) ? ", " : "",
				verb, (int)strcspn(*detail, "="), *detail,
				strchr(*detail, '=') + 1);
}

static void tell_addresses(struct sample *sample,
			   const struct lasting_fact *old,
			   const struct lasting_fact *now)
{
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	put_extra(out, "lost", old, now);
	put_extra(out, "got", now, old);
	if (*strbuf_close(&buf))
		ADD_EVENT(ADDRESS_CHANGE, now, "%s", buf.text);
	free(buf.text);
}

static void tell_holder(struct sample *sample, const struct lasting_fact *one,
			bool opened)
{
	const char *user = lasting_fact_detail(one, "user") ?:
				   lasting_fact_detail(one, "uid");
	const char *job = lasting_fact_detail(one, "job");
	const char *scheduler = lasting_fact_detail(one, "scheduler");
	char *work =
		job ? xasprintf(", %s %s", scheduler_noun(scheduler), job) :
		      NULL;
	uint64_t count = lasting_fact_number(one, "processes").value;
	const char *more =
		count > 1 ? format_path(" and %" PRIu64 " more", count - 1) :
			    "";
	char *who =
		xasprintf("by %s (pid %lu%s%s%s%s)",
			  lasting_fact_detail(one, "command") ?: "a process",
			  strtoul(one->name, NULL, 10), more,
			  user ? ", user " : "", user ?: "", work ?: "");

	if (opened)
		ADD_EVENT(DEVICE_OPENED, one, "%s", who);
	else
		ADD_EVENT(DEVICE_CLOSED, one, "%s", who);
	free(who);
	free(work);
}

static void tell_verdict(struct sample *sample, const struct lasting_fact *old,
			 const struct report *verdict)
{
	const char *was = lasting_fact_detail(old, "status");
	const char *is = severity_name(verdict->status);
	char *why = verdict->status == SEVERITY_OK ?
			    NULL :
			    finding_line(verdict->findings.at);

	if (strcmp(was, is))
		ADD_EVENT(VERDICT_CHANGE, old, "%s -> %s%s%s", was, is,
			  why ? ": " : "", why ?: "");
	free(why);
}

static void tell_pcie(struct sample *sample, const struct lasting_fact *old,
		      const struct lasting_fact *now)
{
	char *from = lasting_fact_describe_pcie(old);
	char *to = lasting_fact_describe_pcie(now);

	ADD_EVENT(PCIE_CHANGE, now, "the link of %s: %s -> %s", now->name, from,
		  to);
	free(from);
	free(to);
}

static void tell_change(struct sample *sample, const struct lasting_fact *old,
			const struct lasting_fact *now,
			const struct report *verdict)
{
	if (lasting_fact_is(now, FACT_VERDICT))
		tell_verdict(sample, old, verdict);
	else if (lasting_fact_is(now, FACT_PCIE_LINK))
		tell_pcie(sample, old, now);
	/* A host's own come and go with every container. */
	else if (lasting_fact_is(now, FACT_ADDRESSES) && *now->device)
		tell_addresses(sample, old, now);
}

static void tell_beginning(struct sample *sample,
			   const struct lasting_fact *one)
{
	if (lasting_fact_is(one, FACT_HOLDER))
		tell_holder(sample, one, true);
	else if (lasting_fact_is(one, FACT_EFA_VERSION))
		ADD_EVENT(EFA_VERSION, one, "a library reported %s", one->name);
	else if (lasting_fact_is(one, FACT_LEFT_OUT))
		ADD_EVENT(HOLDERS_LEFT_OUT, one, LEFT_OUT_FORMAT, one->name);
}

/* What a device cannot show just now has not ended, nor has a lost PCIe link. */
static void keep_unread(const struct lasting_facts *old,
			const struct host *host, struct lasting_facts *now)
{
	vec_for_each(was, old) {
		bool is_link = lasting_fact_is(was, FACT_PCIE_LINK);
		const struct device *device;

		if (!is_link &&
		    (!was->port.known || lasting_fact_is(was, FACT_FAULT)))
			continue;
		device = host_find_device(host, was->device);
		if (device &&
		    (is_link ? !lasting_facts_find(now, was) : !device->fresh))
			lasting_facts_put(now, was);
	}
}

void track_facts(struct sample *sample, const struct host *host,
		 const struct report *verdict)
{
	struct lasting_facts *old = &sample->facts, now = {};
	size_t kept = 0;
	bool changed = false;

	survey_host(host, verdict, &now);
	keep_unread(old, host, &now);
	vec_for_each(one, &now) {
		const struct lasting_fact *was = lasting_facts_find(old, one);

		one->since_ms = was ? was->since_ms : sample->time_ms;
		one->earlier = was ? was->earlier : !sample->knows_userspace;
		kept += !!was;
		if (was && lasting_fact_same_details(was, one))
			continue;
		changed = true;
		if (was)
			tell_change(sample, was, one, verdict);
		else if (!one->earlier)
			tell_beginning(sample, one);
	}
	for (size_t i = 0; kept < old->len && i < old->len; i++)
		if (lasting_fact_is(&old->at[i], FACT_HOLDER) &&
		    !lasting_facts_find(&now, &old->at[i]))
			tell_holder(sample, &old->at[i], false);
	sample->facts_changed = changed || kept < old->len;
	sample->knows_userspace = host->userspace.looked;
	lasting_facts_free(old);
	*old = now;
}

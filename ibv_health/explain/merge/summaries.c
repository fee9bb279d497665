// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Makes one summary for each node, of what a fan-out gathered. */
#include "base/parse.h"
#include "base/percentile.h"
#include "explain/merge/summaries.h"
#include "explain/summary_json.h"
#include "saved/roll_call.h"

/* A fan-out may take so long. Time zones differ by at least 15 minutes. */
#define OTHER_TIME_MS (10ULL * 60 * 1000)

static const char *take_summary(void *summaries, struct json_object *document,
				const char *label)
{
	struct node_summary summary = {};
	const char *fault = summary_from_json(document, &summary);

	if (fault) {
		node_summary_free(&summary);
		return fault;
	}
	if (label)
		xreplace(&summary.host, label);
	*vec_push((struct node_summaries *)summaries) = summary;
	return NULL;
}

static void miss_summary(void *summaries, const char *host, const char *why,
			 bool is_silent)
{
	*vec_push((struct node_summaries *)summaries) =
		(struct node_summary){ .host = xstrdup(host),
				       .no_data = xstrdup(why),
				       .is_silent = is_silent };
}

struct answer_sink summaries_sink(struct node_summaries *summaries)
{
	return (struct answer_sink){ "explain", take_summary, miss_summary,
				     summaries };
}

static bool have_other_ports(const void *one, const void *other)
{
	const struct node_summary *a = one, *b = other;
	bool differ = false, shared = false;

	vec_for_each(port, &a->ports) {
		const struct port_summary *twin =
			node_summary_find_port(b, port->device, port->port);

		shared |= !!twin;
		if (!twin || !twin->addresses.len)
			continue;
		vec_for_each(address, &port->addresses) {
			if (strings_have(&twin->addresses, *address))
				return false;
			differ = true;
		}
	}
	return differ || (!shared && a->ports.len && b->ports.len);
}

static void keep_one_of_each(struct node_summaries *summaries)
{
	struct roll roll = {};

	vec_for_each(summary, summaries)
		*vec_push(&roll) =
			(struct roll_entry){ .host = summary->host,
					     .has_data = !summary->no_data,
					     .is_own = summary->due_ms,
					     .time_ms = summary->last_ms,
					     .item = summary };
	roll_call(&roll, have_other_ports);
	vec_remove_if(summary, summaries,
		      roll.at[summary - summaries->at].is_dropped,
		      node_summary_free(summary));
	vec_free(&roll);
}

/* A job's window ends on each node when its processes there do. */
static void drop_other_times(struct node_summaries *summaries)
{
	struct values starts = {}, ends = {};
	uint64_t since_ms, due_ms;

	vec_for_each(summary, summaries) {
		if (!summary->due_ms || summary->job)
			continue;
		*vec_push(&starts) = summary->since_ms;
		*vec_push(&ends) = summary->due_ms;
	}
	since_ms = take_percentile(&starts, 50);
	due_ms = take_percentile(&ends, 50);
	vec_for_each(summary, summaries) {
		uint64_t late_ms =
			since_ms ? minus_capped(summary->since_ms, since_ms) :
				   0;
		uint64_t early_ms =
			summary->until_ms || summary->since_ms ?
				minus_capped(due_ms, summary->due_ms) :
				0;

		if (summary->no_data || summary->job ||
		    (late_ms <= OTHER_TIME_MS && early_ms <= OTHER_TIME_MS))
			continue;
		node_summary_drop_data(
			summary,
			xasprintf(
				"it answered about a time %s %s than the others: see its time zone and its clock, or give the times in UTC",
				format_duration(late_ms > early_ms ? late_ms :
								     early_ms),
				late_ms > early_ms ? "later" : "earlier"));
		summary->since_ms = summary->until_ms = 0;
	}
}

void summaries_settle(struct node_summaries *summaries)
{
	keep_one_of_each(summaries);
	drop_other_times(summaries);
}

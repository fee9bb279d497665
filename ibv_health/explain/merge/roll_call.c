// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Settles which answer stands for each node. */
#include "base/parse.h"
#include "explain/merge/percentile.h"
#include "explain/merge/roll_call.h"

/* A fan-out may take so long. Time zones differ by at least 15 minutes. */
#define OTHER_TIME_MS (10ULL * 60 * 1000)

/* Of the entries for one node, the first is kept: the latest with data, else its own answer, else the first. */
static int compare_hosts(const void *a, const void *b)
{
	const struct node_summary *x = *(struct node_summary *const *)a;
	const struct node_summary *y = *(struct node_summary *const *)b;
	size_t x_len = strcspn(x->host, "."), y_len = strcspn(y->host, ".");
	int order = ORDER(x_len, y_len) ?: strncmp(x->host, y->host, x_len);

	order = order ?: strcmp(x->host, y->host);
	order = order ?: !y->no_data - !x->no_data;
	order = order ?: ORDER(y->last_ms, x->last_ms);
	order = order ?: !x->due_ms - !y->due_ms;
	return order ?: ORDER(x, y);
}

/* Machines can share a name, as "localhost". Their ports tell them apart. */
static bool is_other_machine(const struct node_summary *a,
			     const struct node_summary *b)
{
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

static void discard(struct node_summary *summary)
{
	node_summary_free(summary);
	*summary = (struct node_summary){};
}

static void keep_one_of_each(struct node_summaries *summaries)
{
	VEC(struct node_summary *) sorted = {};
	struct node_summary *kept = NULL;

	vec_for_each(summary, summaries)
		*vec_push(&sorted) = summary;
	vec_sort(&sorted, compare_hosts);
	vec_for_each(it, &sorted) {
		struct node_summary *next = *it;
		bool same = kept && host_names_match(kept->host, next->host);

		if (same && kept->no_data &&
		    (!next->no_data || (next->due_ms && !kept->due_ms))) {
			discard(kept);
		} else if (same && !is_other_machine(kept, next)) {
			discard(next);
			continue;
		}
		kept = next;
	}
	vec_free(&sorted);
	vec_remove_if(summary, summaries, !summary->host, (void)0);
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

void roll_call(struct node_summaries *summaries)
{
	keep_one_of_each(summaries);
	drop_other_times(summaries);
}

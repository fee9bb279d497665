// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Settles which of several answers and failures stands for each node. */
#include "model/address.h"
#include "saved/roll_call.h"

static int compare_entries(const void *a, const void *b)
{
	const struct roll_entry *x = *(struct roll_entry *const *)a;
	const struct roll_entry *y = *(struct roll_entry *const *)b;
	size_t x_len = strcspn(x->host, "."), y_len = strcspn(y->host, ".");
	int order = ORDER(x_len, y_len) ?: strncmp(x->host, y->host, x_len);

	order = order ?: strcmp(x->host, y->host);
	order = order ?: y->has_data - x->has_data;
	order = order ?: ORDER(y->time_ms, x->time_ms);
	order = order ?: y->is_own - x->is_own;
	return order ?: ORDER(x, y);
}

void roll_call(struct roll *roll, bool (*are_two)(const void *a, const void *b))
{
	VEC(struct roll_entry *) sorted = {};
	struct roll_entry *kept = NULL;

	vec_for_each(entry, roll)
		*vec_push(&sorted) = entry;
	vec_sort(&sorted, compare_entries);
	vec_for_each(it, &sorted) {
		struct roll_entry *next = *it;
		bool same = kept && host_names_match(kept->host, next->host);

		if (same && !kept->has_data &&
		    (next->has_data || (next->is_own && !kept->is_own))) {
			kept->is_dropped = true;
		} else if (same && !are_two(kept->item, next->item)) {
			next->is_dropped = true;
			continue;
		}
		kept = next;
	}
	vec_free(&sorted);
}

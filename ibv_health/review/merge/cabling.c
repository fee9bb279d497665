// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Finds the cables that lead to another rail's leaf switch. It needs no plan: a kind of
 * node is cabled by rail if most of its leaves are one rail's, and at most a quarter
 * of its cables are not of their leaf's commonest rail.
 */
#include "review/merge/cabling.h"

struct plug {
	const struct reviewed_port *port;
	const struct far_end *end;
	/* The plugs of its kind of node on its leaf, and one of the rail whose leaf that is, or NULL. */
	const struct plug *first, *last, *owner;
};

struct plugs {
	struct plug *at;
	size_t len, cap;
};

static int compare_leaves(const struct plug *x, const struct plug *y)
{
	return ORDER(x->port->node->kind, y->port->node->kind) ?:
		       strcmp(x->end->cable->switch_id,
			      y->end->cable->switch_id);
}

static int compare_plugs(const void *a, const void *b)
{
	const struct plug *x = a, *y = b;
	int order = compare_leaves(x, y) ?:
			    reviewed_port_compare_rails(x->port, y->port);

	return order ?: ORDER(x->port->node, y->port->node);
}

/* Returns how many are not of its commonest rail. */
static size_t find_leaf_owner(const struct plugs *leaf)
{
	const struct plug *owner = NULL;
	size_t most = 0;

	vec_for_each_run(first, end, leaf,
			 !reviewed_port_compare_rails(first->port, end->port)) {
		if ((size_t)(end - first) > most) {
			most = end - first;
			owner = first;
		}
	}
	if (4 * most < 3 * leaf->len && !(most == 2 && leaf->len == 3))
		owner = NULL;
	vec_for_each(plug, leaf) {
		plug->first = leaf->at;
		plug->last = &leaf->at[leaf->len - 1];
		plug->owner = owner;
	}
	return leaf->len - most;
}

static bool is_cabled_by_rail(const struct plugs *kind)
{
	size_t leaves = 0, of_one_rail = 0, strays = 0;

	vec_for_each_run(first, end, kind, !compare_leaves(first, end)) {
		size_t count = end - first,
		       own = find_leaf_owner(
			       &(struct plugs){ .at = first, .len = count });

		strays += own;
		leaves += count > 1;
		of_one_rail += count > 1 && 4 * own <= count;
	}
	return 2 * of_one_rail > leaves && 4 * strays <= kind->len;
}

static bool is_at_home(const struct plug *plug)
{
	return plug->owner &&
	       !reviewed_port_compare_rails(plug->port, plug->owner->port);
}

/* The plug of that far end. */
static const struct plug *find_plug(const struct plugs *kind,
				    const struct reviewed_port *port,
				    const struct far_end *end)
{
	return end->cable && !end->is_outdated ?
		       bsearch(&(struct plug){ .port = port, .end = end },
			       kind->at, kind->len, sizeof(*kind->at),
			       compare_plugs) :
		       NULL;
}

/* Where the nodes that share a leaf with via have the stray's rail. */
static const struct cable *ask_leaf_mates(const struct plugs *kind,
					  const struct plug *via,
					  const struct plug *stray)
{
	size_t member = stray->end - stray->port->ends.at;

	for (const struct plug *mate = via->first; mate <= via->last; mate++) {
		vec_for_each(port, &mate->port->node->ports) {
			const struct plug *twin =
				member < port->ends.len &&
						!reviewed_port_compare_rails(
							port, stray->port) ?
					find_plug(kind, port,
						  &port->ends.at[member]) :
					NULL;

			if (twin && is_at_home(twin) && is_at_home(mate))
				return twin->end->cable;
		}
	}
	return NULL;
}

/* A rail has many leaves. The node's other cables tell which group of them is its own. */
static const struct cable *find_expected(const struct plugs *kind,
					 const struct plug *stray)
{
	vec_for_each(port, &stray->port->node->ports) {
		const struct plug *via =
			port->ends.len ? find_plug(kind, port, port->ends.at) :
					 NULL;
		const struct cable *expected =
			via && is_at_home(via) ?
				ask_leaf_mates(kind, via, stray) :
				NULL;

		if (expected)
			return expected;
	}
	return ask_leaf_mates(kind, stray, stray);
}

static void judge_kind(struct review *review, const struct plugs *kind)
{
	if (!is_cabled_by_rail(kind))
		return;
	review->is_by_rail = true;
	vec_for_each(plug, kind) {
		const struct cable *expected =
			plug->owner && !is_at_home(plug) ?
				find_expected(kind, plug) :
				NULL;

		if (expected)
			*vec_push(&review->miscabled) = (struct crossed_cable){
				.port = plug->port,
				.rail = plug->owner->port->rail,
				.end = plug->end,
				.expected = expected
			};
	}
}

/* Of the two entries that a port may have, that by the topology comes first. */
static int compare_crossed(const void *a, const void *b)
{
	const struct crossed_cable *x = a, *y = b;
	int order = reviewed_port_compare_places(x->port, y->port) ?:
			    !x->end - !y->end;

	return order ?: ORDER(x->end, y->end);
}

void find_crossed_cables(struct review *review)
{
	const struct reviewed_port *last = NULL;
	struct plugs plugs = {};

	vec_for_each(port, &review->ports)
		vec_for_each(end, &(*port)->ends)
			if (end->cable && !end->is_outdated &&
			    !(*port)->is_gone)
				*vec_push(&plugs) =
					(struct plug){ .port = *port,
						       .end = end };
	vec_sort(&plugs, compare_plugs);
	vec_for_each_run(first, end, &plugs,
			 first->port->node->kind == end->port->node->kind)
		judge_kind(review,
			   &(struct plugs){ .at = first, .len = end - first });
	vec_free(&plugs);
	vec_sort(&review->miscabled, compare_crossed);
	vec_remove_if(it, &review->miscabled, ({
			      bool repeats = !it->end && it->port == last;

			      last = it->port;
			      repeats;
		      }),
		      (void)0);
}

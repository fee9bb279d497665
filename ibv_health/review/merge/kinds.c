// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Sorts the nodes into kinds, within which they should be alike. A kind has one product,
 * one GPU and one commonest adapter. Nothing that a fault changes may count, or the
 * faulty node would be a kind of its own, and be compared with none.
 */
#include "review/merge/kinds.h"

struct node_layout {
	struct reviewed_node *node;
	struct reviewed_port *typical;
	size_t ports;
};

struct node_layouts {
	struct node_layout *at;
	size_t len, cap;
};

static struct node_layout layout_of(struct reviewed_node *node)
{
	struct node_layout layout = { .node = node };
	size_t most = 0;

	vec_for_each(port, &node->ports) {
		struct likeness likeness = reviewed_port_likeness(port);
		size_t likes = 0;

		if (port->is_gone)
			continue;
		/* Once over half are alike, no other can be commoner. */
		for (size_t i = 0;
		     2 * most <= node->ports.len && i < node->ports.len; i++)
			likes += !likeness_compare(
				likeness,
				reviewed_port_likeness(&node->ports.at[i]));
		layout.typical = likes > most ? port : layout.typical;
		most = likes > most ? likes : most;
		layout.ports++;
	}
	return layout;
}

static int compare_makes(const struct node_layout *x,
			 const struct node_layout *y)
{
	int order = strcmp(x->node->product ?: "", y->node->product ?: "");

	order = order ?: strcmp(x->node->gpu ?: "", y->node->gpu ?: "");
	return order ?:
		       likeness_compare(reviewed_port_likeness(x->typical),
					reviewed_port_likeness(y->typical));
}

static int compare_layouts(const void *a, const void *b)
{
	const struct node_layout *x = a, *y = b;

	return compare_makes(x, y) ?: ORDER(x->ports, y->ports);
}

/* Two or more with half or twice the usual number of ports are built so. */
static void number_kinds(struct review *review, const struct node_layouts *make,
			 struct reviewed_ports *one_of_each)
{
	size_t main_kind = ++review->kinds, usual = 0, most = 0, members = 0;
	const struct reviewed_node *member = NULL;

	*vec_push(one_of_each) = make->at->typical;
	vec_for_each_run(first, end, make, end->ports == first->ports) {
		if ((size_t)(end - first) >= most) {
			most = end - first;
			usual = first->ports;
		}
	}
	vec_for_each_run(first, end, make, end->ports == first->ports) {
		bool is_apart = end - first > 1 && (2 * first->ports <= usual ||
						    first->ports >= 2 * usual);

		review->kinds += is_apart;
		for (struct node_layout *it = first; it < end; it++)
			it->node->kind = is_apart ? review->kinds : main_kind;
		members += is_apart ? 0 : end - first;
		member = is_apart ? member : first->node;
	}
	review->compared += make->len - (members == 1);
	if (members == 1)
		*vec_push(&review->alone) = member->host;
}

void find_kinds(struct review *review, struct reviewed_ports *one_of_each)
{
	struct node_layouts all = {};

	vec_for_each(node, review->nodes) {
		struct node_layout layout = layout_of(node);

		if (layout.typical)
			*vec_push(&all) = layout;
	}
	vec_sort(&all, compare_layouts);
	vec_for_each_run(first, end, &all, !compare_makes(first, end))
		number_kinds(review,
			     &(struct node_layouts){ .at = first,
						     .len = end - first },
			     one_of_each);
	hostlist_sort(&review->alone);
	vec_free(&all);
}

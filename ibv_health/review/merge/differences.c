// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds what a minority of the nodes of a kind has. What is unknown has no vote. */
#include "base/text.h"
#include "review/merge/differences.h"

enum usual_by {
	BY_PLURALITY,
	BY_MAJORITY,
};

static const enum usual_by usual_by[] = {
#define PROPERTY(owner, id, name, by) BY_##by,
#include "review/property_list.h"
#undef PROPERTY
};

struct vote {
	enum property property;
	const char *value, *usual;
	const struct reviewed_node *node;
	struct reviewed_port *port; /* or NULL */
};

struct votes {
	struct vote *at;
	size_t len, cap;
};

struct comparison {
	struct review *review;
	struct votes group; /* of those that are being compared */
	struct votes odd;
	struct votes rails; /* one for each that has a usual slot or subnet */
};

static int compare_votes(const void *a, const void *b)
{
	return strverscmp(((const struct vote *)a)->value,
			  ((const struct vote *)b)->value);
}

static const char *find_usual_value(struct votes *votes)
{
	const char *usual = NULL;
	size_t most = 0;

	vec_for_each(vote, votes)
		most += !strcmp(vote->value, votes->at->value);
	if (2 * most > votes->len) {
		usual = votes->at->value;
	} else {
		most = 0;
		vec_sort(votes, compare_votes);
		vec_for_each_run(first, end, votes,
				 !strcmp(first->value, end->value)) {
			if ((size_t)(end - first) >= most) {
				most = end - first;
				usual = first->value;
			}
		}
	}
	return usual_by[votes->at->property] == BY_PLURALITY ||
			       3 * most >= 2 * votes->len ?
		       usual :
		       NULL;
}

static void add_vote(struct comparison *all, enum property property,
		     const struct reviewed_node *node,
		     struct reviewed_port *port)
{
	const char *value =
		port ? port->values[property] : node->values[property];

	if (value)
		*vec_push(&all->group) = (struct vote){ .property = property,
							.value = value,
							.node = node,
							.port = port };
}

static void count_votes(struct comparison *all)
{
	const char *usual =
		all->group.len > 1 ? find_usual_value(&all->group) : NULL;

	for (size_t i = 0; usual && i < all->group.len; i++) {
		struct vote *vote = &all->group.at[i];

		vote->usual = usual;
		if (strcmp(vote->value, usual))
			*vec_push(&all->odd) = *vote;
	}
	if (usual && usual_by[all->group.at->property] == BY_MAJORITY)
		*vec_push(&all->rails) = *all->group.at;
	all->group.len = 0;
}

static int compare_node_kinds(const void *a, const void *b)
{
	return ORDER((*(const struct reviewed_node *const *)a)->kind,
		     (*(const struct reviewed_node *const *)b)->kind);
}

static void compare_whole_nodes(struct comparison *all)
{
	VEC(const struct reviewed_node *) nodes = {};

	vec_for_each(node, all->review->nodes)
		if (node->kind)
			*vec_push(&nodes) = node;
	vec_sort(&nodes, compare_node_kinds);
	vec_for_each_run(first, end, &nodes, !compare_node_kinds(first, end)) {
		for (enum property property = 0; property < FIRST_PORT_PROPERTY;
		     property++) {
			for (const struct reviewed_node **it = first; it < end;
			     it++)
				add_vote(all, property, *it, NULL);
			count_votes(all);
		}
	}
	vec_free(&nodes);
}

static int compare_like_rails(const void *a, const void *b)
{
	const struct reviewed_port *x = *(struct reviewed_port *const *)a,
				   *y = *(struct reviewed_port *const *)b;

	return reviewed_port_compare_rails(x, y) ?:
		       likeness_compare(reviewed_port_likeness(x),
					reviewed_port_likeness(y));
}

static void compare_group(struct comparison *all, enum property property,
			  struct reviewed_port **first,
			  struct reviewed_port **end)
{
	for (; first < end; first++)
		add_vote(all, property, (*first)->node, *first);
	count_votes(all);
}

/* The rail that usually has what this port has; or NULL. */
static const struct vote *find_rail_with(const struct comparison *all,
					 const struct vote *odd)
{
	vec_for_each(rail, &all->rails)
		if (rail->property == odd->property &&
		    rail->node->kind == odd->node->kind &&
		    !strcmp(rail->usual, odd->value))
			return rail;
	return NULL;
}

/* A cable belongs to a slot, whatever the card in it has come to be called. */
static bool name_rails(struct comparison *all)
{
	struct reviewed_ports *ports = &all->review->ports;
	bool is_renamed = false;

	vec_for_each_run(first, end, ports,
			 !reviewed_port_compare_rails(*first, *end))
		compare_group(all, PROPERTY_PCI_ADDRESS, first, end);
	vec_for_each(odd, &all->odd) {
		const struct vote *rail =
			odd->port ? find_rail_with(all, odd) : NULL;

		if (rail)
			odd->port->rail = rail->port->device;
		is_renamed |= !!rail;
	}
	return is_renamed;
}

static void compare_rails(struct comparison *all)
{
	struct reviewed_ports *ports = &all->review->ports;

	vec_sort(ports, compare_like_rails);
	if (name_rails(all))
		vec_sort(ports, compare_like_rails);
	vec_for_each_run(first, end, ports,
			 !reviewed_port_compare_rails(*first, *end))
		compare_group(all, PROPERTY_BOARD, first, end);
	vec_for_each_run(first, end, ports, !compare_like_rails(first, end))
		for (enum property property = PROPERTY_BOARD + 1;
		     property < PROPERTIES; property++)
			if (property != PROPERTY_PCI_ADDRESS)
				compare_group(all, property, first, end);
}

static int compare_by_node(const void *a, const void *b)
{
	const struct vote *x = a, *y = b;
	int order = ORDER(x->property, y->property) ?: ORDER(x->node, y->node);

	return order ?: ORDER(x->port, y->port);
}

static size_t count_subnets(const struct reviewed_node *node)
{
	size_t count = 0;

	vec_for_each(port, &node->ports)
		count += !!port->values[PROPERTY_SUBNET];
	return count;
}

/* A routed Ethernet has subnets for each rack, so a node that differs in most is in another. */
static void sort_out_subnets(struct comparison *all)
{
	vec_sort(&all->odd, compare_by_node);
	vec_for_each_run(first, end, &all->odd,
			 first->property == end->property &&
				 first->node == end->node) {
		for (struct vote *odd = first;
		     first->property == PROPERTY_SUBNET && odd < end; odd++) {
			const struct vote *rail = find_rail_with(all, odd);

			if (rail)
				*vec_push(&all->review->miscabled) =
					(struct crossed_cable){
						.port = odd->port,
						.rail = rail->port->rail,
						.expected_subnet = odd->usual
					};
			if (rail || (odd->port->netdevs.len &&
				     2 * (size_t)(end - first) >
					     count_subnets(odd->node)))
				odd->usual = NULL;
		}
	}
	vec_remove_if(odd, &all->odd, !odd->usual, (void)0);
}

static int compare_minorities(const struct vote *x, const struct vote *y)
{
	int order = ORDER(x->property, y->property) ?:
			    strverscmp(x->usual, y->usual);

	return order ?: strverscmp(x->value, y->value);
}

static int compare_by_minority(const void *a, const void *b)
{
	return compare_minorities(a, b) ?: compare_by_node(a, b);
}

/* The devices of one node that are in one minority. */
struct odd_node {
	const struct vote *votes;
	size_t count;
};

static int compare_odd_devices(const struct odd_node *x,
			       const struct odd_node *y)
{
	int order = compare_minorities(x->votes, y->votes) ?:
			    ORDER(y->count, x->count);

	for (size_t i = 0; !order && x->votes->port && i < x->count; i++)
		order = strverscmp(x->votes[i].port->device,
				   y->votes[i].port->device);
	return order;
}

static int compare_odd_nodes(const void *a, const void *b)
{
	const struct odd_node *x = a, *y = b;

	return compare_odd_devices(x, y) ?:
					   ORDER(x->votes->node, y->votes->node);
}

static void fold_minorities(struct comparison *all)
{
	VEC(struct odd_node) nodes = {};

	vec_sort(&all->odd, compare_by_minority);
	vec_for_each_run(first, end, &all->odd,
			 !compare_minorities(first, end) &&
				 first->node == end->node)
		*vec_push(&nodes) = (struct odd_node){ first, end - first };
	vec_sort(&nodes, compare_odd_nodes);
	vec_for_each_run(first, end, &nodes, !compare_odd_devices(first, end)) {
		struct difference *difference =
			vec_push(&all->review->differences);
		const struct vote *vote = first->votes;

		*difference = (struct difference){ .property = vote->property,
						   .usual = vote->usual,
						   .value = vote->value };
		for (const struct odd_node *it = first; it < end; it++)
			hostlist_add(&difference->hosts, it->votes->node->host);
		for (size_t i = 0; vote->port && i < first->count; i++)
			hostlist_add(&difference->devices,
				     vote[i].port->device);
	}
	vec_free(&nodes);
}

void find_differences(struct review *review)
{
	struct comparison all = { .review = review };

	compare_whole_nodes(&all);
	compare_rails(&all);
	sort_out_subnets(&all);
	fold_minorities(&all);
	vec_free(&all.group);
	vec_free(&all.odd);
	vec_free(&all.rails);
}

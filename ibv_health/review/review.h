/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What stands out among the nodes. It borrows from them, and from the topology. */
#ifndef IBV_HEALTH_REVIEW_REVIEW_H
#define IBV_HEALTH_REVIEW_REVIEW_H

#include "render/hostlist.h"
#include "review/reviewed_node.h"

struct reviewed_ports {
	struct reviewed_port **at;
	size_t len, cap;
};

/* Nodes with one verdict and one first finding. */
struct unfit_group {
	const struct reviewed_node *first;
	struct hostlist hosts;
	bool are_alike; /* in their words too */
};

struct difference {
	enum property property;
	const char *usual, *value;
	struct hostlist hosts;
	struct hostlist devices; /* none if it is the node's own */
};

struct bad_link {
	const struct reviewed_port *port;
	double weight;
	char member[MEMBER_SIZE]; /* of its bond, if the evidence is about one */
	struct strings evidence;
};

struct crossed_cable {
	const struct reviewed_port *port;
	const char *rail; /* whose leaf or subnet it is on */
	/* By a topology; or NULL. */
	const struct far_end *end;
	const struct cable *expected;
	const char *expected_subnet; /* without one */
};

struct review {
	const struct reviewed_nodes *nodes; /* in natural order */
	const struct topology *topology; /* or NULL */
	struct reviewed_ports ports; /* of every node, in any order */
	enum severity status;
	bool lacks_a_file; /* of answers, or of the topology */

	size_t with_data, kinds, compared;
	struct hostlist alone, without_adapter;
	size_t on_record; /* links */
	uint64_t first_day, last_day;
	size_t cables, known_cables; /* that are up; that the topology has */
	bool is_by_rail; /* some kind of node is cabled so */

	VEC(struct unfit_group) unfit; /* the gravest first */
	VEC(struct difference) differences;
	VEC(struct bad_link) links; /* the worst first */
	VEC(struct crossed_cable) miscabled;
	struct strings topology_flaws;
};

/* The far end that an entry is about, or NULL. */
static inline const struct far_end *
bad_link_far_end(const struct bad_link *link)
{
	return far_ends_pick(&link->port->ends, link->member);
}

/* An order in which the ports of one kind of node and one rail are equal. */
int reviewed_port_compare_rails(const struct reviewed_port *a,
				const struct reviewed_port *b);
/* By node, and then as the node lists them. */
int reviewed_port_compare_places(const struct reviewed_port *a,
				 const struct reviewed_port *b);
void review_free(struct review *review);

#endif

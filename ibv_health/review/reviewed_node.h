/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What one node has, and how its links have done: its answer to review. Days are
 * since the epoch, in UTC. What is unknown is NULL or 0.
 */
#ifndef IBV_HEALTH_REVIEW_REVIEWED_NODE_H
#define IBV_HEALTH_REVIEW_REVIEWED_NODE_H

#include "model/finding.h"
#include "model/json.h"
#include "model/likeness.h"
#include "topology/far_end.h"

enum property {
#define PROPERTY(owner, id, ...) PROPERTY_##id,
#include "review/property_list.h"
#undef PROPERTY
	PROPERTIES
};

#define FIRST_PORT_PROPERTY PROPERTY_BOARD

/* A counter of a cable's errors that rose. Only a port's two worst have more than a total. */
struct cable_counter {
	char *name;
	uint64_t total;
	bool at_least;
	uint64_t bad_days;
	bool is_bad_now; /* on one of its last two days, on which the link did not drop */
	/* Its latest days, each with more than the day before. */
	uint64_t rising_days, rose_from, rose_to;
	uint64_t recent, past; /* in the times of those names */
};

struct marked_day {
	uint64_t day, drops;
	uint64_t errors; /* of the worst counter */
};

/* Of the window, from the port's last repair on. */
struct link_record {
	uint64_t first_day, last_day;
	uint64_t recorded_ms, down_ms, drops, lowest_mbps;
	/* On record in its last week, and in the four before that, within the window or not. */
	uint64_t recent_ms, past_ms;
	uint64_t repaired_ms, drops_before;
	VEC(struct cable_counter) counters; /* the worst first */
	VEC(struct marked_day)
	days; /* the latest with drops or many errors, in order */
};

struct reviewed_port {
	char *device;
	uint64_t num;
	char *family, *link_layer; /* with its board, its likeness */
	char *serial;
	uint64_t guid, lid;
	struct strings netdevs;
	bool is_up;
	bool is_gone; /* only the record has it */
	char *values[PROPERTIES];
	struct link_record record;

	/* The merge sets these. */
	const struct reviewed_node *node;
	const char *rail; /* the name that the other nodes give its slot */
	struct far_ends ends;
};

struct reviewed_node {
	char *host;
	char *no_data; /* why there is none; NULL if there is */
	uint64_t time_ms, first_day, last_day;
	char *product, *gpu;
	/* check's verdict, its first finding, and how many more are no notices. */
	enum severity status;
	char *finding, *message;
	uint64_t more;
	bool lacks_adapter;
	char *values[PROPERTIES];
	VEC(struct reviewed_port) ports; /* the network ports */
	struct strings limits; /* what the record does not show */

	size_t kind; /* from the merge; 0 without an adapter */
};

struct reviewed_nodes {
	struct reviewed_node *at;
	size_t len, cap;
};

static inline const struct counter_info *
reviewed_port_counter(const struct reviewed_port *port, const char *name)
{
	return counter_info(driver_by_name(port->family), name);
}

const char *property_name(enum property property);

static inline struct likeness
reviewed_port_likeness(const struct reviewed_port *port)
{
	return (struct likeness){ port->family, port->values[PROPERTY_BOARD],
				  port->link_layer };
}

/* The value of "record" in its answer. */
struct json_object *reviewed_node_to_json(const struct reviewed_node *node);
/* Fills in a zeroed one. Returns NULL, or what is wrong with the document. */
const char *reviewed_node_from_json(struct json_object *document,
				    struct reviewed_node *node);
void reviewed_node_free(struct reviewed_node *node);
void reviewed_nodes_free(struct reviewed_nodes *nodes);

#endif

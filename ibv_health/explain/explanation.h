/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Who is suspected of killing a job, and who suffered. It borrows from the summaries. */
#ifndef IBV_HEALTH_EXPLAIN_EXPLANATION_H
#define IBV_HEALTH_EXPLAIN_EXPLANATION_H

#include "explain/node_summary.h"

/* A port, a device or a host. */
struct place {
	const struct node_summary *summary;
	const char *device; /* or NULL */
	struct number port;
};

/* No device stands for every device, and an unknown port for every port. */
static inline bool place_covers(const char *device, struct number port,
				const char *other_device,
				struct number other_port)
{
	return (!device || !strcmp(device, other_device)) &&
	       (!port.known || number_same(port, other_port));
}

struct places {
	struct place *at;
	size_t len, cap;
};

struct evidence {
	uint64_t time_ms; /* or 0 */
	char *text;
};

struct suspect {
	enum cause cause;
	double weight;
	uint64_t time_ms;
	struct places places; /* at least one */
	VEC(struct evidence)
	evidence; /* the first is what it is suspected for */
};

struct victim {
	struct place place;
	const struct symptom *symptom;
};

struct explanation {
	const struct node_summaries *summaries; /* sorted by host */
	size_t with_data;
	uint64_t since_ms, until_ms;
	uint64_t stopped_ms; /* when most of the traffic did; or 0 */
	bool had_traffic;
	const char *peer; /* an address, or NULL */
	struct places peers; /* that have it */
	VEC(struct suspect) suspects; /* the likeliest first */
	VEC(struct victim) victims; /* by host */
};

static inline bool suspect_is_weak(const struct suspect *suspect)
{
	return suspect->weight < WEIGHT_FIRM;
}

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What one node's history tells of a window of time, boiled down so far that a
 * whole cluster's can be compared. Times are since the epoch, and 0 is none.
 */
#ifndef IBV_HEALTH_EXPLAIN_NODE_SUMMARY_H
#define IBV_HEALTH_EXPLAIN_NODE_SUMMARY_H

#include "base/vec.h"
#include "explain/weights.h"
#include "model/cause.h"
#include "model/device_user.h"
#include "model/number.h"

/* A healthy port has a surge of fewer errors now and then. */
#define SMALL_SURGE 100

enum symptom_kind {
	SYMPTOM_PLAIN,
	SYMPTOM_SURGE, /* errors above the usual */
	SYMPTOM_ECHO, /* received pause, which a fault elsewhere would explain */
	SYMPTOM_AMBIGUOUS, /* it counts only if the job suffered then */
};

/* Something that went wrong. */
struct symptom {
	enum cause cause;
	enum symptom_kind kind;
	unsigned int weight;
	char *device; /* NULL for the host */
	struct number port;
	/* It began between from_ms and time_ms. With no end, it lasted. */
	uint64_t from_ms, time_ms, end_ms;
	char *counter; /* that rose by amount; or NULL */
	uint64_t amount;
	char *text;
};

struct symptoms {
	struct symptom *at;
	size_t len, cap;
};

/* When a port carried traffic. */
struct busy_period {
	uint64_t level; /* bytes a second while it did; 0 if it never did */
	uint64_t started_ms;
	uint64_t stopped_ms,
		resumed_ms; /* the silence at the end, or the longest */
	uint64_t pause_ms; /* the length of its usual pauses */
};

struct port_summary {
	char *device;
	struct number port;
	struct strings addresses;
	struct busy_period traffic;
};

/* A row that was new in EFA's table. */
struct reported_version {
	char *device, *version;
	uint64_t time_ms;
};

/* A fault that the recorder held in the window, at its gravest. */
struct stood_fault {
	char *code, *severity;
	char *device; /* NULL for the host */
	struct number port;
	uint64_t since_ms, end_ms; /* with no end, it outlasted the window */
};

struct node_summary {
	char *host;
	char *no_data; /* why there is none; NULL if there is */
	uint64_t since_ms, until_ms; /* as they were asked for */
	uint64_t due_ms; /* how far the record should reach */
	uint64_t first_ms, last_ms, interval_ms;
	char *peer; /* the address that it was asked about */

	struct strings addresses; /* that are no port's */
	VEC(struct port_summary) ports;
	struct symptoms symptoms;
	VEC(struct stood_fault) faults;
	struct device_users users;
	VEC(struct reported_version) reported;
	struct strings limits; /* what the record does not show */
};

struct node_summaries {
	struct node_summary *at;
	size_t len, cap;
};

/* With no text yet. The result lasts until the next one is added. */
struct symptom *symptoms_add(struct symptoms *symptoms, enum cause cause,
			     unsigned int weight, const char *device,
			     struct number port, uint64_t time_ms);

static inline bool symptom_is_small_surge(const struct symptom *symptom)
{
	return symptom->kind == SYMPTOM_SURGE && symptom->amount < SMALL_SURGE;
}

void symptom_free(struct symptom *symptom);
void symptoms_free(struct symptoms *symptoms);

/* An unknown port stands for the device's first. */
struct port_summary *node_summary_find_port(const struct node_summary *summary,
					    const char *device,
					    struct number port);
void node_summary_free(struct node_summary *summary);
void node_summaries_free(struct node_summaries *summaries);

#endif

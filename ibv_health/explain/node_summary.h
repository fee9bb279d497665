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

/* The heaviest spell in which a port lost packets while its traffic went on. */
struct loss_spell {
	uint64_t from_ms, to_ms, samples;
	uint64_t packets; /* in those samples, both ways */
	uint64_t resent; /* times that it had to send again */
	uint64_t timeouts; /* those of them that no NAK asked for */
	uint64_t gaps, duplicates; /* in what it received */
};

/* What a port's transport counters tell. Each time is that of the last such thing. */
struct transport_summary {
	uint64_t counts_timeouts; /* 1 if it has such a counter */
	uint64_t timeouts_ms, duplicates_ms, gave_up_ms;
	uint64_t unanswered_ms; /* it began to send, and timed out with no reply at all */
	uint64_t rejected_ms,
		too_long_ms; /* a request of its own; one that it received */
	struct loss_spell loss;
};

struct port_summary {
	char *device;
	struct number port;
	struct strings addresses, netdevs;
	struct busy_period traffic;
	/* While it was last busy; 0 if unknown. PCIe is its narrowest hop. */
	uint64_t rate_mbps, pcie_mts, pcie_lanes;
	struct transport_summary transport;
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
	char *peer; /* the addresses that it was asked about, a line each */
	char *job; /* if the window is that job's */
	char *instance; /* a cloud's id of it, or NULL */

	/* These do not travel. */
	bool is_silent; /* it gave no answer, and no sign of life */
	bool is_address; /* only a log names it, and by an address */
	bool has_wrong_clock; /* so its times were moved */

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
/* Leaves only its name and its window, and takes over the reason. */
void node_summary_drop_data(struct node_summary *summary, char *why);
/* Halves the longest of its lists, and says so. False if nothing more can go. */
bool node_summary_shorten(struct node_summary *summary);
void node_summary_free(struct node_summary *summary);
void node_summaries_free(struct node_summaries *summaries);

#endif

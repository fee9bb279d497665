/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Who is suspected of killing a job, and who suffered. It borrows from the summaries. */
#ifndef IBV_HEALTH_EXPLAIN_EXPLANATION_H
#define IBV_HEALTH_EXPLAIN_EXPLANATION_H

#include "explain/job_log.h"
#include "explain/node_summary.h"
#include "topology/far_end.h"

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
	uint64_t time_ms; /* 0 if a log does not tell */
	bool is_stale; /* it began long before the job's trouble */
	bool log_alone; /* no record accuses it */
	struct places places; /* at least one */
	/* By a topology: the far end of its one port, or the switch that most of its ports share. */
	struct far_end far_end;
	VEC(struct evidence)
	evidence; /* the first is what it is suspected for */
};

struct victim {
	struct place place;
	const struct symptom *symptom;
};

/* What the user knows of the failure. A zeroed one is nothing. */
struct clues {
	struct strings peers; /* as log_read_peer() takes them */
	struct job_log log;
	const struct topology *topology; /* or NULL */
};

struct named_peer {
	char *name;
	struct places places; /* that have it */
};

enum job_outcome {
	OUTCOME_UNCLEAR,
	OUTCOME_NETWORK,
	OUTCOME_HUNG,
	OUTCOME_EXITED,
	OUTCOME_RUNNING,
};

/* What became of the job. */
struct fate {
	enum job_outcome outcome;
	char *text;
	const char *next_step; /* NULL if the first suspect's advice is that */
	const char *first_to_exit; /* a host, or NULL */
};

struct explanation {
	const struct node_summaries *summaries; /* sorted by host */
	size_t with_data;
	uint64_t since_ms, until_ms;
	uint64_t stopped_ms; /* when most of the traffic did; or 0 */
	bool had_traffic;
	const struct job_log *log; /* or NULL */
	const struct topology *topology; /* or NULL */
	bool has_stale_lids; /* a record has a port of that with another LID */
	VEC(const struct cable *)
	named_cables; /* by the LIDs that no record has */
	VEC(struct named_peer) peers;
	struct places
		named; /* by those, or as the likely ends of the log's failures */
	VEC(struct node_summary *)
	strangers; /* hosts that only the log names */
	struct fate fate;
	VEC(struct suspect) suspects; /* the likeliest first */
	VEC(struct victim) victims; /* by host */
};

static inline bool suspect_is_weak(const struct suspect *suspect)
{
	return suspect->weight < WEIGHT_FIRM;
}

/* Whether one is the other, or a part of it. */
bool places_overlap(const struct place *a, const struct place *b);
/* Whether --peer or the log names that port, or with none that device or host. */
bool explanation_names(const struct explanation *explanation,
		       const struct place *place);

/* With no evidence yet. The result lasts until the next one is added. */
struct suspect *explanation_add_suspect(struct explanation *explanation,
					enum cause cause, double weight,
					const struct place *place,
					uint64_t time_ms);
void suspect_add_evidence(struct suspect *suspect, uint64_t time_ms,
			  const char *fmt, ...) PRINTF(3, 4);
/* Makes it weak, and says why. */
void suspect_doubt(struct suspect *suspect, const char *why);
bool suspect_covers(const struct suspect *suspect, const struct place *place);
/* Whether it is firm, and of a kind and a time that would bring timeouts about. */
bool suspect_explains_timeouts(const struct suspect *suspect);
/* The first such suspect at that place, or with NULL anywhere; or NULL. */
struct suspect *explanation_find_cause(const struct explanation *explanation,
				       const struct place *place);

const char *outcome_name(enum job_outcome outcome);
void explanation_free(struct explanation *explanation);

#endif

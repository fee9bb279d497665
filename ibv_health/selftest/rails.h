/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * A traffic test between two hosts. A rail is a port of one and its partner on
 * the other. Both hosts hold the same values, with the listener's second.
 */
#ifndef IBV_HEALTH_SELFTEST_RAILS_H
#define IBV_HEALTH_SELFTEST_RAILS_H

#include "model/finding.h"
#include "selftest/selftest.h"

#define RAILS_MAX 64
#define RAILS_MAX_SEVERITIES 128
#define RAIL_MAX_COUNTERS 16
#define RAIL_MAX_FINDINGS 8

struct rail_port {
	char device[IBV_SYSFS_NAME_MAX];
	struct number num; /* unknown if the device's ports are */
};

/* What one host brings to the test. */
struct rails_terms {
	char host[SELFTEST_NAME_SIZE];
	struct selftest_class wanted;
	struct selftest_gates gates;
	uint64_t duration_ms; /* 0 if none was given */
	uint64_t left_ms; /* of its timeout */
	bool ports_are_named;
	unsigned int port_count;
	struct rail_port ports[RAILS_MAX];
	unsigned int severity_count;
	struct configured_severity {
		enum finding_code code; /* FINDING_CODES if we lack it */
		enum severity severity;
	} severities[RAILS_MAX_SEVERITIES];
};

/* What a port's error counters gained in its test, as its own host judged it. */
struct rail_errors {
	struct number total;
	unsigned int counter_count;
	struct rail_counter {
		char name[SELFTEST_NAME_SIZE];
		uint64_t rise;
	} counters[RAIL_MAX_COUNTERS];
	unsigned int finding_count;
	struct rail_finding {
		enum finding_code code; /* FINDING_CODES if we lack it */
		enum severity severity;
		char counter[SELFTEST_NAME_SIZE];
		char message[256], advice[256];
	} findings[RAIL_MAX_FINDINGS];
};

struct rail {
	struct selftest test; /* still running if its turn never came */
	/* The other end's own test, if that stopped for a reason of its own too. */
	struct selftest second;
	struct rail_errors errors[2];
	/* The rail whose listener's port this one's caller's port reaches instead; or NULL. */
	const struct rail *crossed_with;
	struct report report; /* from judge_rails() */
};

struct rails {
	unsigned int side; /* which of each two is this host's */
	bool met; /* the peer's terms have come */
	char releases[2][SELFTEST_NAME_SIZE];
	struct rails_terms terms[2];
	VEC(struct rail) list;
	/* Why the test as a whole ended early, or NULL. */
	char *problem;
	enum finding_code problem_code;
};

/* Gives the test its problem, unless it has one. Returns false. */
bool rails_stop(struct rails *rails, enum finding_code code, const char *fmt,
		...) PRINTF(3, 4);
/* The stricter of each of the two hosts' gates. */
struct selftest_gates rails_gates(const struct rails *rails);
/* The first that did not pass, or else the slowest. NULL if there is none. */
const struct rail *rails_weakest(const struct rails *rails);
const char *rails_host_text(const struct rails *rails, unsigned int side);
void rails_free(struct rails *rails);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Runs the test between two hosts, rail by rail. */
#ifndef IBV_HEALTH_SELFTEST_TWO_HOSTS_H
#define IBV_HEALTH_SELFTEST_TWO_HOSTS_H

#include "config/run_config.h"
#include "selftest/rails.h"

struct selftest_request {
	struct selftest_class wanted;
	struct selftest_gates gates;
	uint64_t duration_ms; /* 0 if none was given */
	uint64_t deadline;

	/* Between hosts only. */
	bool listens;
	char *place; /* the value of the option, which the next two come from */
	char *host;
	uint16_t port;
	const char *token; /* or NULL */
};

/* What this host brings to the test. False if it has more than RAILS_MAX ports. */
bool rails_make_terms(const struct run_config *config,
		      const struct selftest_request *request,
		      struct rails_terms *terms);
/* Meets the peer and tests each rail. Returns the signal that ended that, or 0. */
int rails_run(const struct run_config *config,
	      const struct selftest_request *request, struct rails *rails);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* ibv_health selftest --listen and --peer: the test between two hosts. */
#ifndef IBV_HEALTH_CMD_SELFTEST_RAILS_H
#define IBV_HEALTH_CMD_SELFTEST_RAILS_H

#include "cmd/cli.h"
#include "selftest/selftest.h"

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

/* Runs it and prints its report. Returns the signal that ended it, or 0. */
int selftest_rails(const struct cli *cli,
		   const struct selftest_request *request,
		   struct report *report);

#endif

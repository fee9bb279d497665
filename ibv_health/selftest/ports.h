/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which ports "selftest" is about, and what the host says of each. */
#ifndef IBV_HEALTH_SELFTEST_PORTS_H
#define IBV_HEALTH_SELFTEST_PORTS_H

#include "config/run_config.h"
#include "model/host.h"
#include "selftest/rails.h"

/* The sources that these functions need. */
#define SELFTEST_SOURCES (FROM_LINKS | FROM_TOPOLOGY | FROM(IDENTITY))

/* Names both ends of a test on one host. Returns NULL, or a usage error to free. */
char *selftest_name_ends(const struct selection *selection,
			 const struct host *host, struct selftest *test);
/* Then finds them on the host. False stops the test. */
bool selftest_find_ends(const struct host *host, struct selftest *test);
/* Finds the end test->end, which has its device's name and perhaps its port. */
bool selftest_find_end(struct selftest *test, const struct host *host);
/* Lists this host's ends of the rails, in order. False for more than RAILS_MAX. */
bool selftest_list_ports(const struct run_config *config,
			 const struct host *host, struct rails_terms *terms);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The conversation with a peer that has been met. Each call that returns false
 * has given the rails their problem.
 */
#ifndef IBV_HEALTH_SELFTEST_SESSION_H
#define IBV_HEALTH_SELFTEST_SESSION_H

#include "selftest/supervisor.h"

/* Swaps the terms, plans the rails, and takes on an earlier deadline. */
bool session_begin(struct peer *peer);
/*
 * Runs job->test, which is our copy of the rail's, unless it has an outcome
 * already. The rail gets what both hosts saw.
 */
bool session_test_rail(struct supervision *job, struct rail *rail);
bool session_swap_errors(struct peer *peer, struct rail *rail);

#endif

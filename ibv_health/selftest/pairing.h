/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Makes one plan of two hosts' terms, and one result of their two results. Pure,
 * and both hosts come to the same.
 */
#ifndef IBV_HEALTH_SELFTEST_PAIRING_H
#define IBV_HEALTH_SELFTEST_PAIRING_H

#include "selftest/rails.h"

/* Fills in rails->list. False gives the rails their problem. */
bool pairing_plan(struct rails *rails);
/* Each of results has an outcome, and is what that side saw. */
void pairing_merge(struct rail *rail, const struct selftest *const results[2]);

#endif

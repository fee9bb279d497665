/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Looks for the far end of each rail whose own two ports do not reach each other. */
#ifndef IBV_HEALTH_SELFTEST_CROSSED_H
#define IBV_HEALTH_SELFTEST_CROSSED_H

#include "selftest/peer.h"

/* Both hosts call it after the last rail. It sets crossed_with in the rails. */
void crossed_search(struct peer *peer);

#endif

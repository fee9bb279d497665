/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Moves a burst over a reliable connection. */
#ifndef IBV_HEALTH_SELFTEST_RC_H
#define IBV_HEALTH_SELFTEST_RC_H

#include "selftest/burst.h"

bool rc_move(struct burst *burst);

#endif

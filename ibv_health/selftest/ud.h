/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Moves a burst as datagrams, of which some may not arrive. */
#ifndef IBV_HEALTH_SELFTEST_UD_H
#define IBV_HEALTH_SELFTEST_UD_H

#include "selftest/burst.h"

/* Once, when the end is connected: it is ready to receive from then on. */
bool ud_start(struct endpoint *end);
/* It also uses the message number that follows the burst's last. */
bool ud_move(struct burst *burst);

#endif

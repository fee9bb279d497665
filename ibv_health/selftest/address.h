/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads the addresses that a port can offer, and notes those that it uses. */
#ifndef IBV_HEALTH_SELFTEST_ADDRESS_H
#define IBV_HEALTH_SELFTEST_ADDRESS_H

#include "selftest/endpoint.h"

/* Fills in end->offer. addresses are this host's. False stops the test. */
bool address_offer(struct endpoint *end, const struct ifaddrs *addresses);
/* Puts what is known of end->gid and end->pkey into the end's facts. */
void address_note(struct endpoint *end, const struct ifaddrs *addresses);

#endif

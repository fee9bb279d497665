/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Asks a netdev's driver about its link. */
#ifndef IBV_HEALTH_HOSTIO_ETHTOOL_H
#define IBV_HEALTH_HOSTIO_ETHTOOL_H

#include "hostio/reply.h"

/*
 * First the answers of the kernel's neutral interfaces: "fec.corrected_bits",
 * "fec.corrected_blocks", "fec.uncorrectable_blocks", "pause.rx", "pause.tx",
 * "pfc.enabled", "pfc.rx.N", "pfc.tx.N", "link.down_reason" and "link.drops".
 * Then those of the driver's own statistics that are wanted, under its names.
 * It waits, and gives EBUSY, as rtnl_guard_get() does.
 */
int ethtool_query(const char *netdev, bool (*is_wanted)(const char *name),
		  uint64_t wait_until, struct reply *reply);

#endif

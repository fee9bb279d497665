/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What is known about each driver's counters. */
#ifndef IBV_HEALTH_MODEL_CATALOGUE_H
#define IBV_HEALTH_MODEL_CATALOGUE_H

#include "model/driver.h"
#include "model/source.h"

/* Those of a bond's member begin with "bond_member:NETDEV:". */
#define MEMBER_COUNTER "bond_member:"
/*
 * "firmware:REPORTER:errors", ":failed" and ":recovers"; "temperature:SENSOR" and
 * its ":limit".
 */
#define FIRMWARE_COUNTER "firmware:"
#define TEMPERATURE_COUNTER "temperature:"
#define PHY_DROPS "netdev_phy_drops"
/* What a driver takes the carrier away to change, such as "netdev_setting_mtu". */
#define NETDEV_SETTING "netdev_setting_"
#define NETDEV_DISCARDS "netdev_rx_discards"
#define NETDEV_FRAMES "netdev_rx_frames"

static inline bool counter_is_setting(const struct counter_info *info)
{
	return info->unit == UNIT_GAUGE &&
	       !strcmp(info->name, NETDEV_SETTING "*");
}

/* Never NULL: a counter that is not in the catalogue goes by its name. */
const struct counter_info *counter_info(const struct driver *driver,
					const char *name);
/* The width at which it wraps, or 0. */
unsigned int counter_wrap_bits(const struct driver *driver, const char *name,
			       enum source_id source);

/* A counter of our own, for a driver that counts traffic in two parts. */
struct counter_sum {
	const char *name, *parts[2];
};

/* It ends with an empty one. */
extern const struct counter_sum counter_sums[];

#endif

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The verdict on a port's facts. Pure: no query, allocation or global. */
#include "evaluate.h"

/* The checks without which a port carries no traffic at all. */
#define FATAL_CHECKS                                                \
	(IBV_PORT_HEALTH_CHECK_STATE | IBV_PORT_HEALTH_CHECK_LINK | \
	 IBV_PORT_HEALTH_CHECK_LID)

#define LID_PERMISSIVE 0xffff

static void record(struct ibv_port_health *health, uint32_t check, bool passed)
{
	health->checked |= check;
	if (!passed)
		health->failed |= check;
}

/* Returns false if there is a minimum but no value to hold against it. */
static bool check_minimum(struct ibv_port_health *health, uint32_t check,
			  uint32_t value, uint32_t minimum)
{
	if (minimum && value)
		record(health, check, value >= minimum);
	return !minimum || value;
}

void port_health_evaluate(struct ibv_port_health *health,
			  const struct port_health_traits *traits,
			  const struct ibv_port_health_expect *expect)
{
	bool active = health->state == IBV_PORT_ACTIVE;
	bool link_up = health->phys_state == PORT_PHYS_LINK_UP;
	bool complete = true;

	health->checked = 0;
	health->failed = 0;

	record(health, IBV_PORT_HEALTH_CHECK_STATE, active);
	/* Older iWARP drivers leave the physical state at 0. */
	if (health->phys_state && !traits->nominal_link)
		record(health, IBV_PORT_HEALTH_CHECK_LINK, link_up);
	if (traits->has_lid && active)
		record(health, IBV_PORT_HEALTH_CHECK_LID,
		       traits->lid && traits->lid != LID_PERMISSIVE);

	/* Without a link, drivers report placeholders for all three. */
	if (active || link_up) {
		if (!traits->nominal_link) {
			complete &= check_minimum(health,
						  IBV_PORT_HEALTH_CHECK_RATE,
						  health->rate_mbps,
						  expect->min_rate_mbps);
			complete &=
				check_minimum(health,
					      IBV_PORT_HEALTH_CHECK_WIDTH,
					      health->lanes, expect->min_lanes);
		}
		complete &=
			check_minimum(health, IBV_PORT_HEALTH_CHECK_MTU,
				      health->mtu_bytes, expect->min_mtu_bytes);
	}

	if (health->failed & FATAL_CHECKS)
		health->status = IBV_PORT_HEALTH_FAILED;
	else if (health->failed)
		health->status = IBV_PORT_HEALTH_DEGRADED;
	else if (!complete)
		health->status = IBV_PORT_HEALTH_UNKNOWN;
	else
		health->status = IBV_PORT_HEALTH_OK;
}

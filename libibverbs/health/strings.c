// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The names of port health statuses and checks. */
#include "port_health.h"

const char *ibv_port_health_status_str(enum ibv_port_health_status status)
{
	switch (status) {
	case IBV_PORT_HEALTH_OK:
		return "ok";
	case IBV_PORT_HEALTH_DEGRADED:
		return "degraded";
	case IBV_PORT_HEALTH_FAILED:
		return "failed";
	default:
		return "unknown";
	}
}

const char *ibv_port_health_check_str(enum ibv_port_health_check check)
{
	switch (check) {
	case IBV_PORT_HEALTH_CHECK_STATE:
		return "state";
	case IBV_PORT_HEALTH_CHECK_LINK:
		return "link";
	case IBV_PORT_HEALTH_CHECK_LID:
		return "lid";
	case IBV_PORT_HEALTH_CHECK_RATE:
		return "rate";
	case IBV_PORT_HEALTH_CHECK_WIDTH:
		return "width";
	case IBV_PORT_HEALTH_CHECK_MTU:
		return "mtu";
	default:
		return "unknown";
	}
}

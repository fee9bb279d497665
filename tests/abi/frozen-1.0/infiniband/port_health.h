/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Is a port fit to carry traffic? See ibv_query_port_health(3). */
#ifndef INFINIBAND_PORT_HEALTH_H
#define INFINIBAND_PORT_HEALTH_H

#include <stddef.h>
#include <stdint.h>
#include <infiniband/verbs.h>

#ifdef __cplusplus
extern "C" {
#endif

enum ibv_port_health_status {
	IBV_PORT_HEALTH_UNKNOWN,
	IBV_PORT_HEALTH_OK,
	IBV_PORT_HEALTH_DEGRADED,
	IBV_PORT_HEALTH_FAILED,
};

enum ibv_port_health_check {
	IBV_PORT_HEALTH_CHECK_STATE = 1 << 0,
	IBV_PORT_HEALTH_CHECK_LINK = 1 << 1,
	IBV_PORT_HEALTH_CHECK_LID = 1 << 2,
	IBV_PORT_HEALTH_CHECK_RATE = 1 << 3,
	IBV_PORT_HEALTH_CHECK_WIDTH = 1 << 4,
	IBV_PORT_HEALTH_CHECK_MTU = 1 << 5,
};

/* Both structs grow at the end only. A minimum of 0 is no minimum. */
struct ibv_port_health_expect {
	uint32_t min_rate_mbps;
	uint32_t min_lanes;
	uint32_t min_mtu_bytes;
	uint32_t flags; /* must be 0 */
};

struct ibv_port_health {
	uint32_t status; /* enum ibv_port_health_status */
	uint32_t checked; /* mask of enum ibv_port_health_check */
	uint32_t failed; /* the part of checked that did not pass */
	uint32_t state; /* enum ibv_port_state */
	uint32_t phys_state;
	/* No link has a rate, width or MTU of 0: that value means unknown. */
	uint32_t rate_mbps;
	uint32_t lanes;
	uint32_t mtu_bytes;
};

int _ibv_query_port_health(struct ibv_context *context, uint32_t port_num,
			   const struct ibv_port_health_expect *expect,
			   size_t expect_size, struct ibv_port_health *health,
			   size_t health_size);

/**
 * ibv_query_port_health - Judge a port from one ibv_query_port() call
 * @expect: the minimums, or NULL for none
 *
 * Returns 0 or a positive errno. A dead port is a successful query.
 */
static inline int
ibv_query_port_health(struct ibv_context *context, uint32_t port_num,
		      const struct ibv_port_health_expect *expect,
		      struct ibv_port_health *health)
{
	return _ibv_query_port_health(context, port_num, expect,
				      sizeof(*expect), health, sizeof(*health));
}

const char *ibv_port_health_status_str(enum ibv_port_health_status status);
const char *ibv_port_health_check_str(enum ibv_port_health_check check);

#ifdef __cplusplus
}
#endif

#endif

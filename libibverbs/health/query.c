// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_query_port_health(): one port query, decoded and handed to evaluate.c. */
#include <errno.h>
#include <string.h>

#include "evaluate.h"

/* The first release's structs; no caller has smaller ones. */
#define EXPECT_MIN_SIZE \
	(offsetof(struct ibv_port_health_expect, flags) + sizeof(uint32_t))
#define HEALTH_MIN_SIZE \
	(offsetof(struct ibv_port_health, mtu_bytes) + sizeof(uint32_t))

/* Widths and speeds are one-bit codes; these tables go by the bit's number. */
static const uint32_t width_lanes[] = { 1, 4, 8, 12, 2 };
static const uint32_t speed_lane_mbps[] = {
	2500, /* SDR */
	5000, /* DDR */
	10000, /* QDR */
	10000, /* FDR10 */
	14000, /* FDR */
	25000, /* EDR */
	50000, /* HDR */
	100000, /* NDR */
	200000, /* XDR */
};

static uint32_t decode(uint32_t code, const uint32_t *table, size_t table_size)
{
	size_t bit;

	for (bit = 0; bit < table_size / sizeof(*table); bit++)
		if (code == 1U << bit)
			return table[bit];
	return 0;
}

static uint32_t speed_code(const struct ibv_port_attr *attr)
{
	/* ibv_health also builds on headers that predate XDR. */
#ifndef PORT_HEALTH_NO_SPEED_EX
	if (attr->active_speed_ex)
		return attr->active_speed_ex;
#endif
	return attr->active_speed;
}

static bool is_infiniband(const struct ibv_device *device,
			  const struct ibv_port_attr *attr)
{
	/* Kernels that predate RoCE report no link layer. */
	if (attr->link_layer == IBV_LINK_LAYER_UNSPECIFIED)
		return device->transport_type == IBV_TRANSPORT_IB;
	return attr->link_layer == IBV_LINK_LAYER_INFINIBAND;
}

static int copy_expect(struct ibv_port_health_expect *to, const void *from,
		       size_t size)
{
	const uint8_t *bytes = from;
	size_t i;

	if (size < EXPECT_MIN_SIZE)
		return EINVAL;
	for (i = sizeof(*to); i < size; i++)
		if (bytes[i])
			return EOPNOTSUPP;
	memcpy(to, from, size < sizeof(*to) ? size : sizeof(*to));
	return to->flags ? EOPNOTSUPP : 0;
}

int _ibv_query_port_health(struct ibv_context *context, uint32_t port_num,
			   const struct ibv_port_health_expect *expect,
			   size_t expect_size, struct ibv_port_health *health,
			   size_t health_size)
{
	struct ibv_port_health_expect minimums = {};
	struct port_health_traits traits = {};
	struct ibv_port_health result = {};
	/* Zeroed, because the write() path leaves active_speed_ex alone. */
	struct ibv_port_attr attr = {};
	int ret;

	if (!health || health_size < HEALTH_MIN_SIZE)
		return EINVAL;
	/* A caller that misses an error sees UNKNOWN, not stale data. */
	memset(health, 0, health_size);
	if (!context || port_num > UINT8_MAX)
		return EINVAL;
	ret = expect ? copy_expect(&minimums, expect, expect_size) : 0;
	if (ret)
		return ret;

	ret = ibv_query_port(context, port_num, &attr);
	if (ret)
		return ret < 0 ? -ret : ret;

	result.state = attr.state;
	result.phys_state = attr.phys_state;
	result.lanes =
		decode(attr.active_width, width_lanes, sizeof(width_lanes));
	result.rate_mbps =
		result.lanes * decode(speed_code(&attr), speed_lane_mbps,
				      sizeof(speed_lane_mbps));
	if (attr.active_mtu >= IBV_MTU_256 && attr.active_mtu <= IBV_MTU_4096)
		result.mtu_bytes = 128U << attr.active_mtu;

	traits.nominal_link =
		context->device->node_type == IBV_NODE_UNSPECIFIED;
	traits.has_lid =
		!traits.nominal_link && is_infiniband(context->device, &attr);
	traits.lid = attr.lid;
	port_health_evaluate(&result, &traits, &minimums);

	memcpy(health, &result,
	       health_size < sizeof(result) ? health_size : sizeof(result));
	return 0;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A user of our 1.0 interfaces. Like frozen-1.0/, it stands for programs that
 * are already out there, so a change that it does not survive is a wrong one.
 * With an argument it also opens the first device, which must be an EFA.
 */
#undef NDEBUG
#include <assert.h>
#include <errno.h>
#include <stddef.h>
#include <string.h>

#include <infiniband/efadv_host_info.h>
#include <infiniband/port_health.h>

#define CANARY 0x5a5a5a5a

static_assert(offsetof(struct efadv_host_info_attr, status) == 8 &&
		      offsetof(struct efadv_host_info_attr, device_errno) ==
			      12 &&
		      offsetof(struct efadv_host_info_attr, userspace_ver) ==
			      16,
	      "a member of efadv_host_info_attr moved");
static_assert(EFADV_HOST_INFO_NOT_ACKNOWLEDGED == 0 &&
		      EFADV_HOST_INFO_INVALID == 1 &&
		      EFADV_HOST_INFO_RECORDED == 2 &&
		      EFADV_HOST_INFO_UNSUPPORTED == 3 &&
		      EFADV_HOST_INFO_SENT == 4 &&
		      EFADV_HOST_INFO_ALREADY_SENT == 5 &&
		      EFADV_HOST_INFO_HELD == 6 &&
		      EFADV_HOST_INFO_DEVICE_ERROR == 7 &&
		      EFADV_HOST_INFO_IGNORED == 8,
	      "an efadv_host_info_status changed");

/* Port 1 is 2X NDR with an MTU of 2048; port 2 has no link. */
static int query_port(struct ibv_context *context, uint8_t port,
		      struct ibv_port_attr *attr, size_t size)
{
	(void)context;
	memset(attr, 0, size);
	attr->state = port == 1 ? IBV_PORT_ACTIVE : IBV_PORT_DOWN;
	attr->phys_state = port == 1 ? 5 : 2;
	attr->lid = 7;
	attr->active_mtu = IBV_MTU_2048;
	attr->active_width = 16;
	attr->active_speed = 128;
	attr->link_layer = IBV_LINK_LAYER_INFINIBAND;
	return port > 2 ? EINVAL : 0;
}

static struct ibv_port_health ask(uint32_t port, uint32_t mbps, uint32_t lanes,
				  uint32_t mtu, int error)
{
	struct ibv_device device = { .transport_type = IBV_TRANSPORT_IB };
	struct verbs_context verbs = {
		.query_port = query_port,
		.sz = sizeof(verbs),
		.context = { .device = &device,
			     .abi_compat = __VERBS_ABI_IS_EXTENDED },
	};
	/* A library that goes by its own sizes runs into the canaries. */
	struct {
		struct ibv_port_health_expect expect;
		uint32_t unread;
		struct ibv_port_health health;
		uint32_t unwritten;
	} call = { .expect = { .min_rate_mbps = mbps,
			       .min_lanes = lanes,
			       .min_mtu_bytes = mtu },
		   .unread = CANARY,
		   .unwritten = CANARY };
	int err = ibv_query_port_health(&verbs.context, port, &call.expect,
					&call.health);

	assert(err == error && call.unwritten == CANARY);
	return call.health;
}

static void expect_verdict(struct ibv_port_health health, uint32_t status,
			   const char *name, uint32_t failed)
{
	assert(health.status == status && health.failed == failed);
	assert(!strcmp(ibv_port_health_status_str(status), name));
}

static void port_health(void)
{
	static const char *const checks[] = { "state", "link",	"lid",
					      "rate",  "width", "mtu" };
	struct ibv_port_health good = ask(1, 200000, 2, 2048, 0);

	assert(good.rate_mbps == 200000 && good.lanes == 2 &&
	       good.mtu_bytes == 2048);
	assert(good.state == IBV_PORT_ACTIVE && good.phys_state == 5);
	assert((good.checked & 0x3f) == 0x3f);
	expect_verdict(good, IBV_PORT_HEALTH_OK, "ok", 0);
	expect_verdict(ask(1, 400000, 0, 0, 0), IBV_PORT_HEALTH_DEGRADED,
		       "degraded", IBV_PORT_HEALTH_CHECK_RATE);
	expect_verdict(ask(1, 0, 4, 0, 0), IBV_PORT_HEALTH_DEGRADED, "degraded",
		       IBV_PORT_HEALTH_CHECK_WIDTH);
	expect_verdict(ask(1, 0, 0, 4096, 0), IBV_PORT_HEALTH_DEGRADED,
		       "degraded", IBV_PORT_HEALTH_CHECK_MTU);
	expect_verdict(ask(2, 0, 0, 0, 0), IBV_PORT_HEALTH_FAILED, "failed",
		       IBV_PORT_HEALTH_CHECK_STATE |
			       IBV_PORT_HEALTH_CHECK_LINK);
	expect_verdict(ask(3, 0, 0, 0, EINVAL), IBV_PORT_HEALTH_UNKNOWN,
		       "unknown", 0);
	for (size_t bit = 0; bit < sizeof(checks) / sizeof(*checks); bit++)
		assert(!strcmp(ibv_port_health_check_str(1 << bit),
			       checks[bit]));
}

static void host_info(const char *version)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	struct ibv_context *context;
	struct {
		struct efadv_host_info_attr attr;
		uint32_t unwritten;
	} call = { .unwritten = CANARY };
	int err;

	assert(devices && devices[0]);
	context = ibv_open_device(devices[0]);
	assert(context);
	err = efadv_query_host_info(context, &call.attr, sizeof(call.attr));
	assert(!err && call.unwritten == CANARY);
	assert(call.attr.status == EFADV_HOST_INFO_SENT);
	assert(!call.attr.device_errno);
	assert(!strncmp(call.attr.userspace_ver, version, strlen(version)));
	ibv_close_device(context);
	ibv_free_device_list(devices);
}

int main(int argc, char **argv)
{
	port_health();
	if (argc > 1)
		host_info(argv[1]);
	return 0;
}

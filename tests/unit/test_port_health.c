// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_query_port_health(), on a context whose query_port is ours. */
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "base/alloc.h"
#include "health/port_health.h"

#define STATE IBV_PORT_HEALTH_CHECK_STATE
#define LINK IBV_PORT_HEALTH_CHECK_LINK
#define LID IBV_PORT_HEALTH_CHECK_LID
#define RATE IBV_PORT_HEALTH_CHECK_RATE
#define WIDTH IBV_PORT_HEALTH_CHECK_WIDTH
#define MTU IBV_PORT_HEALTH_CHECK_MTU

static struct ibv_device device;
static struct verbs_context verbs;
static struct ibv_context *const context = &verbs.context;
static struct ibv_port_attr attr;
static struct ibv_port_health health;
static int queries, query_error;

static const struct ibv_port_health_expect ndr = { 400000, 4, 4096, 0 };

static int query_port(struct ibv_context *unused, uint8_t port,
		      struct ibv_port_attr *out, size_t size)
{
	queries++;
	/* Like the write() path, this leaves a member that it lacks alone. */
	memcpy(out, &attr,
	       attr.active_speed_ex ?
		       size :
		       offsetof(struct ibv_port_attr, active_speed_ex));
	return query_error;
}

/* A healthy 4X NDR InfiniBand port. */
static int setup(void **state)
{
	device = (struct ibv_device){ .node_type = IBV_NODE_CA,
				      .transport_type = IBV_TRANSPORT_IB };
	verbs.query_port = query_port;
	verbs.sz = sizeof(verbs);
	verbs.context.device = &device;
	verbs.context.abi_compat = __VERBS_ABI_IS_EXTENDED;
	attr = (struct ibv_port_attr){
		.state = IBV_PORT_ACTIVE,
		.phys_state = 5,
		.lid = 7,
		.active_mtu = IBV_MTU_4096,
		.active_width = 2,
		.active_speed = 128,
		.link_layer = IBV_LINK_LAYER_INFINIBAND,
	};
	queries = query_error = 0;
	return 0;
}

#define expect_verdict(expect, want, want_checked, want_failed)            \
	do {                                                               \
		assert_int_equal(ibv_query_port_health(context, 1, expect, \
						       &health),           \
				 0);                                       \
		assert_int_equal(health.status, IBV_PORT_HEALTH_##want);   \
		assert_int_equal(health.checked, want_checked);            \
		assert_int_equal(health.failed, want_failed);              \
	} while (0)

static void healthy_port_takes_one_query(void **state)
{
	expect_verdict(&ndr, OK, STATE | LINK | LID | RATE | WIDTH | MTU, 0);
	assert_int_equal(queries, 1);
	assert_int_equal(health.state, IBV_PORT_ACTIVE);
	assert_int_equal(health.phys_state, 5);
	assert_int_equal(health.mtu_bytes, 4096);
	expect_verdict(NULL, OK, STATE | LINK | LID, 0);
}

static void every_width_and_speed(void **state)
{
	static const uint32_t widths[][2] = {
		{ 1, 1 }, { 16, 2 }, { 2, 4 }, { 4, 8 }, { 8, 12 }
	};
	static const uint32_t speeds[][2] = { { 1, 2500 },    { 2, 5000 },
					      { 4, 10000 },   { 8, 10000 },
					      { 16, 14000 },  { 32, 25000 },
					      { 64, 50000 },  { 128, 100000 },
					      { 256, 200000 } };

	for (size_t w = 0; w < ARRAY_SIZE(widths); w++) {
		for (size_t s = 0; s < ARRAY_SIZE(speeds); s++) {
			struct ibv_port_health_expect expect = {
				.min_rate_mbps = widths[w][1] * speeds[s][1]
			};

			attr.active_width = widths[w][0];
			attr.active_speed =
				speeds[s][0] > 128 ? 128 : speeds[s][0];
			attr.active_speed_ex =
				speeds[s][0] > 128 ? speeds[s][0] : 0;
			expect_verdict(&expect, OK, STATE | LINK | LID | RATE,
				       0);
			assert_int_equal(health.rate_mbps,
					 expect.min_rate_mbps);
			assert_int_equal(health.lanes, widths[w][1]);
			expect.min_rate_mbps++;
			expect_verdict(&expect, DEGRADED,
				       STATE | LINK | LID | RATE, RATE);
		}
	}
}

static void unknown_speed_is_neither_pass_nor_failure(void **state)
{
	attr.active_speed_ex = 512;
	expect_verdict(&ndr, UNKNOWN, STATE | LINK | LID | WIDTH | MTU, 0);
	assert_int_equal(health.rate_mbps, 0);
	expect_verdict(NULL, OK, STATE | LINK | LID, 0);
}

static void below_the_minimums(void **state)
{
	attr.active_width = 16;
	attr.active_mtu = IBV_MTU_1024;
	expect_verdict(&ndr, DEGRADED, STATE | LINK | LID | RATE | WIDTH | MTU,
		       RATE | WIDTH | MTU);
}

static void dead_ports(void **state)
{
	attr.lid = 0;
	expect_verdict(NULL, FAILED, STATE | LINK | LID, LID);
	attr.state = IBV_PORT_INIT;
	expect_verdict(NULL, FAILED, STATE | LINK, STATE);
	attr.state = IBV_PORT_DOWN;
	attr.phys_state = 2;
	attr.active_speed = 1;
	expect_verdict(&ndr, FAILED, STATE | LINK, STATE | LINK);
}

static void roce_iwarp_and_efa(void **state)
{
	attr.lid = 0;
	attr.link_layer = IBV_LINK_LAYER_ETHERNET;
	expect_verdict(NULL, OK, STATE | LINK, 0);

	device = (struct ibv_device){ .node_type = IBV_NODE_RNIC,
				      .transport_type = IBV_TRANSPORT_IWARP };
	attr.phys_state = 0;
	expect_verdict(&ndr, OK, STATE | RATE | WIDTH | MTU, 0);

	device = (struct ibv_device){ .node_type = IBV_NODE_UNSPECIFIED,
				      .transport_type =
					      IBV_TRANSPORT_UNSPECIFIED };
	attr.phys_state = 5;
	attr.active_speed = 32;
	attr.link_layer = IBV_LINK_LAYER_UNSPECIFIED;
	expect_verdict(&ndr, OK, STATE | MTU, 0);
	assert_int_equal(health.rate_mbps, 100000);
}

static void errors(void **state)
{
	struct ibv_port_health_expect flagged = { .flags = 1 };

	assert_int_equal(ibv_query_port_health(context, 257, NULL, &health),
			 EINVAL);
	assert_int_equal(ibv_query_port_health(NULL, 1, NULL, &health), EINVAL);
	assert_int_equal(ibv_query_port_health(context, 1, NULL, NULL), EINVAL);
	assert_int_equal(ibv_query_port_health(context, 1, &flagged, &health),
			 EOPNOTSUPP);
	assert_int_equal(queries, 0);
	health.status = IBV_PORT_HEALTH_OK;
	query_error = EIO;
	assert_int_equal(ibv_query_port_health(context, 1, NULL, &health), EIO);
	assert_int_equal(health.status, IBV_PORT_HEALTH_UNKNOWN);
}

static void structs_of_other_sizes(void **state)
{
	struct {
		struct ibv_port_health_expect known;
		uint32_t tail;
	} in = { ndr, 0 };
	struct {
		struct ibv_port_health known;
		uint32_t tail;
	} out = { .tail = 99 };

	assert_int_equal(_ibv_query_port_health(context, 1, &in.known,
						sizeof(in), &out.known,
						sizeof(out)),
			 0);
	assert_int_equal(out.known.status, IBV_PORT_HEALTH_OK);
	assert_int_equal(out.tail, 0);
	in.tail = 1;
	assert_int_equal(_ibv_query_port_health(context, 1, &in.known,
						sizeof(in), &health,
						sizeof(health)),
			 EOPNOTSUPP);
	assert_int_equal(_ibv_query_port_health(context, 1, &ndr, 12, &health,
						sizeof(health)),
			 EINVAL);
	assert_int_equal(_ibv_query_port_health(context, 1, NULL, 0, &health,
						28),
			 EINVAL);
}

static void names(void **state)
{
	assert_string_equal(
		ibv_port_health_status_str(IBV_PORT_HEALTH_DEGRADED),
		"degraded");
	assert_string_equal(ibv_port_health_status_str(99), "unknown");
	assert_string_equal(ibv_port_health_check_str(WIDTH), "width");
	assert_string_equal(ibv_port_health_check_str(RATE | MTU), "unknown");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(healthy_port_takes_one_query, setup),
		cmocka_unit_test_setup(every_width_and_speed, setup),
		cmocka_unit_test_setup(
			unknown_speed_is_neither_pass_nor_failure, setup),
		cmocka_unit_test_setup(below_the_minimums, setup),
		cmocka_unit_test_setup(dead_ports, setup),
		cmocka_unit_test_setup(roce_iwarp_and_efa, setup),
		cmocka_unit_test_setup(errors, setup),
		cmocka_unit_test_setup(structs_of_other_sizes, setup),
		cmocka_unit_test(names),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

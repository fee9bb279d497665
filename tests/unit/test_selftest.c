// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The pure parts of selftest: its data, percentiles, choice of GID and gates. */
#include <arpa/inet.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "selftest/gid.h"
#include "selftest/judge.h"
#include "selftest/pattern.h"
#include "selftest/traffic.h"

static void any_wrong_byte_is_found(void **state)
{
	for (size_t len = 1; len <= 40; len++) {
		uint8_t *bytes = xcalloc(len, 1);

		pattern_fill(bytes, len, len);
		assert_int_equal(pattern_check(bytes, len, len), len);
		for (size_t bit = 0; bit < 8 * len; bit++) {
			bytes[bit / 8] ^= 1 << bit % 8;
			assert_int_equal(pattern_check(bytes, len, len),
					 bit / 8);
			bytes[bit / 8] ^= 1 << bit % 8;
		}
		free(bytes);
	}
}

static void lost_stale_and_misplaced_data_is_found(void **state)
{
	static uint8_t bytes[SELFTEST_MESSAGE_BYTES];

	for (uint64_t seed = 0; seed < 64; seed++) {
		pattern_fill(bytes, sizeof(bytes), seed);
		assert_null(memchr(bytes, 0, sizeof(bytes)));
		assert_true(pattern_check(bytes, sizeof(bytes), seed + 1) < 8);
		for (size_t packet = 256; packet < sizeof(bytes); packet += 256)
			assert_true(pattern_check(bytes + packet, 256, seed) <
				    8);
	}
}

static void percentiles_are_by_nearest_rank(void **state)
{
	static const uint64_t cases[][3] = {
		{ 1, 1, 1 },	  { 2, 1, 2 },	      { 100, 50, 99 },
		{ 101, 51, 100 }, { 1000, 500, 990 },
	};
	struct selftest_figures figures;
	uint64_t samples[1000];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		for (size_t n = 0; n < cases[i][0]; n++)
			samples[n] = cases[i][0] - n;
		traffic_percentiles(samples, cases[i][0], &figures);
		assert_int_equal(figures.median_ns.value, cases[i][1]);
		assert_int_equal(figures.p99_ns.value, cases[i][2]);
	}
}

static struct ibv_gid_entry entry(uint32_t index, int version, const char *text)
{
	struct ibv_gid_entry made = {
		.gid_index = index,
		.port_num = 1,
		.gid_type = version == 2 ? IBV_GID_TYPE_ROCE_V2 :
					   IBV_GID_TYPE_ROCE_V1,
	};

	assert_int_equal(inet_pton(AF_INET6, text, &made.gid), 1);
	return made;
}

static void only_gids_with_an_address_are_usable(void **state)
{
	struct ibv_gid_entry mlx5[] = {
		entry(0, 1, "fe80::1"),		entry(1, 2, "fe80::1"),
		entry(2, 1, "::ffff:10.0.0.1"), entry(3, 2, "::ffff:10.0.0.1"),
		entry(4, 2, "::ffff:10.0.0.1"),
	};
	struct ibv_gid_entry v1_only[] = { entry(0, 1, "fe80::1") };
	struct sockaddr_in v4 = { .sin_family = AF_INET,
				  .sin_addr = { htonl(0x0a000001) } };
	struct ifaddrs address = { .ifa_addr = (struct sockaddr *)&v4 };
	struct ifaddrs list = { .ifa_next = &address };
	struct gid_table table = { mlx5, ARRAY_SIZE(mlx5) };

	table.len = 4;
	gid_keep_usable(&table, &list);
	assert_int_equal(table.len, 1);
	assert_int_equal(table.at->gid_index, 3);
	gid_keep_usable(&table, NULL);
	assert_int_equal(table.len, 0);

	table = (struct gid_table){ v1_only, 1 };
	gid_keep_usable(&table, NULL);
	assert_int_equal(table.len, 1);
}

static void ipv4_on_a_shared_subnet_comes_first(void **state)
{
	struct ibv_gid_entry a[] = { entry(0, 2, "fe80::1"),
				     entry(1, 2, "::ffff:10.1.0.1"),
				     entry(2, 2, "::ffff:10.2.0.1"),
				     entry(3, 2, "fd00::1") };
	struct ibv_gid_entry b[] = { entry(0, 2, "fe80::2"),
				     entry(1, 2, "::ffff:10.2.0.2") };
	struct gid_table tables[] = { { a, ARRAY_SIZE(a) },
				      { b, ARRAY_SIZE(b) } };
	struct gid_pair pairs[GID_KINDS];

	assert_int_equal(gid_choose(tables, pairs), 2);
	assert_ptr_equal(pairs[0].ends[0], &a[2]);
	assert_ptr_equal(pairs[0].ends[1], &b[1]);
	assert_ptr_equal(pairs[1].ends[0], &a[0]);

	tables[0] = (struct gid_table){ &a[3], 1 };
	assert_int_equal(gid_choose(tables, pairs), 0);
}

static size_t count_findings(uint64_t min_mbps, uint64_t max_latency_ns)
{
	const struct selftest_gates gates = { min_mbps, max_latency_ns };
	struct selftest test = { .outcome = SELFTEST_PASSED };
	struct report report = {};
	size_t count;

	for (int op = 0; op < SELFTEST_OPS; op++) {
		test.ends->figures[op].bits_per_second =
			number_of((390 - op) * 1000000000ULL);
		test.ends->figures[op].median_ns = number_of(2000 + op);
		test.ends->figures[op].p99_ns = number_of(9000);
	}
	judge_selftest(&test, &gates, &report);
	count = report.findings.len;
	report_free(&report);
	return count;
}

static void gates_hold_for_each_operation(void **state)
{
	assert_int_equal(count_findings(0, 0), 0);
	assert_int_equal(count_findings(388000, 2002), 0);
	assert_int_equal(count_findings(388001, 0), 1);
	assert_int_equal(count_findings(0, 2001), 1);
	assert_int_equal(count_findings(400000, 1), 6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_wrong_byte_is_found),
		cmocka_unit_test(lost_stale_and_misplaced_data_is_found),
		cmocka_unit_test(percentiles_are_by_nearest_rank),
		cmocka_unit_test(only_gids_with_an_address_are_usable),
		cmocka_unit_test(ipv4_on_a_shared_subnet_comes_first),
		cmocka_unit_test(gates_hold_for_each_operation),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

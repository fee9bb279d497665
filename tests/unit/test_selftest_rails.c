// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The pure parts of selftest between hosts, with what rdma_rxe cannot have:
 * InfiniBand, partitions, RoCE v1 and many rails.
 */
#include <fcntl.h>
#include <ftw.h>
#include <unistd.h>
#include <arpa/inet.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/file.h"
#include "hostio/hostfs.h"
#include "selftest/judge.h"
#include "selftest/judge_rails.h"
#include "selftest/numa.h"
#include "selftest/message.h"
#include "selftest/pairing.h"
#include "selftest/pattern.h"
#include "selftest/traits.h"

static struct offer infiniband(const unsigned int *pkeys)
{
	struct offer offer = { .link_layer = IBV_LINK_LAYER_INFINIBAND,
			       .has_rc = true,
			       .mtu_bytes = 4096,
			       .window = SELFTEST_MAX_WINDOW,
			       .gid_count = 1 };

	for (; pkeys[offer.pkey_count]; offer.pkey_count++)
		offer.pkeys[offer.pkey_count] =
			(struct pkey){ offer.pkey_count,
				       pkeys[offer.pkey_count] };
	return offer;
}

static void a_partition_with_full_members_comes_first(void **state)
{
	static const struct {
		unsigned int a[4], b[4], wanted;
		int index_a, index_b; /* -1 if there is none to use */
	} cases[] = {
		{ { 0xffff }, { 0xffff }, 0, 0, 0 },
		{ { 0x7fff, 0x8001 }, { 0x7fff, 0x8002, 0x8001 }, 0, 1, 2 },
		{ { 0x7fff, 0x8001 }, { 0xffff, 0x8001 }, 0, 1, 1 },
		{ { 0x7fff, 0xffff }, { 0x7fff, 0xffff }, 0, 1, 1 },
		{ { 0x7fff }, { 0x8001, 0xffff }, 0, 0, 1 },
		{ { 0x7fff }, { 0x7fff }, 0, -1, -1 },
		{ { 0x8001 }, { 0x8002 }, 0, -1, -1 },
		{ { 0xffff, 0x8001 }, { 0x0001, 0xffff }, 0x0001, 1, 0 },
		{ { 0xffff, 0x8001 }, { 0xffff }, 0x8001, -1, -1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct offer a = infiniband(cases[i].a);
		struct offer b = infiniband(cases[i].b);
		struct selftest test = { .wanted.pkey = number_if_nonzero(
						 cases[i].wanted) };
		struct path path;

		assert_int_equal(
			path_choose(&test, (struct offer *[]){ &a, &b }, &path),
			cases[i].index_a >= 0);
		if (test.outcome == SELFTEST_FAILED)
			continue;
		assert_int_equal(path.pkeys[0]->index, cases[i].index_a);
		assert_int_equal(path.pkeys[1]->index, cases[i].index_b);
	}
}

static void the_offers_decide_the_rest(void **state)
{
	struct offer a = infiniband((unsigned int[]){ 0xffff, 0 }), b = a;
	struct offer *offers[] = { &a, &b };
	struct selftest test = { .between_hosts = true };
	struct path path;

	assert_true(path_choose(&test, offers, &path));
	assert_int_equal(test.transport, SELFTEST_RC);
	assert_null(path.pairs->ends[0]);

	test.wanted.tclass = number_of(0);
	b.has_rc = false;
	b.window = SELFTEST_MIN_WINDOW;
	assert_true(path_choose(&test, offers, &path));
	assert_int_equal(test.transport, SELFTEST_UD);
	assert_int_equal(test.window.value, SELFTEST_MIN_WINDOW);
	assert_ptr_equal(path.pairs->ends[1], b.gids);

	b.link_layer = IBV_LINK_LAYER_ETHERNET;
	assert_false(path_choose(&test, offers, &path));
	assert_int_equal(test.outcome, SELFTEST_FAILED);
}

static void an_infiniband_subnet_is_its_prefix(void **state)
{
	struct ibv_gid_entry entry = { .gid_type = IBV_GID_TYPE_IB };
	char subnet[64];

	inet_pton(AF_INET6, "fec0:0:0:7:2:c903:1:2", &entry.gid);
	gid_format_subnet(&entry, NULL, subnet, sizeof(subnet));
	assert_string_equal(subnet, "fec0:0:0:7::/64");
	entry.gid_type = IBV_GID_TYPE_ROCE_V1;
	gid_format_subnet(&entry, NULL, subnet, sizeof(subnet));
	assert_string_equal(subnet, "");
}

static void a_pass_that_jobs_would_not_have_is_a_warning(void **state)
{
	static const struct {
		uint64_t first[2], wanted;
		size_t findings;
	} cases[] = {
		{ { 0x7fff, 0x7fff }, 0, 1 },	   { { 0x7fff, 0xffff }, 0, 0 },
		{ { 0x8001, 0x8002 }, 0, 1 },	   { { 0x8000, 0x8000 }, 0, 1 },
		{ { 0x7fff, 0x7fff }, 0x8001, 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct selftest test = { .outcome = SELFTEST_PASSED,
					 .wanted.pkey = number_if_nonzero(
						 cases[i].wanted) };
		struct report report = {};

		for (int end = 0; end < 2; end++)
			test.ends[end].first_pkey =
				number_of(cases[i].first[end]);
		judge_selftest(&test, &(struct selftest_gates){}, &report);
		assert_int_equal(report.findings.len, cases[i].findings);
		vec_for_each(finding, &report.findings)
			assert_int_equal(finding->code,
					 FINDING_DEFAULT_PKEY_FAILS);
		report_free(&report);
	}
}

static int remove_entry(const char *path, const struct stat *st, int type,
			struct FTW *walk)
{
	return remove(path);
}

static void the_test_moves_to_the_allowed_cpus_of_its_adapter(void **state)
{
	char root[] = "/tmp/numa-XXXXXX";
	const char *const folders[] = { "sys", "class", "infiniband", "mlx5_0",
					"device" };
	cpu_set_t allowed, now;
	int last = 0, dir, next;

	assert_int_equal(sched_getaffinity(0, sizeof(allowed), &allowed), 0);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		last = CPU_ISSET(cpu, &allowed) ? cpu : last;
	dir = open(mkdtemp(root), O_DIRECTORY);
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++, dir = next) {
		assert_int_equal(file_open_subdir(dir, folders[i], 0700, &next),
				 0);
		close(dir);
	}
	next = openat(dir, "local_cpulist", O_WRONLY | O_CREAT, 0600);
	dprintf(next, "1000,%d-%d\n", last, last + 3);
	assert_int_equal(hostfs_set_root(root), 0);

	numa_move_near("absent", &allowed);
	sched_getaffinity(0, sizeof(now), &now);
	assert_true(CPU_EQUAL(&now, &allowed));
	numa_move_near("mlx5_0", &allowed);
	sched_getaffinity(0, sizeof(now), &now);
	assert_true(CPU_COUNT(&now) == 1 && CPU_ISSET(last, &now));
	assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
}

static unsigned int differences(const struct selftest *test)
{
	unsigned int found = 0;

	for (enum trait trait = 0; trait < TRAITS; trait++)
		found |= trait_differs(test, trait) << trait;
	return found;
}

static void a_difference_hides_those_that_follow_from_it(void **state)
{
	const struct selftest_end end = { .link_layer = "Ethernet",
					  .subnet = "10.0.1.0/24",
					  .gid_type = "RoCE v2 IPv4",
					  .mtu_bytes = number_of(4096),
					  .pkey = number_of(0xffff) };
	struct selftest test = { .ends = { end, end } };
	struct selftest_end *b = &test.ends[1];

	b->pkey.value = 0x7fff;
	assert_int_equal(differences(&test), 0);
	b->subnet[5] = '2';
	assert_int_equal(differences(&test), 1 << TRAIT_SUBNET);
	strcpy(b->gid_type, "RoCE v1");
	b->pkey.value = 0x8001;
	assert_int_equal(differences(&test),
			 1 << TRAIT_GID_TYPE | 1 << TRAIT_PKEY);
	strcpy(b->link_layer, "InfiniBand");
	assert_int_equal(differences(&test), 1 << TRAIT_LINK_LAYER);
}

static void the_first_cause_is_the_outcome(void **state)
{
	static const struct {
		enum selftest_outcome outcome;
		enum selftest_step step;
	} cases[][2] = {
		/* The one that counts, and the other. */
		{ { SELFTEST_FAILED, SELFTEST_SMALL },
		  { SELFTEST_DESERTED, SELFTEST_CONNECT } },
		{ { SELFTEST_OUT_OF_TIME, SELFTEST_QUEUES },
		  { SELFTEST_DESERTED, SELFTEST_QUEUES } },
		{ { SELFTEST_ABORTED, SELFTEST_LATENCY },
		  { SELFTEST_FAILED, SELFTEST_LATENCY } },
		{ { SELFTEST_CORRUPT, SELFTEST_BANDWIDTH },
		  { SELFTEST_FAILED, SELFTEST_LATENCY } },
		{ { SELFTEST_CORRUPT, SELFTEST_BANDWIDTH },
		  { SELFTEST_PASSED, SELFTEST_CLEAN_UP } },
		{ { SELFTEST_DESERTED, SELFTEST_SMALL },
		  { SELFTEST_PASSED, SELFTEST_CLEAN_UP } },
	};

	for (size_t i = 0; i < 2 * ARRAY_SIZE(cases); i++) {
		struct selftest results[2] = {};
		struct rail rail = {};

		for (size_t side = 0; side < 2; side++) {
			results[side].outcome =
				cases[i / 2][side ^ i % 2].outcome;
			results[side].step = cases[i / 2][side ^ i % 2].step;
		}
		pairing_merge(&rail, (const struct selftest *[]){
					     &results[0], &results[1] });
		assert_int_equal(rail.test.outcome, cases[i / 2]->outcome);
		assert_int_equal(rail.test.step, cases[i / 2]->step);
	}
}

static void ports_that_one_host_names_stand_for_both(void **state)
{
	struct rails rails = {
		.terms = { { .port_count = 3,
			     .ports = { { "a" }, { "b" }, { "c" } },
			     .wanted.sl = number_of(3) },
			   { .ports_are_named = true,
			     .port_count = 1,
			     .ports = { { "b" } },
			     .wanted.gid_index = number_of(5) } },
	};

	assert_true(pairing_plan(&rails));
	assert_int_equal(rails.list.len, 1);
	assert_string_equal(rails.list.at->test.ends[0].device, "b");
	assert_true(number_is(rails.list.at->test.wanted.sl, 3));
	assert_true(number_is(rails.list.at->test.wanted.gid_index, 5));
	rails_free(&rails);
}

/* A bit for each rail with a warning. Those from 4 on are of another board. */
static unsigned int slow_rails(const unsigned int *gbps)
{
	struct report report = {};
	struct rails rails = {};
	unsigned int slow = 0;

	for (size_t i = 0; gbps[i]; i++) {
		struct selftest *test = &vec_push(&rails.list)->test;

		test->outcome = SELFTEST_PASSED;
		*test->ends->board_id = i < 4 ? 'a' : 'b';
		/* Only one direction is that slow. */
		test->ends[i % 2].figures[SELFTEST_WRITE].bits_per_second =
			number_of(gbps[i] * 1000000000ULL);
		test->ends[!(i % 2)].figures[SELFTEST_WRITE].bits_per_second =
			number_of(400000000000ULL);
	}
	judge_rails(&rails, &report);
	for (size_t i = 0; i < rails.list.len; i++)
		slow |= (rails.list.at[i].report.status == SEVERITY_WARNING)
			<< i;
	assert_int_equal(report.status, slow ? SEVERITY_WARNING : SEVERITY_OK);
	report_free(&report);
	rails_free(&rails);
	return slow;
}

static void a_rail_far_below_its_siblings_is_slow(void **state)
{
	assert_int_equal(slow_rails((unsigned int[]){ 10, 0 }), 0);
	assert_int_equal(slow_rails((unsigned int[]){ 400, 240, 0 }), 0);
	assert_int_equal(slow_rails((unsigned int[]){ 400, 239, 0 }), 2);
	assert_int_equal(slow_rails((unsigned int[]){ 10, 400, 10, 0 }), 5);
	assert_int_equal(
		slow_rails((unsigned int[]){ 390, 390, 195, 390, 98, 97, 0 }),
		4);
}

static void the_stricter_gates_count(void **state)
{
	struct rails rails = { .terms = { { .gates = { 100, 0 } },
					  { .gates = { 0, 7 } } } };

	assert_int_equal(rails_gates(&rails).min_mbps, 100);
	assert_int_equal(rails_gates(&rails).max_latency_ns, 7);
	rails.terms[0].gates.max_latency_ns = 5;
	assert_int_equal(rails_gates(&rails).max_latency_ns, 5);
}

static void the_largest_terms_fit_a_frame(void **state)
{
	struct message sent = { .type = MESSAGE_TERMS }, got;
	struct rails_terms *terms = &sent.terms;
	struct wire wire = {};
	size_t size;

	for (; terms->port_count < RAILS_MAX; terms->port_count++) {
		struct rail_port *port = &terms->ports[terms->port_count];

		memset(port->device, 'x', sizeof(port->device) - 1);
		port->num = number_of(UINT32_MAX);
	}
	for (enum finding_code code = 0; code < FINDING_CODES; code++)
		terms->severities[terms->severity_count++] =
			(struct configured_severity){ code, SEVERITY_NOTICE };
	message_encode(&sent, &wire);
	for (size_t len = 0; len < wire.len; len += 7)
		assert_int_equal(message_decode(wire.data, len, &got, &size),
				 DECODED_PART);
	assert_int_equal(message_decode(wire.data, wire.len, &got, &size),
			 DECODED_WHOLE);
	assert_string_equal(got.terms.ports[RAILS_MAX - 1].device,
			    terms->ports->device);
	assert_memory_equal(got.terms.severities, terms->severities,
			    sizeof(terms->severities));
	wire_free(&wire);
}

/* Another release checks these bytes, so a change needs a new protocol version. */
static void the_test_data_is_fixed(void **state)
{
	uint8_t bytes[8];

	pattern_fill(bytes, sizeof(bytes), 0);
	assert_memory_equal(bytes, "\xde\xb1\xf1\x8e\xbd\x79\x37\x9e",
			    sizeof(bytes));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_partition_with_full_members_comes_first),
		cmocka_unit_test(the_offers_decide_the_rest),
		cmocka_unit_test(an_infiniband_subnet_is_its_prefix),
		cmocka_unit_test(a_difference_hides_those_that_follow_from_it),
		cmocka_unit_test(a_pass_that_jobs_would_not_have_is_a_warning),
		cmocka_unit_test(
			the_test_moves_to_the_allowed_cpus_of_its_adapter),
		cmocka_unit_test(the_first_cause_is_the_outcome),
		cmocka_unit_test(ports_that_one_host_names_stand_for_both),
		cmocka_unit_test(a_rail_far_below_its_siblings_is_slow),
		cmocka_unit_test(the_stricter_gates_count),
		cmocka_unit_test(the_largest_terms_fit_a_frame),
		cmocka_unit_test(the_test_data_is_fixed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

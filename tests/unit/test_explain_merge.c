// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* explain's rules across nodes, on summaries that are written out. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "explain/merge/explain.h"

/* Eight nodes with one port each. Their job runs for 400 of 600 seconds. */
#define NODES 8
#define AT(seconds) (1767582000000ULL + 1000ULL * (seconds))

static struct node_summaries nodes;
static struct explanation result;

static int make_job(void **state)
{
	for (int i = 0; i < NODES; i++) {
		struct node_summary *node = vec_push(&nodes);

		*node = (struct node_summary){ .host = xasprintf("n%d", i),
					       .first_ms = AT(0),
					       .last_ms = AT(600),
					       .due_ms = AT(600),
					       .interval_ms = 1000 };
		*vec_push(&node->ports) =
			(struct port_summary){ .device = xstrdup("mlx5_0"),
					       .port = number_of(1),
					       .traffic = { .level = 1000000000,
							    .started_ms = AT(0),
							    .stopped_ms =
								    AT(400) } };
		strings_add(&node->ports.at->addresses,
			    xasprintf("10.0.0.%d", i));
	}
	return 0;
}

static int free_job(void **state)
{
	explanation_free(&result);
	node_summaries_free(&nodes);
	return 0;
}

#define JOB_TEST(name) cmocka_unit_test_setup_teardown(name, make_job, free_job)

/* One that lasts. */
static struct symptom *add(int node, enum cause cause, unsigned int weight,
			   int second)
{
	struct symptom *symptom = symptoms_add(
		&nodes.at[node].symptoms, cause, weight,
		cause == CAUSE_HOST ? NULL : "mlx5_0",
		cause == CAUSE_HOST ? NUMBER_UNKNOWN : number_of(1),
		AT(second));

	symptom->text = xstrdup("something");
	return symptom;
}

static void add_drop(int node, int second)
{
	add(node, CAUSE_LINK, WEIGHT_LINK_STAYED_DOWN, second);
}

static void add_surge(int node, int second, uint64_t amount)
{
	struct symptom *symptom =
		add(node, CAUSE_LINK, WEIGHT_LINK_ERROR_SURGE, second);

	symptom->kind = SYMPTOM_SURGE;
	symptom->amount = amount;
	symptom->end_ms = AT(second + 5);
}

static void add_pause(int node, int second)
{
	add(node, CAUSE_CONGESTION, WEIGHT_HELD_BACK, second)->kind =
		SYMPTOM_ECHO;
}

static void add_gap(int node)
{
	struct symptom *gap = add(node, CAUSE_HOST, WEIGHT_LONG_GAP, 390);

	gap->kind = SYMPTOM_AMBIGUOUS;
	gap->end_ms = AT(450);
}

/* The last two nodes suffer. */
static void time_out(int second)
{
	add(NODES - 2, CAUSE_NONE, WEIGHT_TIMEOUT, second);
	add(NODES - 1, CAUSE_NONE, WEIGHT_TIMEOUT, second);
}

/* Each is "CAUSE HOST", with "+N" for further ports and "?" if it is weak. */
static void expect_with_peer(const char *peer, const char *wanted)
{
	struct strbuf text;
	FILE *out = strbuf_open(&text);

	explanation_free(&result);
	explain(&nodes, &(struct clues){ .peers = { (char **)&peer, !!peer } },
		&result);
	vec_for_each(it, &result.suspects) {
		fprintf(out, "%s%s %s", it == result.suspects.at ? "" : ", ",
			cause_name(it->cause), it->places.at->summary->host);
		if (it->places.len > 1)
			fprintf(out, "+%zu", it->places.len - 1);
		fputs(suspect_is_weak(it) ? "?" : "", out);
	}
	assert_string_equal(strbuf_close(&text), wanted);
	free(text.text);
}

static void expect(const char *wanted)
{
	expect_with_peer(NULL, wanted);
}

static void a_job_that_ends_has_no_suspect(void **state)
{
	expect("");
	assert_int_equal(result.stopped_ms, AT(400));
}

static void timeouts_make_victims_and_no_suspects(void **state)
{
	time_out(392);
	expect("");
	add_drop(3, 390);
	expect("link n3");
	assert_int_equal(result.victims.len, 2);
	assert_string_equal(result.victims.at->place.summary->host, "n6");
}

static void a_drop_after_the_job_is_weak(void **state)
{
	add_drop(3, 420);
	expect("link n3?");
}

static void a_flap_that_the_job_outlived_is_weak(void **state)
{
	add(3, CAUSE_LINK, WEIGHT_LINK_CAME_BACK, 100)->end_ms = AT(102);
	expect("link n3?");
	add(4, CAUSE_LINK, WEIGHT_LINK_CAME_BACK, 380)->end_ms = AT(382);
	expect("link n4, link n3?");
}

static void a_port_that_the_job_did_not_use_is_weak(void **state)
{
	nodes.at[3].ports.at->traffic = (struct busy_period){};
	add_drop(3, 390);
	expect("link n3?");
}

static void what_follows_the_timeouts_ranks_below_what_came_first(void **state)
{
	add(1, CAUSE_LINK, WEIGHT_RATE_FELL, 360);
	time_out(362);
	add_drop(2, 385);
	expect("link n1, link n2");
}

static void the_earlier_of_two_firm_suspects_leads(void **state)
{
	add(1, CAUSE_ADAPTER, WEIGHT_DEVICE_LOST, 380);
	add_drop(2, 360);
	expect("link n2, adapter n1");
}

static void the_peer_decides_between_equals(void **state)
{
	add_drop(1, 390);
	add_drop(2, 390);
	expect("link n1, link n2");
	expect_with_peer("10.0.0.2", "link n2, link n1");
}

static void the_deepest_cause_on_a_device_names_it(void **state)
{
	add_drop(3, 390);
	add(3, CAUSE_PCIE, WEIGHT_PCIE_RETRAINED, 385)->end_ms = AT(385);
	add_drop(4, 370);
	add(4, CAUSE_PCIE, WEIGHT_PCIE_RETRAINED, 100)->end_ms = AT(100);
	expect("link n4, pcie n3");
}

static void three_hosts_at_one_moment_are_the_fabric(void **state)
{
	add_drop(1, 390);
	add_drop(2, 391);
	add_drop(3, 360);
	expect("link n3, link n1, link n2");
	add_drop(4, 389);
	expect("fabric n1+2, link n3");
}

static void received_pause_is_an_effect_of_any_firm_fault(void **state)
{
	for (int node = 4; node < NODES; node++)
		add_pause(node, 380);
	expect("congestion n4+3");
	add(1, CAUSE_CONGESTION, WEIGHT_SENT_PAUSE, 379);
	expect("congestion n1");
	assert_int_equal(result.victims.len, 4);
}

static void a_small_surge_counts_only_if_timeouts_follow(void **state)
{
	add_surge(3, 380, SMALL_SURGE - 1);
	expect("");
	time_out(390);
	expect("link n3?");
}

static void a_surge_that_many_ports_have_is_noise(void **state)
{
	for (int node = 0; node < 4; node++)
		add_surge(node, 345 + 12 * node, 200);
	expect("");
	add_surge(5, 394, 5000);
	expect("link n5");
}

static void a_port_that_stops_early_needs_a_witness_to_be_firm(void **state)
{
	nodes.at[3].ports.at->traffic.stopped_ms = AT(397);
	expect("");
	nodes.at[3].ports.at->traffic.stopped_ms = AT(370);
	expect("silent_port n3?");
	time_out(380);
	expect("silent_port n3");
}

static void several_hosts_that_stop_early_have_finished(void **state)
{
	for (int node = 0; node < 3; node++)
		nodes.at[node].ports.at->traffic.stopped_ms =
			AT(380 - 20 * node);
	nodes.at[7].ports.at->traffic.stopped_ms = AT(401);
	expect("");
}

static void a_record_that_ends_is_the_host(void **state)
{
	nodes.at[3].last_ms = AT(390);
	nodes.at[3].ports.at->traffic.stopped_ms = 0;
	expect("host n3");
}

static void a_restart_explains_the_drops_of_its_ports(void **state)
{
	add(3, CAUSE_HOST, WEIGHT_HOST_RESTARTED, 330)->end_ms = AT(390);
	add_drop(3, 391);
	expect("host n3");
}

static void a_gap_in_most_records_is_the_recorders(void **state)
{
	add_gap(0);
	expect("host n0");
	for (int node = 1; node < 5; node++)
		add_gap(node);
	expect("");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		JOB_TEST(a_job_that_ends_has_no_suspect),
		JOB_TEST(timeouts_make_victims_and_no_suspects),
		JOB_TEST(a_drop_after_the_job_is_weak),
		JOB_TEST(a_flap_that_the_job_outlived_is_weak),
		JOB_TEST(a_port_that_the_job_did_not_use_is_weak),
		JOB_TEST(what_follows_the_timeouts_ranks_below_what_came_first),
		JOB_TEST(the_earlier_of_two_firm_suspects_leads),
		JOB_TEST(the_peer_decides_between_equals),
		JOB_TEST(the_deepest_cause_on_a_device_names_it),
		JOB_TEST(three_hosts_at_one_moment_are_the_fabric),
		JOB_TEST(received_pause_is_an_effect_of_any_firm_fault),
		JOB_TEST(a_small_surge_counts_only_if_timeouts_follow),
		JOB_TEST(a_surge_that_many_ports_have_is_noise),
		JOB_TEST(a_port_that_stops_early_needs_a_witness_to_be_firm),
		JOB_TEST(several_hosts_that_stop_early_have_finished),
		JOB_TEST(a_record_that_ends_is_the_host),
		JOB_TEST(a_restart_explains_the_drops_of_its_ports),
		JOB_TEST(a_gap_in_most_records_is_the_recorders),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

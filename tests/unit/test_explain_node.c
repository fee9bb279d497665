// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* explain's rules on one node, on samples that are written out. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "explain/node/summary_builder.h"
#include "health/evaluate.h"

#define AT(seconds) (1767582000000ULL + 1000ULL * (seconds))

enum {
	BYTES,
	SYMBOL_ERRORS,
	DEVICE_DROPS,
	NETDEV_DROPS,
	SENT_PAUSE_US,
	COUNTERS
};

static const char *const names[COUNTERS] = { "rx_bytes", "symbol_error",
					     "link_downed",
					     "netdev_carrier_down_count",
					     "netdev_tx_prio3_pause_us" };
static const struct selection everything;

static struct node_summary summary;
static struct summary_builder builder;
static struct sample sample;
static struct port_sample *port;
static uint64_t rises[COUNTERS]; /* in each sample, until a test changes them */

static void set_link(uint64_t state, uint64_t gbps)
{
	port->link = (struct link){ .state = number_of(state),
				    .rate_mbps = number_of(gbps * 1000) };
}

/* The events that were added go into the first of them. */
static void pass(int seconds)
{
	while (seconds--) {
		sample.time_ms += 1000;
		for (int i = 0; i < COUNTERS; i++) {
			port->series.at[i].delta = number_of(rises[i]);
			port->series.at[i].reading = number_of(
				port->series.at[i].reading.value + rises[i]);
		}
		summary_builder_add(&builder, &sample);
		events_free(&sample.events);
	}
}

static void rise(int counter, uint64_t each, int seconds)
{
	uint64_t usual = rises[counter];

	rises[counter] = each;
	pass(seconds);
	rises[counter] = usual;
}

static struct event *tell(const char *code, const char *message)
{
	return events_add(&sample.events, code, sample.time_ms + 1000, "mlx5_0",
			  number_of(1), "%s", message);
}

/* One port that is Active and busy. */
static int begin(void **state)
{
	summary = (struct node_summary){ .interval_ms = 1000 };
	builder = (struct summary_builder){ .summary = &summary,
					    .selection = &everything };
	sample = (struct sample){ .time_ms = AT(0), .elapsed_ms = 1000 };
	port = port_samples_insert(&sample.ports, "mlx5_0", number_of(1));
	port->span_ms = 1000;
	for (int i = 0; i < COUNTERS; i++) {
		port_sample_add_series(port, names[i]);
		rises[i] = i == BYTES ? 1000000000 : 0;
	}
	set_link(IBV_PORT_ACTIVE, 400);
	return 0;
}

static int end(void **state)
{
	sample_free(&sample);
	node_summary_free(&summary);
	return 0;
}

#define NODE_TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

/* Each symptom is a line of "CAUSE: TEXT". */
static void expect(const char *wanted)
{
	struct strbuf text;
	FILE *out = strbuf_open(&text);

	summary_builder_finish(&builder);
	vec_for_each(it, &summary.symptoms)
		fprintf(out, "%s: %s\n", cause_name(it->cause), it->text);
	assert_string_equal(strbuf_close(&text), wanted);
	free(text.text);
}

static void traffic_that_stops_is_no_symptom(void **state)
{
	pass(100);
	rise(BYTES, 0, 50);
	expect("");
	assert_int_equal(summary.ports.at->traffic.stopped_ms, AT(100));
	assert_int_equal(summary.ports.at->traffic.resumed_ms, 0);
}

static void a_long_stall_tells_more_than_the_usual_pauses(void **state)
{
	for (int round = 0; round < 5; round++) {
		pass(10);
		rise(BYTES, 0, round == 2 ? 30 : 3);
	}
	expect("");
	assert_int_equal(summary.ports.at->traffic.stopped_ms, AT(36));
	assert_int_equal(summary.ports.at->traffic.resumed_ms, AT(66));
	assert_int_equal(summary.ports.at->traffic.pause_ms, 3000);
}

static void three_witnesses_of_one_drop_count_once(void **state)
{
	pass(10);
	rise(NETDEV_DROPS, 1, 1);
	set_link(IBV_PORT_DOWN, 400);
	rise(DEVICE_DROPS, 1, 1);
	pass(10);
	expect("link: the link went down, and stayed Down\n");
}

static void drops_within_a_minute_are_one_episode(void **state)
{
	pass(10);
	rise(DEVICE_DROPS, 2, 1);
	pass(29);
	rise(DEVICE_DROPS, 1, 1);
	pass(70);
	rise(DEVICE_DROPS, 1, 1);
	expect("link: the link went down 3 times in 30 s\nlink: the link went down for a moment\n");
}

static void an_events_member_counts_and_its_words_do_not(void **state)
{
	pass(10);
	tell(EVENT_LINK_FLAP, "in other words")->member = xstrdup("eth1");
	pass(100);
	tell(EVENT_LINK_FLAP, "its member is a mere word");
	pass(1);
	expect("link: the link went down for a moment\n");
	assert_int_equal(summary.symptoms.at->time_ms, AT(111));
}

static void a_rate_that_falls_and_not_one_that_rises(void **state)
{
	pass(10);
	set_link(IBV_PORT_ACTIVE, 200);
	pass(10);
	set_link(IBV_PORT_ACTIVE, 400);
	pass(10);
	expect("link: its rate fell from 400 to 200 Gb/s\n");
}

static void a_steady_trickle_is_no_surge(void **state)
{
	rise(SYMBOL_ERRORS, 5, 600);
	expect("");
}

static void a_surge_stands_out_of_a_trickle(void **state)
{
	rises[SYMBOL_ERRORS] = 1;
	pass(300);
	rise(SYMBOL_ERRORS, 250, 10);
	pass(100);
	expect("link: symbol_error rose by 2500 in 10 s, at up to 250 a second; usually 1 a second\n");
	assert_int_equal(summary.symptoms.at->weight,
			 WEIGHT_LINK_ERROR_SURGE + 2 * BONUS_TENFOLD_SURGE);
	assert_string_equal(summary.symptoms.at->counter, "symbol_error");
}

static void bursts_that_keep_coming_are_usual(void **state)
{
	for (int burst = 0; burst < 5; burst++) {
		pass(100);
		rise(SYMBOL_ERRORS, 50, 2);
	}
	expect("");
}

static void pause_counts_once_it_lasts(void **state)
{
	pass(10);
	rise(SENT_PAUSE_US, 400000, 60);
	rise(SENT_PAUSE_US, 900000, 20);
	pass(10);
	expect("congestion: it paused its link for 20 s, up to 90% of the time\n");
}

static void a_moment_of_pause_does_not(void **state)
{
	pass(10);
	rise(SENT_PAUSE_US, 900000, 5);
	pass(10);
	expect("");
}

static void
a_gap_counts_if_it_is_longer_than_a_restart_of_the_recorder(void **state)
{
	for (int seconds = 5; seconds < 100; seconds += 55) {
		pass(10);
		events_add_gap(&sample.events, sample.time_ms,
			       sample.time_ms + 1000ULL * seconds);
		sample.time_ms += 1000ULL * seconds;
	}
	pass(10);
	expect("host: its record stops for 60 s\n");
	assert_int_equal(summary.symptoms.at->kind, SYMPTOM_AMBIGUOUS);
}

static void the_log_names_the_cause(void **state)
{
	pass(10);
	tell(EVENT_KERNEL_LOG, "PCI slot is unavailable");
	pass(1);
	expect("pcie: the kernel logged: PCI slot is unavailable\n");
	assert_int_equal(summary.symptoms.at->weight, WEIGHT_LOG_CRITICAL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		NODE_TEST(traffic_that_stops_is_no_symptom),
		NODE_TEST(a_long_stall_tells_more_than_the_usual_pauses),
		NODE_TEST(three_witnesses_of_one_drop_count_once),
		NODE_TEST(drops_within_a_minute_are_one_episode),
		NODE_TEST(an_events_member_counts_and_its_words_do_not),
		NODE_TEST(a_rate_that_falls_and_not_one_that_rises),
		NODE_TEST(a_steady_trickle_is_no_surge),
		NODE_TEST(a_surge_stands_out_of_a_trickle),
		NODE_TEST(bursts_that_keep_coming_are_usual),
		NODE_TEST(pause_counts_once_it_lasts),
		NODE_TEST(a_moment_of_pause_does_not),
		NODE_TEST(
			a_gap_counts_if_it_is_longer_than_a_restart_of_the_recorder),
		NODE_TEST(the_log_names_the_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

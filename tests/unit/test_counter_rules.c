// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The counter rules over minutes and hours, which only an argument can pass. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "source/table.h"
#include "verdict/verdict.h"
#include "../rounds.h"
#include "track/state_file.h"

#define MINUTES(n) ((n)*60000ULL)
#define HOURS(n) MINUTES(60 * (n))
#define BOOTED_MS 1000
#define UNREADABLE UINT64_MAX

static struct host host;
static struct policy policy;
static char *saved;
static struct counter *counter;

static void start_with(const char *name)
{
	struct device *device = vec_push(&host.devices);
	struct port *port = vec_push(&device->ports);

	device->name = xstrdup("mlx5_0");
	device->read = READ_DONE;
	device->fresh = true;
	device->port_count = number_of(1);
	port->num = 1;
	port->state = number_of(IBV_PORT_ACTIVE);
	port->phys_state = number_of(PORT_PHYS_LINK_UP);
	port->rate_mbps = number_of(400000);
	counter = counters_add(&port->counters, NULL, name, SOURCE_COUNTERS);
	policy_init(&policy);
}

static int teardown(void **state)
{
	host_free(&host);
	xreplace(&saved, NULL);
	return 0;
}

/* One run of check --state-file, so the tracker is saved and loaded each time. */
static enum severity at(uint64_t now, uint64_t value)
{
	struct tracker tracker = { .lifetimes = policy.lifetimes };
	struct report report = {};
	enum severity status;

	if (saved)
		assert_int_equal(state_parse(saved, strlen(saved), &tracker),
				 STATE_GOOD);
	counter->reading =
		value == UNREADABLE ? NUMBER_UNKNOWN : number_of(value);
	counter->saturated = counter_is_saturated(counter, true);
	host.start_ms = host.end_ms = BOOTED_MS + now;
	date_counters(&host, true);
	tracker_update(&tracker, &host);
	verdict_note_rises(&policy, &tracker, &host);
	verdict_judge(&policy, &tracker, &host, &report);
	free(saved);
	saved = state_format(&tracker);
	status = report.status;
	report_free(&report);
	tracker_free(&tracker);
	return status;
}

static void one_drop_warns_for_ten_minutes(void **state)
{
	start_with("link_downed");
	assert_int_equal(at(0, 40), SEVERITY_OK);
	assert_int_equal(at(MINUTES(1), 41), SEVERITY_WARNING);
	assert_int_equal(at(MINUTES(11) - 1, 41), SEVERITY_WARNING);
	assert_int_equal(at(MINUTES(11), 41), SEVERITY_OK);
}

static void the_flap_window_slides(void **state)
{
	start_with("link_downed");
	at(0, 0);
	assert_int_equal(at(HOURS(1), 1), SEVERITY_WARNING);
	assert_int_equal(at(HOURS(6), 2), SEVERITY_WARNING);
	assert_int_equal(at(HOURS(12), 3), SEVERITY_CRITICAL);
	assert_int_equal(at(HOURS(13) - 1, 3), SEVERITY_CRITICAL);
	assert_int_equal(at(HOURS(13), 3), SEVERITY_OK);
	assert_int_equal(at(HOURS(14), 4), SEVERITY_CRITICAL);
}

static void drops_over_a_long_gap_count_as_one(void **state)
{
	start_with("link_downed");
	at(0, 0);
	assert_int_equal(at(HOURS(72), 5), SEVERITY_WARNING);
}

static void symbol_errors_go_by_the_rate(void **state)
{
	start_with("symbol_error");
	at(0, 0);
	assert_int_equal(at(HOURS(1), 1439), SEVERITY_OK);
	assert_int_equal(at(HOURS(2), 1439 + 1441), SEVERITY_CRITICAL);
}

static void recoveries_go_by_the_minute(void **state)
{
	start_with("link_error_recovery");
	at(0, 0);
	assert_int_equal(at(MINUTES(10), 50), SEVERITY_OK);
	assert_int_equal(at(MINUTES(20), 101), SEVERITY_WARNING);
}

static void losses_without_a_packet_count(void **state)
{
	start_with("rx_drops");
	at(0, 0);
	assert_int_equal(at(MINUTES(1), 600), SEVERITY_OK);
	assert_int_equal(at(MINUTES(2), 1201), SEVERITY_WARNING);
}

static void a_late_run_does_not_undo_a_newer_reading(void **state)
{
	start_with("local_link_integrity_errors");
	at(2000, 1);
	assert_int_equal(at(1000, 0), SEVERITY_OK);
	assert_int_equal(at(3000, 1), SEVERITY_OK);
}

static void a_rise_covers_the_time_that_it_was_unreadable(void **state)
{
	start_with("port_rcv_errors");
	at(0, 0);
	for (uint64_t second = 1; second < 10; second++)
		assert_int_equal(at(1000 * second, UNREADABLE), SEVERITY_OK);
	assert_int_equal(at(10000, 20), SEVERITY_OK);
	assert_int_equal(at(11000, 40), SEVERITY_WARNING);
}

static void a_counter_that_stops_may_have_missed_any_number(void **state)
{
	start_with("port_rcv_errors");
	at(0, 0);
	assert_int_equal(at(HOURS(2), 65535), SEVERITY_WARNING);
	assert_int_equal(at(HOURS(3), 65535), SEVERITY_OK);
}

static void a_drop_that_two_runs_see_counts_once(void **state)
{
	struct port *port;

	start_with("link_downed");
	port = host.devices.at->ports.at;
	policy.critical_drops = 2;
	policy.severities[FINDING_TOO_FEW_PORTS] = SEVERITY_NOTICE;
	policy.severities[FINDING_PORT_DOWN] = SEVERITY_NOTICE;
	at(0, 0);
	assert_int_equal(at(MINUTES(1), 1), SEVERITY_WARNING);
	port->state = number_of(IBV_PORT_DOWN);
	port->phys_state = number_of(PORT_PHYS_POLLING);
	assert_int_equal(at(MINUTES(2), 1), SEVERITY_WARNING);
	assert_int_equal(at(MINUTES(3), 2), SEVERITY_CRITICAL);
}

static void an_adapter_that_goes_warns_for_ten_minutes(void **state)
{
	start_with("link_downed");
	policy.severities[FINDING_NO_DEVICES] = SEVERITY_NOTICE;
	at(0, 0);
	host.devices.len = 0;
	assert_int_equal(at(HOURS(48), 0), SEVERITY_WARNING);
	assert_int_equal(at(HOURS(48) + MINUTES(10) - 1, 0), SEVERITY_WARNING);
	assert_int_equal(at(HOURS(48) + MINUTES(10), 0), SEVERITY_OK);
	host.devices.len = 1;
}

#define TEST(name) cmocka_unit_test_teardown(name, teardown)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(one_drop_warns_for_ten_minutes),
		TEST(the_flap_window_slides),
		TEST(drops_over_a_long_gap_count_as_one),
		TEST(symbol_errors_go_by_the_rate),
		TEST(recoveries_go_by_the_minute),
		TEST(losses_without_a_packet_count),
		TEST(a_late_run_does_not_undo_a_newer_reading),
		TEST(a_rise_covers_the_time_that_it_was_unreadable),
		TEST(a_counter_that_stops_may_have_missed_any_number),
		TEST(a_drop_that_two_runs_see_counts_once),
		TEST(an_adapter_that_goes_warns_for_ten_minutes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

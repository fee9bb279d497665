// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The counter rules over minutes and hours, which only an argument can pass. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "rules/judge.h"
#include "source/table.h"

#define MINUTES(n) ((n)*60000ULL)
#define HOURS(n) MINUTES(60 * (n))

static struct host host;
static struct policy policy;
static struct memory memory;
static struct counter *counter;

static void start_with(const char *name)
{
	struct device *device = vec_push(&host.devices);
	struct port *port = vec_push(&device->ports);

	device->name = xstrdup("mlx5_0");
	device->read = READ_DONE;
	device->port_count = number_of(1);
	port->num = 1;
	port->state = number_of(IBV_PORT_ACTIVE);
	port->phys_state = number_of(PORT_PHYS_LINK_UP);
	port->rate_mbps = number_of(400000);
	counter = counters_add(&port->counters, name, SOURCE_COUNTERS);
	policy_init(&policy);
}

static int teardown(void **state)
{
	host_free(&host);
	memory_free(&memory);
	return 0;
}

static enum severity at(uint64_t now, uint64_t value)
{
	const struct selection all = {};
	struct report report = {};
	enum severity status;

	counter->reading = number_of(value);
	judge_counters(&host, &policy, &memory, (struct read_time){ now, now },
		       &report);
	judge_host(&host, &policy, &all, &memory, now, &report);
	status = report.status;
	report_free(&report);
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(one_drop_warns_for_ten_minutes,
					  teardown),
		cmocka_unit_test_teardown(the_flap_window_slides, teardown),
		cmocka_unit_test_teardown(drops_over_a_long_gap_count_as_one,
					  teardown),
		cmocka_unit_test_teardown(symbol_errors_go_by_the_rate,
					  teardown),
		cmocka_unit_test_teardown(recoveries_go_by_the_minute,
					  teardown),
		cmocka_unit_test_teardown(losses_without_a_packet_count,
					  teardown),
		cmocka_unit_test_teardown(
			a_late_run_does_not_undo_a_newer_reading, teardown),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* How long the recorder's verdict remembers, and when it is written, on a simulated clock. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <unistd.h>

#include "base/file.h"
#include "recorder/textfile.h"
#include "source/table.h"
#include "verdict/verdict.h"
#include "../rounds.h"

struct rig {
	struct policy policy;
	struct host host;
	struct tracker tracker;
	struct report report;
	struct textfile textfile;
	struct counter *symbol_error;
	char *text; /* of the file */
};

static int set_up(void **state)
{
	struct rig *rig = *state = xcalloc(1, sizeof(*rig));
	struct device *device = vec_push(&rig->host.devices);
	struct port *port = vec_push(&device->ports);

	policy_init(&rig->policy);
	rig->tracker.lifetimes = rig->policy.lifetimes;
	device->fresh = true;
	device->name = xstrdup("mlx5_0");
	device->read = READ_DONE;
	device->node_type = number_of(IBV_NODE_CA);
	device->port_count = number_of(1);
	port->num = 1;
	port->link_layer = xstrdup("InfiniBand");
	port->state = number_of(IBV_PORT_ACTIVE);
	port->phys_state = number_of(PORT_PHYS_LINK_UP);
	port->rate_mbps = number_of(400000);
	rig->symbol_error = counters_add(&port->counters, NULL, "symbol_error",
					 SOURCE_COUNTERS);
	rig->symbol_error->reading = number_of(0);
	rig->tracker.interval_ms = 10000;
	rig->textfile.path =
		xasprintf("%s/textfile-XXXXXX", getenv("TMPDIR") ?: "/tmp");
	return close(mkstemp(rig->textfile.path));
}

static int tear_down(void **state)
{
	struct rig *rig = *state;

	unlink(rig->textfile.path);
	textfile_free(&rig->textfile);
	report_free(&rig->report);
	tracker_free(&rig->tracker);
	host_free(&rig->host);
	free(rig->text);
	free(rig);
	return 0;
}

static const char *read_textfile(struct rig *rig)
{
	size_t len;

	xreplace(&rig->text, NULL);
	assert_int_equal(file_slurp(rig->textfile.path, 1 << 20,
				    FILE_NO_TIMEOUT, &rig->text, &len),
			 0);
	return rig->text;
}

/* An interval passes, with so many errors. Returns whether it is critical. */
static bool advance(struct rig *rig, uint64_t errors)
{
	bool critical;
	const char *text;

	rig->symbol_error->reading.value += errors;
	rig->host.wall_ms = rig->host.start_ms += rig->tracker.interval_ms;
	rig->host.end_ms = rig->host.start_ms;
	date_counters(&rig->host, true);
	tracker_update(&rig->tracker, &rig->host);
	verdict_note_rises(&rig->policy, &rig->tracker, &rig->host);
	report_free(&rig->report);
	rig->report = (struct report){};
	verdict_judge(&rig->policy, &rig->tracker, &rig->host, &rig->report);
	textfile_update(&rig->textfile, &rig->report, &rig->host,
			&rig->tracker.sample);
	text = read_textfile(rig);
	critical = strstr(text, "\nibv_health_status 2\n");
	assert_true(critical || strstr(text, "\nibv_health_status 0\n"));
	return critical;
}

/* How many seconds the file is behind the last sample. */
static uint64_t lag(struct rig *rig)
{
	static const char name[] =
		"\nibv_health_last_sample_timestamp_seconds ";
	const char *text = read_textfile(rig);
	uint64_t written =
		strtoull(strstr(text, name) + strlen(name), NULL, 10);

	return rig->host.wall_ms / 1000 - written;
}

static void an_unchanged_verdict_waits_five_seconds(void **state)
{
	static const struct {
		uint64_t interval_ms, lags[6];
	} cases[] = {
		{ 1000, { 0, 1, 2, 3, 4, 0 } },
		{ 3000, { 0, 3, 0, 3, 0, 3 } },
		{ 5000, { 0, 0, 0, 0, 0, 0 } },
	};
	struct rig *rig = *state;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		rig->tracker.interval_ms = cases[i].interval_ms;
		rig->host.start_ms += 5000;
		for (size_t n = 0; n < ARRAY_SIZE(cases[i].lags); n++) {
			assert_false(advance(rig, 0));
			assert_int_equal(lag(rig), cases[i].lags[n]);
		}
	}
}

static void a_change_an_event_and_the_end_do_not_wait(void **state)
{
	struct rig *rig = *state;

	rig->tracker.interval_ms = 1000;
	assert_false(advance(rig, 0));
	assert_false(advance(rig, 0));
	assert_int_equal(lag(rig), 1);
	assert_true(advance(rig, 20));
	assert_int_equal(lag(rig), 0);

	rig->host.devices.at->ports.at->rate_mbps = number_of(200000);
	assert_true(advance(rig, 0));
	assert_int_equal(lag(rig), 0);

	assert_true(advance(rig, 0));
	assert_int_equal(lag(rig), 1);
	textfile_flush(&rig->textfile, &rig->host, &rig->tracker.sample);
	assert_int_equal(lag(rig), 0);
}

static void a_burst_stays_for_ten_minutes(void **state)
{
	assert_false(advance(*state, 0));
	assert_true(advance(*state, 20));
	for (int seconds = 10; seconds < 600; seconds += 10)
		assert_true(advance(*state, 0));
	assert_false(advance(*state, 0));
}

/* No interval has the 10 errors that it takes; 400 Gb/s allows 24 a minute. */
static void a_trickle_is_seen_within_a_minute(void **state)
{
	for (int seconds = 0; seconds <= 120; seconds += 10)
		assert_false(advance(*state, 3));
	assert_false(advance(*state, 8));
	assert_true(advance(*state, 8));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_burst_stays_for_ten_minutes,
						set_up, tear_down),
		cmocka_unit_test_setup_teardown(
			a_trickle_is_seen_within_a_minute, set_up, tear_down),
		cmocka_unit_test_setup_teardown(
			an_unchanged_verdict_waits_five_seconds, set_up,
			tear_down),
		cmocka_unit_test_setup_teardown(
			a_change_an_event_and_the_end_do_not_wait, set_up,
			tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

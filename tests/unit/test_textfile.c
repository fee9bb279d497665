// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* How long the recorder's verdict remembers, on a simulated clock. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <unistd.h>

#include "base/file.h"
#include "cmd/textfile.h"
#include "cmd/verdict.h"
#include "source/table.h"

struct rig {
	struct cli cli;
	struct host host;
	struct tracker tracker;
	struct verdict verdict;
	struct textfile textfile;
	struct counter *symbol_error;
};

static int set_up(void **state)
{
	struct rig *rig = *state = xcalloc(1, sizeof(*rig));
	struct device *device = vec_push(&rig->host.devices);
	struct port *port = vec_push(&device->ports);

	policy_init(&rig->cli.policy);
	verdict_start(&rig->verdict, &rig->cli);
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
	verdict_free(&rig->verdict);
	tracker_free(&rig->tracker);
	host_free(&rig->host);
	free(rig);
	return 0;
}

/* Ten seconds pass, with so many errors. Returns whether it is critical. */
static bool advance(struct rig *rig, uint64_t errors)
{
	bool critical;
	char *text;
	size_t len;

	rig->symbol_error->reading.value += errors;
	rig->host.wall_ms = rig->host.start_ms += 10000;
	tracker_update(&rig->tracker, &rig->host);
	verdict_update(&rig->verdict, &rig->cli, &rig->host,
		       &rig->tracker.sample);
	textfile_update(&rig->textfile, &rig->verdict.report, &rig->host,
			&rig->tracker.sample);
	assert_int_equal(file_slurp(rig->textfile.path, 1 << 20,
				    FILE_NO_TIMEOUT, &text, &len),
			 0);
	critical = strstr(text, "\nibv_health_status 2\n");
	assert_true(critical || strstr(text, "\nibv_health_status 0\n"));
	free(text);
	return critical;
}

static void a_burst_stays_for_five_minutes(void **state)
{
	assert_false(advance(*state, 0));
	assert_true(advance(*state, 20));
	for (int seconds = 10; seconds < 300; seconds += 10)
		assert_true(advance(*state, 0));
	assert_false(advance(*state, 0));
}

/* No interval has the 10 errors that it takes; 400 Gb/s allows 24 a minute. */
static void a_trickle_is_seen_within_a_minute(void **state)
{
	for (int seconds = 0; seconds <= 120; seconds += 10)
		assert_false(advance(*state, 3));
	for (int seconds = 10; seconds < 60; seconds += 10)
		assert_false(advance(*state, 8));
	assert_true(advance(*state, 8));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_burst_stays_for_five_minutes,
						set_up, tear_down),
		cmocka_unit_test_setup_teardown(
			a_trickle_is_seen_within_a_minute, set_up, tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

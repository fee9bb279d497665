// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the tracker keeps of devices that are gone. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "source/table.h"
#include "track/tracker.h"

/* Feeds it a host with that one device, whose counter reads 5. */
static void see(struct tracker *tracker, uint64_t id, const char *name)
{
	struct host host = {};
	struct device *device = vec_push(&host.devices);
	struct port *port = vec_push(&device->ports);

	device->fresh = true;
	device->id = id;
	device->node_guid = number_of(id);
	device->name = xstrdup(name);
	device->read = READ_DONE;
	port->num = 1;
	counters_add(&port->counters, NULL, "symbol_error", SOURCE_COUNTERS)
		->reading = number_of(5);
	host.wall_ms = host.start_ms = tracker->sample.boot_ms + 1000;
	tracker_update(tracker, &host);
	host_free(&host);
}

static void a_name_that_keeps_leaving_is_kept_once(void **state)
{
	struct tracker tracker = { .interval_ms = 1000 };

	see(&tracker, 1, "mlx5_0");
	for (uint64_t id = 2; id < 2000; id++) {
		see(&tracker, id, "rxe0");
		see(&tracker, id, "renamed");
	}
	assert_int_equal(tracker.sample.absent.len, 2);
	assert_string_equal(tracker.sample.absent.at->device, "mlx5_0");
	tracker_free(&tracker);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_name_that_keeps_leaving_is_kept_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

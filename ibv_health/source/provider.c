// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which of libibverbs' providers a device needs, and whether it has counters. */
#include "source/counters.h"
#include "source/bus.h"

static void read_provider(struct visit *visit)
{
	const struct driver *driver = find_driver(&visit->dir);
	struct device_setup *setup = visit->device->setup;

	if (!driver)
		return;
	setup->provider = driver->provider;
	if (driver->has_counters && hostfs_is_whole())
		setup->counters =
			ports_show_counters(&visit->dir) ? PRESENT : ABSENT;
}

/* The provider's name is a constant, at the same address in both processes. */
const struct source source_provider = {
	.read = read_provider,
	.fields = FIELDS(FIELD(device_setup, provider),
			 FIELD(device_setup, counters)),
};

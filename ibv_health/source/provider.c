// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which of libibverbs' providers a device needs, and whether it has counters. */
#include "source/counters.h"
#include "source/bus.h"

static void read_provider(struct read_context *ctx)
{
	const struct driver *driver = find_driver(&ctx->dir);
	struct device_setup *setup = ctx->device->setup;

	if (!driver)
		return;
	setup->provider = driver->provider;
	if (driver->has_counters && hostfs_is_whole())
		setup->counters =
			ports_show_counters(&ctx->dir) ? PRESENT : ABSENT;
}

const struct source source_provider = {
	.read = read_provider,
	.fields = FIELDS(CONSTANT(device_setup, provider),
			 FIELD(device_setup, counters)),
};

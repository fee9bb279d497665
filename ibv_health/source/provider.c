// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which of libibverbs' providers a device needs, and whether it has counters. */
#include <fnmatch.h>

#include "base/text.h"
#include "source/counters.h"
#include "source/values.h"
#include "source/visit.h"

/* The driver is that of the bus device, which is often the Ethernet one. */
static const struct driver {
	const char *pattern, *provider;
	bool has_counters;
} drivers[] = {
	{ "mlx5_core*", "mlx5", true },
	{ "mlx4_core", "mlx4", false },
	{ "efa", "efa", true },
	{ "bnxt_en", "bnxt_re", true },
	{ "ice", "irdma", true },
	{ "idpf", "irdma", true },
	{ "hfi1", "hfi1verbs", true },
	{ "ib_qib", "ipathverbs", true },
	{ "cxgb4", "cxgb4", true },
	{ "qede", "qedr", false },
	{ "hns3", "hns", false },
	{ "erdma", "erdma", false },
	{ "mana", "mana", false },
	{ "ionic", "ionic", false },
	{ "ib_mthca", "mthca", false },
	{ "be2net", "ocrdma", false },
	{ "vmw_pvrdma", "vmw_pvrdma", false },
};

static const struct driver rxe = { NULL, "rxe", true },
			   siw = { NULL, "siw", false };

static const struct driver *find_driver(const struct hostdir *dir,
					const char *bus_driver)
{
	char value[HOSTFS_VALUE_SIZE];
	struct number type;

	for (size_t i = 0; bus_driver && i < ARRAY_SIZE(drivers); i++)
		if (!fnmatch(drivers[i].pattern, bus_driver, 0))
			return &drivers[i];
	hostfs_read(dir, "node_type", value);
	type = value_code(value);
	if (number_is(type, IBV_NODE_CA))
		return hostfs_exists(dir, "parent") ? &rxe : NULL;
	if (bus_driver || !number_is(type, IBV_NODE_RNIC))
		return NULL;
	hostfs_read(dir, "node_desc", value);
	return strcmp(value, "Software iWARP stack") ? NULL : &siw;
}

static void read_provider(struct visit *visit)
{
	char *bus_driver = hostfs_link_name(&visit->dir, "device/driver");
	const struct driver *driver = find_driver(&visit->dir, bus_driver);
	struct device_setup *setup = visit->device->setup;

	free(bus_driver);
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

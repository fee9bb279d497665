// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The kernel's RDMA drivers, and how each differs from the rest. */
#include <fnmatch.h>

#include "base/alloc.h"
#include "base/text.h"
#include "model/driver.h"

/* Mellanox's two halves come as one, and only the bus driver has a version. */
static const struct driver drivers[] = {
	{ "mlx5", "mlx5_core*", NULL, "mlx5", true, false },
	{ "mlx4", "mlx4_core", NULL, "mlx4", false, false },
	{ "efa", "efa", NULL, "efa", true, false },
	{ "bnxt_re", "bnxt_en", "bnxt_re", "bnxt_re", true, true },
	{ "irdma", "ice", "irdma", "irdma", true, true },
	{ "irdma", "idpf", "irdma", "irdma", true, true },
	{ "irdma", "i40e", "irdma", NULL, true, true },
	{ "hfi1", "hfi1", NULL, "hfi1verbs", true, false },
	{ "qib", "ib_qib", NULL, "ipathverbs", true, false },
	{ "cxgb4", "cxgb4", "iw_cxgb4", "cxgb4", true, true },
	{ "qedr", "qede", "qedr", "qedr", false, true },
	{ "hns", "hns3", "hns_roce_hw_v2", "hns", false, true },
	{ "erdma", "erdma", NULL, "erdma", false, true },
	{ "mana", "mana", "mana_ib", "mana", false, true },
	{ "ionic", "ionic", "ionic_rdma", "ionic", false, true },
	{ "mthca", "ib_mthca", NULL, "mthca", false, false },
	{ "ocrdma", "be2net", "ocrdma", "ocrdma", false, true },
	{ "vmw_pvrdma", "vmw_pvrdma", NULL, "vmw_pvrdma", false, false },
	{ "rxe", NULL, "rdma_rxe", "rxe", true, true },
	{ "siw", NULL, "siw", "siw", false, true },
};

const struct driver *driver_by_name(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++)
		if (text_equal(drivers[i].name, name))
			return &drivers[i];
	return NULL;
}

const struct driver *driver_by_bus(const char *bus_driver)
{
	for (size_t i = 0; bus_driver && i < ARRAY_SIZE(drivers); i++)
		if (drivers[i].bus_driver &&
		    !fnmatch(drivers[i].bus_driver, bus_driver, 0))
			return &drivers[i];
	return NULL;
}

const struct driver *driver_by_device(const char *device)
{
	for (size_t i = 0; device && i < ARRAY_SIZE(drivers); i++)
		if (text_after(device, drivers[i].name))
			return &drivers[i];
	return NULL;
}

bool driver_is(const struct driver *driver, const char *name)
{
	return driver && text_equal(driver->name, name);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The kernel's RDMA drivers, and how each differs from the rest. */
#include <fnmatch.h>

#include "base/alloc.h"
#include "base/text.h"
#include "model/driver.h"

#define MELLANOX 0x15b3

/* Replays on the link, and overflows of a receive buffer */
static const struct counter_info hfi1_counters[] = {
	COUNTER_OF_EVENTS("local_link_integrity_errors", GRADE_NOTED, 4),
	COUNTER_OF_EVENTS("excessive_buffer_overrun_errors", GRADE_LOSS, 4),
	{},
};

/* The low bits of counters that are judged under their own names */
static const struct counter_info bnxt_re_counters[] = {
	COUNTER_OF_EVENTS("port_rcv_errors", GRADE_NOTED, 16),
	COUNTER_OF_EVENTS("port_xmit_discards", GRADE_NOTED, 16),
	{},
};

static const struct counter_wrap bnxt_re_wraps[] = {
	{ "port_rcv_errors", true, 16 },
	{ "port_xmit_discards", true, 16 },
	{ "port_*_constraint_errors", true, 8 },
	{},
};

static const struct counter_wrap mlx5_wraps[] = {
	{ "*rp_cnp_*", false, 0 },
	{ "*np_*", false, 0 },
	{ "*rx_icrc_encapsulated", false, 0 },
	{ "*cc_[rt]x_*", false, 0 },
	{ "*rdma_[rt]x_*", false, 0 },
	{ "*", false, 32 },
	{},
};

static const struct counter_wrap mlx4_wraps[] = { { "*", false, 32 }, {} };

/* It sits on three Ethernet drivers. */
#define IRDMA                                                     \
	.name = "irdma", .module = "irdma", .has_counters = true, \
	.derives_rate = true, .counts_by_ip_version = true,       \
	.dma_buf_since = "6.12"

/* Mellanox's two halves come as one, and only the bus driver has a version. */
const struct driver drivers[] = {
	{ .name = "mlx5",
	  .bus_driver = "mlx5_core*",
	  .provider = "mlx5",
	  .has_counters = true,
	  .rdma_module = "mlx5_ib",
	  .pci_vendor = MELLANOX,
	  .pci_devices = { { 0, 0xffff } },
	  /* Switch chips lie above. */
	  .rdma_class = 0x0200,
	  .rdma_devices = { 0, 0xbfff },
	  .wraps = mlx5_wraps,
	  .dma_buf_since = "5.12" },
	{ .name = "mlx4",
	  .bus_driver = "mlx4_core",
	  .provider = "mlx4",
	  .rdma_module = "mlx4_ib",
	  .pci_vendor = MELLANOX,
	  .pci_devices = { { 0x1002, 0x1010 }, { 0x6340, 0x6778 } },
	  .rdma_class = 0x0280,
	  .rdma_devices = { 0, 0xbfff },
	  .wraps = mlx4_wraps },
	{ .name = "efa",
	  .bus_driver = "efa",
	  .provider = "efa",
	  .has_counters = true,
	  .rdma_module = "efa",
	  .pci_vendor = 0x1d0f,
	  .pci_devices = { { 0, 0xffff } },
	  .rdma_class = 0x0200,
	  .rdma_devices = { 0xefa0, 0xefaf },
	  .has_admin_queue = true,
	  .dma_buf_since = "5.16" },
	{ .name = "bnxt_re",
	  .bus_driver = "bnxt_en",
	  .module = "bnxt_re",
	  .provider = "bnxt_re",
	  .has_counters = true,
	  .derives_rate = true,
	  .own_counters = bnxt_re_counters,
	  .wraps = bnxt_re_wraps,
	  .dma_buf_since = "6.12" },
	{ IRDMA, .bus_driver = "ice", .provider = "irdma" },
	{ IRDMA, .bus_driver = "idpf", .provider = "irdma" },
	{ IRDMA, .bus_driver = "i40e" },
	{ .name = "hfi1",
	  .bus_driver = "hfi1",
	  .provider = "hfi1verbs",
	  .has_counters = true,
	  .rdma_module = "hfi1",
	  .pci_vendor = 0x8086,
	  .pci_devices = { { 0, 0xffff } },
	  .rdma_class = 0x0208,
	  .rdma_devices = { 0x24f0, 0x24f1 },
	  .own_counters = hfi1_counters },
	{ .name = "qib",
	  .bus_driver = "ib_qib",
	  .provider = "ipathverbs",
	  .has_counters = true,
	  .rdma_module = "ib_qib",
	  .pci_vendor = 0x1077,
	  .pci_devices = { { 0, 0xffff } } },
	{ .name = "cxgb4",
	  .bus_driver = "cxgb4",
	  .module = "iw_cxgb4",
	  .provider = "cxgb4",
	  .has_counters = true,
	  .derives_rate = true,
	  .counts_by_ip_version = true },
	{ .name = "qedr",
	  .bus_driver = "qede",
	  .module = "qedr",
	  .provider = "qedr",
	  .derives_rate = true },
	{ .name = "hns",
	  .bus_driver = "hns3",
	  .module = "hns_roce_hw_v2",
	  .provider = "hns",
	  .derives_rate = true },
	{ .name = "erdma",
	  .bus_driver = "erdma",
	  .provider = "erdma",
	  .derives_rate = true },
	{ .name = "mana",
	  .bus_driver = "mana",
	  .module = "mana_ib",
	  .provider = "mana",
	  .derives_rate = true },
	{ .name = "ionic",
	  .bus_driver = "ionic",
	  .module = "ionic_rdma",
	  .provider = "ionic",
	  .derives_rate = true,
	  .all_ones_is_unknown = true },
	{ .name = "mthca",
	  .bus_driver = "ib_mthca",
	  .provider = "mthca",
	  .rdma_module = "ib_mthca",
	  .pci_vendor = MELLANOX,
	  .pci_devices = { { 0x5a44, 0x6282 } } },
	{ .name = "ocrdma",
	  .bus_driver = "be2net",
	  .module = "ocrdma",
	  .provider = "ocrdma",
	  .derives_rate = true },
	{ .name = "vmw_pvrdma",
	  .bus_driver = "vmw_pvrdma",
	  .provider = "vmw_pvrdma" },
	{ .name = "rxe",
	  .module = "rdma_rxe",
	  .provider = "rxe",
	  .has_counters = true,
	  .derives_rate = true,
	  .roce_headers = 80 },
	{ .name = "siw",
	  .module = "siw",
	  .provider = "siw",
	  .derives_rate = true },
	{},
};

const struct driver *driver_by_name(const char *name)
{
	for (size_t i = 0; drivers[i].name; i++)
		if (text_equal(drivers[i].name, name))
			return &drivers[i];
	return NULL;
}

const struct driver *driver_by_bus(const char *bus_driver)
{
	for (size_t i = 0; bus_driver && drivers[i].name; i++)
		if (drivers[i].bus_driver &&
		    !fnmatch(drivers[i].bus_driver, bus_driver, 0))
			return &drivers[i];
	return NULL;
}

const struct driver *driver_by_device(const char *device)
{
	for (size_t i = 0; device && drivers[i].name; i++)
		if (text_after(device, drivers[i].name))
			return &drivers[i];
	return NULL;
}

const struct driver *driver_by_function(uint32_t vendor, uint32_t device)
{
	const struct driver *best = NULL;
	uint32_t narrowest = UINT32_MAX;

	for (const struct driver *it = drivers; it->name; it++) {
		for (size_t i = 0; i < ARRAY_SIZE(it->pci_devices); i++) {
			struct pci_range range = it->pci_devices[i];

			if (it->pci_vendor != vendor ||
			    !pci_range_has(range, device) ||
			    range.last - range.first >= narrowest)
				continue;
			best = it;
			narrowest = range.last - range.first;
		}
	}
	return best;
}

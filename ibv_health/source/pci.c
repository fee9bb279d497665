// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds the PCI functions that should provide an RDMA device. */
#include "base/text.h"
#include "source/read_context.h"
#include "source/values.h"

#define ETHERNET_CLASS 0x0200

/*
 * Other vendors' Ethernet adapters are left out: most run without RDMA on
 * purpose, and nothing on the bus tells which.
 */
static const struct kind {
	uint32_t class_code; /* without the programming interface */
	uint32_t vendor; /* 0 for any */
	uint32_t first_device, last_device;
} kinds[] = {
	{ 0x0207, 0, 0, 0xffff }, /* InfiniBand controller */
	{ 0x0c06, 0, 0, 0xffff }, /* InfiniBand, as older adapters say it */
	{ 0x0208, 0x8086, 0x24f0, 0x24f1 }, /* Omni-Path */
	{ 0x0280, 0x15b3, 0, 0xbfff }, /* ConnectX-3 */
	{ 0x0200, 0x15b3, 0, 0xbfff }, /* ConnectX; switch chips lie above */
	{ 0x0200, 0x1d0f, 0xefa0, 0xefaf }, /* EFA */
};

static bool is_rdma_kind(const struct hostdir *dir,
			 struct pci_function *function)
{
	function->class_code = read_number(dir, "class").value;
	for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds);
	     kind++) {
		if (kind->class_code != function->class_code >> 8)
			continue;
		if (!function->vendor) {
			function->vendor = read_number(dir, "vendor").value;
			function->device = read_number(dir, "device").value;
		}
		if ((!kind->vendor || kind->vendor == function->vendor) &&
		    function->device >= kind->first_device &&
		    function->device <= kind->last_device)
			return true;
	}
	return false;
}

/* A RoCE bond has one RDMA device, on the first of its functions. */
static bool is_bond_member(const struct hostdir *dir,
			   const struct strings *netdevs)
{
	vec_for_each(netdev, netdevs)
		if (hostfs_exists(dir,
				  format_path("net/%s/bonding_slave", *netdev)))
			return true;
	return false;
}

/*
 * mlx5 joins the halves of a socket-direct card into one netdev. Its Ethernet
 * driver takes the second half too, and makes nothing of it.
 */
static bool is_second_half(const struct hostdir *dir)
{
	struct strings parts = {};
	bool taken = false;

	hostfs_list_matching(dir, ".", "mlx5_core.eth.*", &parts);
	vec_for_each(part, &parts)
		taken |= hostfs_exists(dir, format_path("%s/driver", *part));
	strings_free(&parts);
	return taken && !hostfs_exists(dir, "net");
}

static void read_function(const struct hostdir *dir, const char *address,
			  const struct read_context *ctx)
{
	struct pci_function function = {};
	struct strings devices = {}, netdevs = {};

	if (!is_rdma_kind(dir, &function))
		return;
	function.address = xstrdup(address);
	function.driver = hostfs_link_name(dir, "driver");
	hostfs_list(dir, "infiniband", &devices);
	/* Only the uverbs entry shows of a device in another network namespace. */
	hostfs_list(dir, "infiniband_verbs", &devices);
	function.lists_device = devices.len;
	strings_free(&devices);
	hostfs_list(dir, "net", &netdevs);
	function.has_netdev =
		netdevs.len && function.class_code >> 8 == ETHERNET_CLASS;
	function.needs_none =
		hostfs_exists(dir, "physfn") ||
		(function.driver && strstr(function.driver, "vfio")) ||
		text_equal(function.driver, "pci-stub") ||
		is_bond_member(dir, &netdevs) ||
		selection_excludes_function(ctx->selection, address) ||
		(!function.lists_device && is_second_half(dir));
	strings_free(&netdevs);
	if (!function.lists_device)
		function.path = hostfs_real_path(dir->path);
	*vec_push(&ctx->host->pci) = function;
}

static void read_pci(struct read_context *ctx)
{
	struct strings addresses = {};

	if (hostfs_list(NULL, SYS_PCI_DEVICES, &addresses))
		ctx->result = RESULT_FAILED;
	vec_for_each(address, &addresses) {
		char *path = format_path(SYS_PCI_DEVICES "/%s", *address);
		struct hostdir dir;

		if (!hostfs_open_dir(NULL, path, &dir))
			read_function(&dir, *address, ctx);
		hostfs_close_dir(&dir);
	}
	strings_free(&addresses);
}

/* A node's RDMA runs on one model of adapter, and its management on another. */
static bool is_for_management(const struct host *host,
			      const struct pci_function *function)
{
	vec_for_each(other, &host->pci)
		if (other->has_device && other->vendor == function->vendor &&
		    other->device == function->device)
			return false;
	return function->has_netdev && host->devices.len;
}

static void relate_pci(struct host *host)
{
	vec_for_each(function, &host->pci) {
		function->has_device = function->lists_device;
		for (size_t i = 0;
		     i < host->devices.len && !function->has_device; i++)
			function->has_device = text_equal(
				host->devices.at[i].parent, function->address);
	}
	vec_for_each(function, &host->pci)
		function->excused = function->needs_none ||
				    (!function->has_device &&
				     is_for_management(host, function));
}

const struct source source_pci = {
	.read = read_pci,
	.fields = FIELDS(LIST(host, pci,
			      FIELDS(FIELD(pci_function, address),
				     FIELD(pci_function, driver),
				     FIELD(pci_function, path)))),
	.relate = relate_pci,
};

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds the PCI functions that should provide an RDMA device. */
#include "base/text.h"
#include "source/read_context.h"
#include "source/values.h"

/* Without the programming interface. */
enum {
	ETHERNET_CLASS = 0x0200,
	INFINIBAND_CLASS = 0x0207,
	OLD_INFINIBAND_CLASS = 0x0c06,
};

static void read_ids(const struct hostdir *dir, struct pci_function *function)
{
	if (function->vendor)
		return;
	function->vendor = read_number(dir, "vendor").value;
	function->device = read_number(dir, "device").value;
}

static bool is_rdma_kind(const struct hostdir *dir,
			 struct pci_function *function)
{
	uint32_t class;

	function->class_code = read_number(dir, "class").value;
	class = function->class_code >> 8;
	if (class == INFINIBAND_CLASS || class == OLD_INFINIBAND_CLASS) {
		read_ids(dir, function);
		return true;
	}
	for (const struct driver *it = drivers; class && it->name; it++) {
		if (it->rdma_class != class)
			continue;
		read_ids(dir, function);
		if (it->pci_vendor == function->vendor &&
		    pci_range_has(it->rdma_devices, function->device))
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
	.fields = FIELDS(LIST(
		host, pci,
		FIELDS(FIELD(pci_function, address),
		       FIELD(pci_function, driver), FIELD(pci_function, path),
		       FIELD(pci_function, vendor), FIELD(pci_function, device),
		       FIELD(pci_function, class_code),
		       FIELD(pci_function, lists_device),
		       FIELD(pci_function, has_device),
		       FIELD(pci_function, has_netdev),
		       FIELD(pci_function, needs_none),
		       FIELD(pci_function, excused)))),
	.relate = relate_pci,
};

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds the PCI functions that should provide an RDMA device. */
#include "base/text.h"
#include "source/values.h"
#include "source/visit.h"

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
static bool is_bond_member(const struct hostdir *dir)
{
	static const char *const marks[] = { "bonding_slave", "master" };
	struct strings netdevs = {};
	bool member = false;

	hostfs_list(dir, "net", &netdevs);
	vec_for_each(netdev, &netdevs)
		for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
			member |= hostfs_exists(dir,
						format_path("net/%s/%s",
							    *netdev, marks[i]));
	strings_free(&netdevs);
	return member;
}

static void read_function(const struct hostdir *dir, const char *address,
			  struct host *host)
{
	struct pci_function function = {};
	struct strings devices = {};

	if (!is_rdma_kind(dir, &function))
		return;
	function.address = xstrdup(address);
	function.driver = hostfs_link_name(dir, "driver");
	hostfs_list(dir, "infiniband", &devices);
	/* Only the uverbs entry shows of a device in another network namespace. */
	hostfs_list(dir, "infiniband_verbs", &devices);
	function.lists_device = devices.len;
	strings_free(&devices);
	function.excused =
		hostfs_exists(dir, "physfn") ||
		(function.driver && strstr(function.driver, "vfio")) ||
		text_equal(function.driver, "pci-stub") || is_bond_member(dir);
	*vec_push(&host->pci) = function;
}

static void read_pci(struct visit *visit)
{
	struct strings addresses = {};

	if (hostfs_list(NULL, SYS_PCI_DEVICES, &addresses))
		visit->result = VISIT_FAILED;
	vec_for_each(address, &addresses) {
		char *path = format_path(SYS_PCI_DEVICES "/%s", *address);
		struct hostdir dir;

		if (!hostfs_open_dir(NULL, path, &dir))
			read_function(&dir, *address, visit->host);
		hostfs_close_dir(&dir);
	}
	strings_free(&addresses);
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
}

const struct source source_pci = {
	.read = read_pci,
	.fields = FIELDS(LIST(host, pci,
			      FIELDS(FIELD(pci_function, address),
				     FIELD(pci_function, driver)))),
	.relate = relate_pci,
};

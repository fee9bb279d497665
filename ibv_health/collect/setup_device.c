// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads one device's set-up: its provider, its node, and its RoCE addresses. */
#include <errno.h>
#include <fnmatch.h>
#include <sys/sysmacros.h>

#include "base/parse.h"
#include "base/text.h"
#include "collect/setup_parts.h"
#include "collect/sysfs.h"
#include "source/values.h"

#define NETDEV_CONF "/proc/sys/net/ipv4/conf"
#define SYS_CLASS_NET "/sys/class/net"

enum {
	/* A copy of sysfs may have gaps among the first entries of the table. */
	SPARSE_GIDS = 16,
	MAX_GIDS = 4096,
	SCOPE_LINK = 0x20,
};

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

enum presence setup_presence(const char *path, bool absence_is_real)
{
	if (hostfs_exists(NULL, path))
		return PRESENT;
	return absence_is_real ? ABSENT : PRESENCE_UNKNOWN;
}

static const struct driver *find_driver(const struct hostdir *dir,
					const struct device *device)
{
	char *description;
	bool is_siw;

	for (size_t i = 0; device->driver && i < ARRAY_SIZE(drivers); i++)
		if (!fnmatch(drivers[i].pattern, device->driver, 0))
			return &drivers[i];
	if (number_is(device->node_type, IBV_NODE_CA))
		return hostfs_exists(dir, "parent") ? &rxe : NULL;
	if (device->driver || !number_is(device->node_type, IBV_NODE_RNIC))
		return NULL;
	description = hostfs_read_string(dir, "node_desc");
	is_siw = text_equal(description, "Software iWARP stack");
	free(description);
	return is_siw ? &siw : NULL;
}

static bool is_other_device(const struct stat *st, const char *uverbs)
{
	char *path = xasprintf("/sys/class/infiniband_verbs/%s/dev", uverbs);
	char *wanted = hostfs_read_string(NULL, path), found[FORMAT_SIZE];
	bool other;

	snprintf(found, sizeof(found), "%u:%u", major(st->st_rdev),
		 minor(st->st_rdev));
	other = wanted && (!S_ISCHR(st->st_mode) || strcmp(wanted, found));
	free(wanted);
	free(path);
	return other;
}

static void read_node(const struct setup *setup, const char *uverbs,
		      struct device_setup *result)
{
	char *path = xasprintf(DEV_INFINIBAND "/%s", uverbs);
	struct stat st;
	int err = hostfs_stat(NULL, path, &st);

	if (!err) {
		result->node = PRESENT;
		result->node_mode = number_of(st.st_mode & 0777);
		result->node_group = number_of(st.st_gid);
		result->node_errno = hostfs_access(NULL, path);
		/* In a copy, a plain file may stand for the node. */
		result->node_is_stale = (setup->whole || S_ISCHR(st.st_mode)) &&
					is_other_device(&st, uverbs);
	} else if (err == EACCES) {
		result->node = PRESENT;
		result->node_errno = err;
	} else if (setup->whole || hostfs_exists(NULL, "/dev")) {
		result->node = ABSENT;
	}
	free(path);
}

/* /proc follows the process, while sysfs shows the namespace that mounted it. */
static enum presence find_netdev(const char *netdev)
{
	bool by_proc = hostfs_exists(NULL, NETDEV_CONF "/lo");
	char *path = xasprintf("%s/%s", by_proc ? NETDEV_CONF : SYS_CLASS_NET,
			       netdev);
	enum presence presence = setup_presence(
		path, by_proc || hostfs_exists(NULL, SYS_CLASS_NET "/lo"));

	free(path);
	return presence;
}

static bool has_link_local_address(const char *netdev)
{
	char *text = setup_read_text("/proc/net/if_inet6"), *rest = text, *line;
	bool found = false;

	while (!found && (line = strsep(&rest, "\n"))) {
		char name[FORMAT_SIZE];
		unsigned int scope;

		found = sscanf(line, "%*s %*s %*s %2x %*s %31s", &scope,
			       name) == 2 &&
			scope == SCOPE_LINK && !strcmp(name, netdev);
	}
	free(text);
	return found;
}

/*
 * The kernel makes a link-local GID from the MAC address whether or not the
 * netdev has that address. Any other GID is there because of an address.
 */
static enum gid_backing read_gids(const struct setup *setup,
				  const struct hostdir *dir,
				  const struct port *port)
{
	char name[2 * FORMAT_SIZE], value[HOSTFS_VALUE_SIZE];
	unsigned int entries = 0;

	for (unsigned int i = 0; i < MAX_GIDS; i++) {
		int err;

		snprintf(name, sizeof(name), "ports/%u/gids/%u", port->num, i);
		err = hostfs_read(dir, name, value);
		if (err == ENOENT && i >= SPARSE_GIDS)
			break;
		if (err == ENOENT)
			continue;
		/* Some kernels answer EINVAL for an empty entry. */
		if (err ? err != EINVAL : !value_gid_guid(value).known)
			return GID_UNKNOWN;
		if (value[strspn(value, "0:")] && !text_after(value, "fe80:"))
			return GID_ADDRESS;
		entries++;
	}
	/* A copy made for ibstat holds the first entry alone. */
	if (!entries || (entries == 1 && !setup->whole && !port->netdev))
		return GID_UNKNOWN;
	return port->netdev && has_link_local_address(port->netdev) ?
		       GID_LINK_LOCAL :
		       GID_NO_ADDRESS;
}

static void read_roce_port(const struct setup *setup, const struct hostdir *dir,
			   const struct port *port, struct port_setup *result)
{
	char value[HOSTFS_VALUE_SIZE];

	if (port->netdev) {
		char *path = xasprintf(SYS_CLASS_NET "/%s/mtu", port->netdev);

		result->netdev = find_netdev(port->netdev);
		if (!hostfs_read(NULL, path, value))
			result->netdev_mtu = value_number(value);
		free(path);
	}
	if (port_is_up(port))
		result->gid = read_gids(setup, dir, port);
}

static enum presence find_counters(const struct hostdir *dir,
				   const struct port *port)
{
	struct hostdir port_dir;
	bool found;

	if (sysfs_open_port(dir, port->num, &port_dir))
		return PRESENCE_UNKNOWN;
	found = hostfs_exists(&port_dir, "hw_counters") ||
		hostfs_exists(&port_dir, "counters");
	hostfs_close_dir(&port_dir);
	return found ? PRESENT : ABSENT;
}

void setup_read_device(const struct setup *setup, const struct device *device,
		       struct device_setup *result)
{
	char *path = xasprintf(SYS_CLASS_INFINIBAND "/%s", device->name);
	const struct driver *driver;
	struct hostdir dir;
	int err = hostfs_open_dir(NULL, path, &dir);

	free(path);
	if (err)
		return;
	driver = find_driver(&dir, device);
	result->provider = driver ? driver->provider : NULL;
	if (!device->is_vf)
		setup_read_hops(&dir, result);
	if (device->uverbs)
		read_node(setup, device->uverbs, result);
	if (setup->whole && driver && driver->has_counters && !device->is_smi &&
	    device->ports.len)
		result->counters = find_counters(&dir, device->ports.at);
	for (size_t i = 0; i < device->ports.len; i++)
		if (port_is_roce(device, &device->ports.at[i]))
			read_roce_port(setup, &dir, &device->ports.at[i],
				       &result->ports.at[i]);
	hostfs_close_dir(&dir);
}

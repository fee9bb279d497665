// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What a baseline holds a port to, besides its link: MTU, P_Key and IPoIB. */
#include <net/if_arp.h>

#include "base/text.h"
#include "source/counters.h"
#include "source/netdev.h"
#include "source/values.h"

/* The one that the driver made for the port, not a child for another P_Key. */
static bool is_ipoib_of(const struct hostdir *dir, const struct port *port)
{
	return number_is(read_number(dir, "type"), ARPHRD_INFINIBAND) &&
	       read_number(dir, "dev_port").value + 1 == port->num &&
	       !hostfs_exists(dir, "parent");
}

static void read_ipoib(struct visit *visit)
{
	char value[HOSTFS_VALUE_SIZE];
	struct port *port = visit->port;
	struct strings names = {};

	hostfs_list(&visit->dir, "device/net", &names);
	/* Another network namespace hides netdevs, as it does counters. */
	if (visit->device->parent && ports_show_counters(&visit->dir))
		port->ipoib = "absent";
	vec_for_each(name, &names) {
		struct hostdir dir = { -1,
				       format_path("%s/device/net/%s",
						   visit->dir.path, *name) };

		if (!is_ipoib_of(&dir, port))
			continue;
		port->netdev_mtu = read_number(&dir, "mtu");
		port->ipoib = hostfs_read(&dir, "operstate", value) ? NULL :
			      strcmp(value, "up")		    ? "down" :
								      "up";
	}
	strings_free(&names);
}

static void read_settings(struct visit *visit)
{
	struct port *port = visit->port;
	char *pkey;

	if (port->netdev)
		port->netdev_mtu =
			read_number(NULL, netdev_path(port->netdev, "mtu"));
	if (!port_is_infiniband(port))
		return;
	pkey = visit_optional(visit, "pkeys/0");
	port->pkey = pkey ? value_u32(pkey) : NUMBER_UNKNOWN;
	if (pkey && *pkey && !port->pkey.known)
		visit_bad_value(visit, "pkeys/0", pkey);
	free(pkey);
	read_ipoib(visit);
}

/* The IPoIB state is a constant, at the same address in both processes. */
const struct source source_settings = {
	.read = read_settings,
	.fields = FIELDS(FIELD(port, pkey), FIELD(port, netdev_mtu),
			 FIELD(port, ipoib)),
};

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The IP addresses of this machine's interfaces. */
#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>

#include "base/trace.h"
#include "hostio/hostfs.h"
#include "hostio/interfaces.h"

static bool is_reachable(const struct ifaddrs *entry)
{
	const struct sockaddr_in6 *six = (const void *)entry->ifa_addr;

	if (!six || (entry->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP)
		return false;
	return six->sin6_family == AF_INET ||
	       (six->sin6_family == AF_INET6 &&
		!IN6_IS_ADDR_LINKLOCAL(&six->sin6_addr));
}

int interfaces_list(void (*take)(void *context, const char *netdev,
				 const char *address),
		    void *context)
{
	char address[NI_MAXHOST];
	struct trace_entry trace;
	struct ifaddrs *all;

	if (!hostfs_is_live())
		return ENOENT;
	trace_begin(&trace, "ask", NULL, "IP addresses");
	if (trace_end(&trace, getifaddrs(&all) ? errno : 0, "done"))
		return errno;
	for (struct ifaddrs *entry = all; entry; entry = entry->ifa_next)
		if (is_reachable(entry) &&
		    !getnameinfo(entry->ifa_addr, sizeof(struct sockaddr_in6),
				 address, sizeof(address), NULL, 0,
				 NI_NUMERICHOST))
			take(context, entry->ifa_name, address);
	freeifaddrs(all);
	return 0;
}

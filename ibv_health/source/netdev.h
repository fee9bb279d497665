/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The netdev of a port. */
#ifndef IBV_HEALTH_SOURCE_NETDEV_H
#define IBV_HEALTH_SOURCE_NETDEV_H

#include "source/read_context.h"

/* It lasts to the end of the block. */
#define netdev_path(netdev, file) \
	format_path(SYS_CLASS_NET "/%s/%s", netdev, file)

bool netdev_name_is_valid(const char *name);
/* In Mb/s; unknown while it has no link. */
struct number netdev_speed(const char *netdev);
/* The name of the port's IPoIB netdev, for the caller to free; or NULL. */
char *netdev_find_ipoib(const struct read_context *ctx);
/* A container's own eth0 can have the name of the adapter's on the host. */
bool netdev_is_namesake(const struct read_context *ctx);

#endif

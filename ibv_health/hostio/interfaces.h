/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The IP addresses of this machine's interfaces. */
#ifndef IBV_HEALTH_HOSTIO_INTERFACES_H
#define IBV_HEALTH_HOSTIO_INTERFACES_H

/*
 * Calls take for each that another host could use; on a live host only.
 * Returns 0 or a positive errno.
 */
int interfaces_list(void (*take)(void *context, const char *netdev,
				 const char *address),
		    void *context);

#endif

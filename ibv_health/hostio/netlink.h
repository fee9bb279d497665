/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Asks the kernel over RDMA netlink. Calls return 0 or a positive errno. */
#ifndef IBV_HEALTH_HOSTIO_NETLINK_H
#define IBV_HEALTH_HOSTIO_NETLINK_H

#include "hostio/reply.h"

/* A port's hw_counters. index starts unknown, and speeds up later calls. */
int netlink_port_counters(const char *device, struct number *index,
			  uint32_t port, struct reply *reply);

/* The processes of the threads that have been met. A zeroed one has none. */
struct thread_owners {
	void *tree;
};

void thread_owners_free(struct thread_owners *owners);
/* A value for each open context: the process that created it, or else 0. */
int netlink_contexts(const char *device, struct thread_owners *owners,
		     struct reply *reply);
/* Any one uverbs node of this machine, as its name and its RDMA_DRIVER_*. */
int netlink_any_node(struct reply *reply);

#endif

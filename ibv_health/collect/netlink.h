/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Asks the kernel over RDMA netlink. Calls return 0 or a positive errno. */
#ifndef IBV_HEALTH_COLLECT_NETLINK_H
#define IBV_HEALTH_COLLECT_NETLINK_H

#include "model/counter.h"

struct nlattr;
struct nl_sock;

/* NULL if this kernel has no RDMA netlink. One thread uses it at a time. */
struct nl_sock *netlink_open(void);
void netlink_close(struct nl_sock *sock);

struct netlink_request {
	unsigned int command; /* RDMA_NLDEV_CMD_* */
	bool dump;
	struct number device_index, port;
	/* Called for each reply, with its attributes by RDMA_NLDEV_ATTR_*. */
	void (*reply)(void *context, struct nlattr **attrs);
	void *context;
};

int netlink_ask(struct nl_sock *sock, const struct netlink_request *request);
/* Unknown if there is no such device. */
struct number netlink_device_index(struct nl_sock *sock, const char *device);

/* Sets a port's hw_counters, adding those that are new, from one reply. */
int netlink_port_counters(struct nl_sock *sock, uint32_t device_index,
			  uint32_t port, struct counters *counters);
/* The same for a single use. */
int netlink_read_counters(const char *device, uint32_t port,
			  struct counters *counters);

#endif

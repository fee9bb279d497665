/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* One request over netlink, and its answers. */
#ifndef IBV_HEALTH_HOSTIO_EXCHANGE_H
#define IBV_HEALTH_HOSTIO_EXCHANGE_H

#include <netlink/attr.h>
#include <netlink/msg.h>
#include <netlink/netlink.h>

/* Gets each message's attributes, by type. NL_STOP ends the exchange. */
typedef int exchange_fn(void *context, struct nlattr **attrs);

/* A request has room for a page of attributes. */
struct nl_msg *exchange_begin(int type, int flags, const void *header,
			      size_t size);
/* Frees the request. Each answer has a header of that size. Returns 0 or an errno. */
int exchange_run(int protocol, struct nl_msg *request, size_t header_size,
		 exchange_fn *take, void *context);

/*
 * The same for generic netlink. NULL if the kernel lacks the family.
 * Call it only inside rtnl_guard.h, and with a name that is a constant.
 */
struct nl_msg *generic_begin(const char *family, int command, int flags);
int generic_run(struct nl_msg *request, exchange_fn *take, void *context);

/* NULL if it is not there, or the nest is NULL. */
struct nlattr *nested(struct nlattr *nest, int type);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* One request over netlink, and its answers. */
#ifndef IBV_HEALTH_HOSTIO_EXCHANGE_H
#define IBV_HEALTH_HOSTIO_EXCHANGE_H

#include <netlink/attr.h>
#include <netlink/msg.h>
#include <netlink/netlink.h>

#include "base/alloc.h"

/* Gets each message's attributes, by type. NL_STOP ends the exchange. */
typedef int exchange_fn(void *context, struct nlattr **attrs);

/*
 * What to make of the answers. A policy is an array that ends with the highest
 * attribute that is wanted. A message that breaks it is passed over.
 */
struct receiver {
	const struct nla_policy *policy;
	int max_type;
	exchange_fn *take;
	void *context;
};

#define RECEIVER(policy, take, context) \
	(&(struct receiver){ policy, ARRAY_SIZE(policy) - 1, take, context })

/* A request has room for a page of attributes. */
struct nl_msg *exchange_begin(int type, int flags, const void *header,
			      size_t size);
/* Frees the request. Each answer has a header of that size. Returns 0 or an errno. */
int exchange_run(int protocol, struct nl_msg *request, size_t header_size,
		 const struct receiver *receiver);

/*
 * The same for generic netlink. NULL if the kernel lacks the family.
 * Call it only inside rtnl_guard.h, and with a name that is a constant.
 */
struct nl_msg *generic_begin(const char *family, int command, int flags);
int generic_run(struct nl_msg *request, const struct receiver *receiver);

/* Fills in an array as long as the policy. False if the nest is NULL or breaks it. */
#define parse_nest(attrs, nest, policy) \
	((nest) &&                      \
	 !nla_parse_nested(attrs, ARRAY_SIZE(policy) - 1, nest, policy))

#endif

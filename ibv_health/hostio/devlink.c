// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Asks an adapter's devlink health reporters. */
#include <errno.h>

#include "hostio/devlink.h"
#include "hostio/exchange.h"
#include "hostio/netlink_abi.h"
#include "hostio/rtnl_guard.h"

static const struct nla_policy policy[] = {
	[DEVLINK_ATTR_DEV_NAME] = { .type = NLA_STRING },
	[DEVLINK_ATTR_PORT_INDEX] = { .type = NLA_U32 },
	[DEVLINK_ATTR_HEALTH_REPORTER] = { .type = NLA_NESTED },
	[DEVLINK_ATTR_HEALTH_REPORTER_NAME] = { .type = NLA_STRING },
	[DEVLINK_ATTR_HEALTH_REPORTER_STATE] = { .type = NLA_U8 },
	[DEVLINK_ATTR_HEALTH_REPORTER_ERR_COUNT] = { .type = NLA_U64 },
	[DEVLINK_ATTR_HEALTH_REPORTER_AUTO_RECOVER] = { .type = NLA_U8 },
};

struct devlink_query {
	const char *bus, *function;
	struct reply *reply;
};

/* A port's reporters watch the netdev's queues, which RDMA does not use. */
static int take_reporter(void *context, struct nlattr **attrs)
{
	struct nlattr *device = attrs[DEVLINK_ATTR_DEV_NAME];
	struct nlattr *reporter[ARRAY_SIZE(policy)], *name, *state, *errors;
	const struct devlink_query *query = context;

	if (attrs[DEVLINK_ATTR_PORT_INDEX] || !device ||
	    nla_strcmp(device, query->function) ||
	    !parse_nest(reporter, attrs[DEVLINK_ATTR_HEALTH_REPORTER], policy))
		return NL_OK;
	name = reporter[DEVLINK_ATTR_HEALTH_REPORTER_NAME];
	state = reporter[DEVLINK_ATTR_HEALTH_REPORTER_STATE];
	errors = reporter[DEVLINK_ATTR_HEALTH_REPORTER_ERR_COUNT];
	if (!name || !state || !errors)
		return NL_OK;
	reply_add(query->reply, nla_get_u64(errors), "%s:errors",
		  nla_get_string(name));
	reply_add(query->reply, !!nla_get_u8(state), "%s:failed",
		  nla_get_string(name));
	/* Only a reporter that can recover has this attribute. */
	reply_add(query->reply,
		  !!reporter[DEVLINK_ATTR_HEALTH_REPORTER_AUTO_RECOVER],
		  "%s:recovers", nla_get_string(name));
	return NL_OK;
}

static int ask(void *arg, struct reply *reply)
{
	struct nl_msg *msg = generic_begin(
		"devlink", DEVLINK_CMD_HEALTH_REPORTER_GET, NLM_F_DUMP);
	struct devlink_query *query = arg;
	int err;

	query->reply = reply;
	if (!msg)
		return ENOENT;
	/* Without a name, the kernel takes the lock of every device in turn. */
	if (query->bus) {
		nla_put_string(msg, DEVLINK_ATTR_BUS_NAME, query->bus);
		nla_put_string(msg, DEVLINK_ATTR_DEV_NAME, query->function);
	}
	err = generic_run(msg, RECEIVER(policy, take_reporter, query));
	return err == ENODEV ? ENOENT : err;
}

int devlink_health(const char *bus, const char *function, uint64_t wait_until,
		   struct reply *reply)
{
	return rtnl_guard_get(function, "devlink", wait_until, ask,
			      &(struct devlink_query){ bus, function, NULL },
			      reply);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Asks an adapter's devlink health reporters. */
#include <errno.h>

#include "hostio/devlink.h"
#include "hostio/exchange.h"
#include "hostio/rtnl_guard.h"

/* From <linux/devlink.h>; older headers lack the reporters. */
enum {
	REPORTER_GET = 52,
	BUS_NAME = 1,
	DEV_NAME = 2,
	PORT_INDEX = 3,
	REPORTER = 114,
	REPORTER_NAME,
	REPORTER_STATE,
	REPORTER_ERRORS,
	REPORTER_AUTO_RECOVER =
		121, /* only a reporter that can recover has it */
};

struct devlink_query {
	const char *bus, *function;
	struct reply *reply;
};

/* A port's reporters watch the netdev's queues, which RDMA does not use. */
static int take_reporter(void *context, struct nlattr **attrs)
{
	struct nlattr *name = nested(attrs[REPORTER], REPORTER_NAME);
	struct nlattr *state = nested(attrs[REPORTER], REPORTER_STATE);
	struct nlattr *errors = nested(attrs[REPORTER], REPORTER_ERRORS);
	const struct devlink_query *query = context;

	if (!name || !state || !errors || attrs[PORT_INDEX] ||
	    !attrs[DEV_NAME] || nla_strcmp(attrs[DEV_NAME], query->function))
		return NL_OK;
	reply_add(query->reply, nla_get_u64(errors), "%s:errors",
		  nla_get_string(name));
	reply_add(query->reply, !!nla_get_u8(state), "%s:failed",
		  nla_get_string(name));
	reply_add(query->reply,
		  !!nested(attrs[REPORTER], REPORTER_AUTO_RECOVER),
		  "%s:recovers", nla_get_string(name));
	return NL_OK;
}

static int ask(void *arg, struct reply *reply)
{
	struct nl_msg *msg = generic_begin("devlink", REPORTER_GET, NLM_F_DUMP);
	struct devlink_query *query = arg;
	int err;

	query->reply = reply;
	if (!msg)
		return ENOENT;
	/* Without a name, the kernel takes the lock of every device in turn. */
	if (query->bus) {
		nla_put_string(msg, BUS_NAME, query->bus);
		nla_put_string(msg, DEV_NAME, query->function);
	}
	err = generic_run(msg, take_reporter, query);
	return err == ENODEV ? ENOENT : err;
}

int devlink_health(const char *bus, const char *function, uint64_t wait_until,
		   struct reply *reply)
{
	return rtnl_guard_get(function, "devlink", wait_until, ask,
			      &(struct devlink_query){ bus, function, NULL },
			      reply);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the adapter's health reporters say of its firmware. */
#include <errno.h>

#include "hostio/devlink.h"
#include "source/bus.h"

static void read_devlink(struct read_context *ctx)
{
	const char *function = own_function(ctx->device);
	struct reply reply = {};
	char *bus = function ?
			    hostfs_link_name(NULL, format_path("%s/subsystem",
							       function)) :
			    NULL;
	int err = function ? devlink_health(bus, basename(function),
					    ctx->wait_until, &reply) :
			     0;

	ctx_begin_counters(ctx);
	vec_for_each(one, &reply)
		ctx_put_counter(ctx,
				format_path(FIRMWARE_COUNTER "%s", one->name),
				number_of(one->value));
	if (err && err != ENOENT)
		ctx->result = err == EBUSY ? RESULT_BUSY : RESULT_FAILED;
	reply_free(&reply);
	free(bus);
}

const struct source source_devlink = { .read = read_devlink };

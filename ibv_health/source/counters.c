// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The counters of a device and of its ports, from sysfs or else from netlink. */
#include "hostio/netlink.h"
#include "source/counters.h"
#include "source/read_context.h"

bool ports_show_counters(const struct hostdir *dir)
{
	static const char *const folders[] = { "hw_counters", "counters" };
	struct strings ports = {};
	bool shown = false;

	hostfs_list(dir, "ports", &ports);
	vec_for_each(port, &ports)
		for (size_t i = 0; !shown && i < ARRAY_SIZE(folders); i++)
			shown = hostfs_exists(dir,
					      format_path("ports/%s/%s", *port,
							  folders[i]));
	strings_free(&ports);
	return shown;
}

/* Where an earlier source has taken the name, it becomes "FOLDER/NAME". */
static struct counter *find_or_add(struct read_context *ctx, const char *folder,
				   const char *name)
{
	struct counters *counters = ctx_counters(ctx);
	struct counter *counter = counters_find(counters, name);
	char *unique;

	if (!counter)
		return ctx_add_counter(ctx, name);
	if (counter->source == ctx->source)
		return counter;
	unique = xasprintf("%s/%s", folder, name);
	counter = find_or_add(ctx, folder, unique);
	free(unique);
	return counter;
}

/* Mends the readings of the drivers that need it. */
static void finish_hw_counters(struct read_context *ctx)
{
	const struct driver *family = ctx->device->family;
	struct counters *counters = ctx_counters(ctx);

	if (family && family->all_ones_is_unknown)
		vec_for_each(counter, counters)
			if (counter->reading.value == UINT64_MAX)
				counter->reading = NUMBER_UNKNOWN;
	if (family && !family->counts_by_ip_version)
		return;
	for (const struct counter_sum *sum = counter_sums; sum->name; sum++) {
		const struct counter *a =
			counters_find(counters, sum->parts[0]);
		const struct counter *b =
			counters_find(counters, sum->parts[1]);
		struct number total;

		if (!a || !b)
			continue;
		total = a->reading.known && b->reading.known ?
				number_of(a->reading.value + b->reading.value) :
				NUMBER_UNKNOWN;
		find_or_add(ctx, "hw_counters", sum->name)->reading = total;
	}
}

/* A representor repeats its function's, and a bridge logs each read as an error. */
static bool has_own_counters(struct read_context *ctx)
{
	bool has = ctx->port ? port_role(ctx->port) <= PORT_VIRTUAL :
			       !device_has_role(ctx->device, PORT_MANAGEMENT);

	ctx->result = RESULT_NOT_CHECKED;
	return has;
}

/* Returns whether the folder is there. */
static bool list_folder(struct read_context *ctx, const char *folder)
{
	struct strings names = {};
	int err = ctx_list(ctx, folder, &names);

	vec_for_each(name, &names)
		if (strcmp(*name, "lifespan"))
			find_or_add(ctx, folder, *name);
	strings_free(&names);
	return !err;
}

/* One command fetches all of such a port's counters, so they take every other round off together. */
static bool reads_as_one(const struct read_context *ctx)
{
	return ctx->source == SOURCE_HW_COUNTERS && ctx->device->family &&
	       ctx->device->family->has_admin_queue;
}

/* The parts of a sum are the traffic. */
static bool is_summed(const struct read_context *ctx,
		      const struct counter *counter)
{
	const struct driver *family = ctx->device->family;

	if (ctx->source == SOURCE_COUNTERS ||
	    (family && !family->counts_by_ip_version))
		return false;
	for (const struct counter_sum *sum = counter_sums; sum->name; sum++)
		if (!strcmp(counter->name, sum->parts[0]) ||
		    !strcmp(counter->name, sum->parts[1]))
			return true;
	return false;
}

static bool may_rest(const struct read_context *ctx,
		     const struct counter *counter)
{
	if (reads_as_one(ctx))
		return ctx->port->skipped_hw_counters;
	return ctx_spares(ctx) && !counter_is_vital(counter->info) &&
	       !is_summed(ctx, counter);
}

static void read_folder(struct read_context *ctx, const char *folder)
{
	struct counters *counters = ctx_counters(ctx);
	char path[CTX_PATH_SIZE];

	ctx->result = RESULT_FAILED;
	vec_for_each(counter, counters) {
		if (counter->source != ctx->source || counter->info->is_sum)
			continue;
		counter->rests = may_rest(ctx, counter);
		if (!counter->rests && !ctx_reread_counter(ctx, counter)) {
			snprintf(path, sizeof(path), "%s/%s", folder,
				 basename(counter->name));
			ctx_read_counter_from(ctx, counter, path);
		}
		counter->saturated =
			counter_is_saturated(counter, counter->wide);
		if (counter->reading.known)
			ctx->result = RESULT_READ;
	}
}

/*
 * In another network namespace a device's ports have no counters. Linux from
 * 5.14 still shows the device's own hw_counters/ there, and reading one of its
 * files dereferences NULL (CVE-2025-22089). The kernel's version does not tell
 * whether it has the fix, so the ports decide.
 */
static void read_device_counters(struct read_context *ctx)
{
	if (!has_own_counters(ctx))
		return;
	if (ctx->anew &&
	    (hostfs_is_snapshot() || ports_show_counters(&ctx->dir)))
		list_folder(ctx, "hw_counters");
	read_folder(ctx, "hw_counters");
	finish_hw_counters(ctx);
}

static void note_width(struct counters *counters)
{
	bool wide = false;

	vec_for_each(counter, counters)
		wide |= counter_implies_wide(counter->name);
	vec_for_each(counter, counters)
		counter->wide = wide;
}

static void read_pma_counters(struct read_context *ctx)
{
	const char *folder =
		ctx->source == SOURCE_COUNTERS ? "counters" : "counters_ext";

	if (!has_own_counters(ctx))
		return;
	if (ctx->anew)
		list_folder(ctx, folder);
	if (ctx->anew && ctx->source == SOURCE_COUNTERS)
		note_width(&ctx->port->counters);
	read_folder(ctx, folder);
}

static void read_netlink(struct read_context *ctx)
{
	struct reply reply = {};
	bool has_any = false;

	vec_for_each(counter, &ctx->port->counters) {
		if (counter->source != ctx->source)
			continue;
		counter->reading = NUMBER_UNKNOWN;
		has_any = true;
	}
	/* Some drivers have none, and are not asked in every round. */
	if (has_any || ctx->slowly)
		netlink_port_counters(ctx->device->name, &ctx->netlink_index,
				      ctx->port->num, &reply);
	vec_for_each(one, &reply)
		find_or_add(ctx, "hw_counters", one->name)->reading =
			number_of(one->value);
	ctx->result = reply.len ? RESULT_READ : RESULT_FAILED;
	reply_free(&reply);
}

static void read_hw_counters(struct read_context *ctx)
{
	if (!has_own_counters(ctx))
		return;
	if (ctx->anew)
		ctx->port->uses_netlink = !list_folder(ctx, "hw_counters");
	ctx->port->skipped_hw_counters = reads_as_one(ctx) && ctx->is_quiet &&
					 !ctx->anew &&
					 !ctx->port->skipped_hw_counters;
	if (ctx->port->uses_netlink)
		read_netlink(ctx);
	else
		read_folder(ctx, "hw_counters");
	finish_hw_counters(ctx);
}

const struct source source_device_counters = { .read = read_device_counters };
const struct source source_counters = { .read = read_pma_counters };
const struct source source_ext_counters = { .read = read_pma_counters };
const struct source source_hw_counters = { .read = read_hw_counters };

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The ways in which sources read a device's files. */
#include <errno.h>

#include "base/parse.h"
#include "source/read_context.h"
#include "source/values.h"

/* In one sample. A subnet manager's sweep stays below it. */
#define IDLE_BYTES 4096

const char *ctx_path(const struct read_context *ctx, const char *name,
		     char path[CTX_PATH_SIZE])
{
	if (!ctx->port || *name == '/')
		return name;
	snprintf(path, CTX_PATH_SIZE, "ports/%u/%s", ctx->port->num, name);
	return path;
}

void ctx_problem(struct read_context *ctx, const char *name, const char *reason)
{
	char path[CTX_PATH_SIZE];

	vec_push(&ctx->problems)->text = xasprintf(
		"cannot read %s: %s", ctx_path(ctx, name, path), reason);
}

void ctx_bad_value(struct read_context *ctx, const char *name,
		   const char *value)
{
	char *reason = *value ? xasprintf("it holds '%.40s'", value) : NULL;

	ctx_problem(ctx, name, reason ?: "it is empty");
	free(reason);
}

int ctx_list(struct read_context *ctx, const char *name, struct strings *names)
{
	char buf[CTX_PATH_SIZE];
	const char *path = ctx_path(ctx, name, buf);

	return hostfs_list_fixed(&ctx->dir, path, names);
}

void ctx_leave_port(struct read_context *ctx)
{
	if (ctx->port_dir.path)
		hostfs_close_dir(&ctx->port_dir);
}

/* In sysfs each step of a path takes locks, so those to the port are taken once. */
static bool enter_port(struct read_context *ctx)
{
	char buf[CTX_PATH_SIZE];

	if (ctx->port_dir.path && ctx->port_dir_num == ctx->port->num)
		return true;
	ctx_leave_port(ctx);
	ctx->port_dir_num = ctx->port->num;
	ctx_path(ctx, "", buf);
	*strrchr(buf, '/') = '\0';
	return !hostfs_open_dir(&ctx->dir, buf, &ctx->port_dir);
}

static bool keeps_files(const struct read_context *ctx)
{
	return ctx->reread &&
	       source_infos[ctx->source].period == PERIOD_EVERY_ROUND;
}

static int read_file(struct read_context *ctx, const char *name, bool back_off,
		     char *value)
{
	char buf[CTX_PATH_SIZE];

	if (keeps_files(ctx))
		return reread_value(ctx->reread, &ctx->dir,
				    reread_find(ctx->reread,
						ctx_path(ctx, name, buf)),
				    back_off, value);
	if (ctx->port && *name != '/' && enter_port(ctx))
		return hostfs_read(&ctx->port_dir, name, value);
	return hostfs_read(&ctx->dir, ctx_path(ctx, name, buf), value);
}

bool ctx_read_value(struct read_context *ctx, const char *name,
		    char value[HOSTFS_VALUE_SIZE])
{
	int err = read_file(ctx, name, false, value);

	if (err)
		ctx_problem(ctx, name, strerror(err));
	return !err;
}

struct number ctx_read_number(struct read_context *ctx, const char *name,
			      struct number (*parse)(const char *))
{
	char value[HOSTFS_VALUE_SIZE];
	struct number number;

	if (!ctx_read_value(ctx, name, value))
		return NUMBER_UNKNOWN;
	number = parse(value);
	if (!number.known)
		ctx_bad_value(ctx, name, value);
	return number;
}

char *ctx_read_optional(struct read_context *ctx, const char *name)
{
	char value[HOSTFS_VALUE_SIZE];
	int err = read_file(ctx, name, false, value);

	if (!err || err == ENOENT)
		return xstrdup(err ? "" : value);
	ctx_problem(ctx, name, strerror(err));
	return NULL;
}

struct counters *ctx_counters(const struct read_context *ctx)
{
	return ctx->port ? &ctx->port->counters : &ctx->device->counters;
}

struct counter *ctx_add_counter(const struct read_context *ctx,
				const char *name)
{
	return counters_add(ctx_counters(ctx), ctx->device->family, name,
			    ctx->source);
}

void ctx_begin_counters(struct read_context *ctx)
{
	ctx->result = RESULT_NOT_CHECKED;
	vec_for_each(counter, ctx_counters(ctx))
		if (counter->source == ctx->source)
			counter->reading = NUMBER_UNKNOWN;
}

void ctx_put_counter(struct read_context *ctx, const char *name,
		     struct number reading)
{
	struct counter *counter = counters_find(ctx_counters(ctx), name);

	if (!reading.known)
		return;
	(counter ?: ctx_add_counter(ctx, name))->reading = reading;
	ctx->result = RESULT_READ;
}

struct number ctx_read_counter(struct read_context *ctx, const char *name)
{
	char value[HOSTFS_VALUE_SIZE];

	return read_file(ctx, name, true, value) ? NUMBER_UNKNOWN :
						   value_number(value);
}

/* An error that moves, or traffic that falls to a tenth of what was more than idling. */
static bool is_stirring(struct counter *counter, struct number before)
{
	uint64_t last_rise = counter->last_rise;

	if (counter_is_error(counter->info))
		return number_changed(before, counter->reading);
	if (!counter->info->role || counter->info->unit != UNIT_BYTES)
		return false;
	counter->last_rise = counter_rise(before, counter).amount;
	return last_rise >= IDLE_BYTES && counter->last_rise < last_rise / 10;
}

bool ctx_reread_counter(struct read_context *ctx, struct counter *counter)
{
	struct number before = counter->reading;
	char value[HOSTFS_VALUE_SIZE];

	if (!counter->file)
		return false;
	counter->reading = reread_value(ctx->reread, &ctx->dir, counter->file,
					true, value) ?
				   NUMBER_UNKNOWN :
				   value_number(value);
	ctx->stirred |= is_stirring(counter, before);
	return true;
}

void ctx_read_counter_from(struct read_context *ctx, struct counter *counter,
			   const char *name)
{
	char path[CTX_PATH_SIZE];

	if (keeps_files(ctx))
		counter->file =
			reread_find(ctx->reread, ctx_path(ctx, name, path));
	if (!ctx_reread_counter(ctx, counter))
		counter->reading = ctx_read_counter(ctx, name);
}

bool ctx_note_result(const struct read_context *ctx)
{
	struct source_status *status = ctx->port   ? &ctx->port->sources :
				       ctx->device ? &ctx->device->sources :
						     &ctx->host->sources;
	source_set bit = SOURCE_BIT(ctx->source), before = status->failed;

	if (ctx->process)
		return false;
	status->busy |= bit;
	if (ctx->result == RESULT_BUSY)
		return false;
	status->busy &= ~bit;
	status->read &= ~bit;
	status->failed &= ~bit;
	status->absent &= ~bit;
	status->read |= ctx->result == RESULT_READ ? bit : 0;
	status->failed |= ctx->result == RESULT_FAILED ? bit : 0;
	status->absent |= ctx->result == RESULT_NOT_CHECKED ? bit : 0;
	return status->failed & ~before;
}

bool device_is_selected(const struct selection *selection, const char *name)
{
	bool selected = selection_has_device(selection, name);
	char *address;

	if (!selected || !selection_has_addresses(selection))
		return selected;
	address = hostfs_link_name(
		NULL, format_path(SYS_CLASS_INFINIBAND "/%s/device", name));
	selected = !selection_excludes_function(selection, address);
	free(address);
	return selected;
}

struct number read_number(const struct hostdir *parent, const char *name)
{
	char value[HOSTFS_VALUE_SIZE];

	return hostfs_read(parent, name, value) ? NUMBER_UNKNOWN :
						  value_number(value);
}

enum presence presence_of(const char *path, bool absence_is_real)
{
	if (hostfs_exists(NULL, path))
		return PRESENT;
	return absence_is_real ? ABSENT : PRESENCE_UNKNOWN;
}

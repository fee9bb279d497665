// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The ways in which sources read a device's files. */
#include <errno.h>

#include "base/parse.h"
#include "source/read_context.h"
#include "source/values.h"

const char *visit_path(const struct visit *visit, const char *name,
		       char path[VISIT_PATH_SIZE])
{
	char *end;

	if (!visit->port || *name == '/')
		return name;
	end = stpcpy(stpcpy(path, "ports/"), format_u64(visit->port->num));
	*end++ = '/';
	*(char *)mempcpy(end, name,
			 strnlen(name, path + VISIT_PATH_SIZE - 1 - end)) =
		'\0';
	return path;
}

void visit_problem(struct visit *visit, const char *name, const char *reason)
{
	char path[VISIT_PATH_SIZE];

	vec_push(&visit->problems)->text = xasprintf(
		"cannot read %s: %s", visit_path(visit, name, path), reason);
}

void visit_bad_value(struct visit *visit, const char *name, const char *value)
{
	char *reason = *value ? xasprintf("it holds '%.40s'", value) : NULL;

	visit_problem(visit, name, reason ?: "it is empty");
	free(reason);
}

int visit_list(struct visit *visit, const char *name, struct strings *names)
{
	char buf[VISIT_PATH_SIZE];
	const char *path = visit_path(visit, name, buf);

	if (visit->reread)
		reread_watch(visit->reread, &visit->dir, path);
	return hostfs_list_fixed(&visit->dir, path, names);
}

void visit_leave_port(struct visit *visit)
{
	if (visit->port_dir.path)
		hostfs_close_dir(&visit->port_dir);
}

/* In sysfs each step of a path takes locks, so those to the port are taken once. */
static bool enter_port(struct visit *visit)
{
	char buf[VISIT_PATH_SIZE];

	if (visit->port_dir.path && visit->port_dir_num == visit->port->num)
		return true;
	visit_leave_port(visit);
	visit->port_dir_num = visit->port->num;
	visit_path(visit, "", buf);
	*strrchr(buf, '/') = '\0';
	return !hostfs_open_dir(&visit->dir, buf, &visit->port_dir);
}

static bool keeps_files(const struct visit *visit)
{
	return visit->reread &&
	       source_infos[visit->source].period == PERIOD_EVERY_ROUND;
}

static int read_file(struct visit *visit, const char *name, bool back_off,
		     char *value)
{
	char buf[VISIT_PATH_SIZE];

	if (keeps_files(visit))
		return reread_value(visit->reread, &visit->dir,
				    reread_find(visit->reread,
						visit_path(visit, name, buf)),
				    back_off, value);
	if (visit->port && *name != '/' && enter_port(visit))
		return hostfs_read(&visit->port_dir, name, value);
	return hostfs_read(&visit->dir, visit_path(visit, name, buf), value);
}

bool visit_value(struct visit *visit, const char *name,
		 char value[HOSTFS_VALUE_SIZE])
{
	int err = read_file(visit, name, false, value);

	if (err)
		visit_problem(visit, name, strerror(err));
	return !err;
}

struct number visit_number(struct visit *visit, const char *name,
			   struct number (*parse)(const char *))
{
	char value[HOSTFS_VALUE_SIZE];
	struct number number;

	if (!visit_value(visit, name, value))
		return NUMBER_UNKNOWN;
	number = parse(value);
	if (!number.known)
		visit_bad_value(visit, name, value);
	return number;
}

char *visit_optional(struct visit *visit, const char *name)
{
	char value[HOSTFS_VALUE_SIZE];
	int err = read_file(visit, name, false, value);

	if (!err || err == ENOENT)
		return xstrdup(err ? "" : value);
	visit_problem(visit, name, strerror(err));
	return NULL;
}

struct counters *visit_counters(const struct visit *visit)
{
	return visit->port ? &visit->port->counters : &visit->device->counters;
}

struct counter *visit_add_counter(const struct visit *visit, const char *name)
{
	return counters_add(visit_counters(visit), visit->device->family, name,
			    visit->source);
}

void visit_begin(struct visit *visit)
{
	visit->result = VISIT_NOT_CHECKED;
	vec_for_each(counter, visit_counters(visit))
		if (counter->source == visit->source)
			counter->reading = NUMBER_UNKNOWN;
}

void visit_put(struct visit *visit, const char *name, struct number reading)
{
	struct counter *counter = counters_find(visit_counters(visit), name);

	if (!reading.known)
		return;
	(counter ?: visit_add_counter(visit, name))->reading = reading;
	visit->result = VISIT_READ;
}

struct number visit_counter(struct visit *visit, const char *name)
{
	char value[HOSTFS_VALUE_SIZE];

	return read_file(visit, name, true, value) ? NUMBER_UNKNOWN :
						     value_number(value);
}

bool visit_counter_again(struct visit *visit, struct counter *counter)
{
	char value[HOSTFS_VALUE_SIZE];

	if (!counter->file)
		return false;
	counter->reading = reread_value(visit->reread, &visit->dir,
					counter->file, true, value) ?
				   NUMBER_UNKNOWN :
				   value_number(value);
	return true;
}

void visit_counter_from(struct visit *visit, struct counter *counter,
			const char *name)
{
	char path[VISIT_PATH_SIZE];

	if (keeps_files(visit))
		counter->file = reread_find(visit->reread,
					    visit_path(visit, name, path));
	if (!visit_counter_again(visit, counter))
		counter->reading = visit_counter(visit, name);
}

bool visit_note_result(const struct visit *visit)
{
	struct source_status *status = visit->port   ? &visit->port->sources :
				       visit->device ? &visit->device->sources :
						       &visit->host->sources;
	source_set bit = SOURCE_BIT(visit->source), before = status->failed;

	if (visit->process)
		return false;
	status->busy |= bit;
	if (visit->result == VISIT_BUSY)
		return false;
	status->busy &= ~bit;
	status->read &= ~bit;
	status->failed &= ~bit;
	status->absent &= ~bit;
	status->read |= visit->result == VISIT_READ ? bit : 0;
	status->failed |= visit->result == VISIT_FAILED ? bit : 0;
	status->absent |= visit->result == VISIT_NOT_CHECKED ? bit : 0;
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

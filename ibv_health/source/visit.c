// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The ways in which sources read a device's files. */
#include <errno.h>

#include "source/values.h"
#include "source/visit.h"

const char *visit_path(const struct visit *visit, const char *name,
		       char path[VISIT_PATH_SIZE])
{
	if (!visit->port || *name == '/')
		return name;
	snprintf(path, VISIT_PATH_SIZE, "ports/%u/%s", visit->port->num, name);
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
	return hostfs_list(&visit->dir, path, names);
}

static int read_file(struct visit *visit, const char *name, bool back_off,
		     char *value)
{
	char buf[VISIT_PATH_SIZE];
	const char *path = visit_path(visit, name, buf);

	if (visit->reread &&
	    source_infos[visit->source].period == PERIOD_EVERY_ROUND)
		return reread_value(visit->reread, &visit->dir, path, back_off,
				    value);
	return hostfs_read(&visit->dir, path, value);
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

bool visit_note_result(const struct visit *visit)
{
	struct source_status *status = visit->port   ? &visit->port->sources :
				       visit->device ? &visit->device->sources :
						       &visit->host->sources;
	source_set bit = SOURCE_BIT(visit->source), before = status->failed;

	if (visit->process)
		return false;
	status->read &= ~bit;
	status->failed &= ~bit;
	status->read |= visit->result == VISIT_READ ? bit : 0;
	status->failed |= visit->result == VISIT_FAILED ? bit : 0;
	return status->failed & ~before;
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

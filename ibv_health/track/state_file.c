// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* check's memory between runs. */
#include <errno.h>
#include <fcntl.h>
#include <json.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/clock.h"
#include "base/file.h"
#include "track/state_file.h"

#define MAGIC "ibv_health_state"
/* Whoever can open the file can also hold its lock. */
#define STATE_MODE 0600
#define LOCK_POLL_MS 5

static struct json_object *member(struct json_object *object, const char *key,
				  enum json_type type)
{
	struct json_object *value = NULL;

	json_object_object_get_ex(object, key, &value);
	return json_object_is_type(value, type) ? value : NULL;
}

static struct number whole(struct json_object *value)
{
	if (!json_object_is_type(value, json_type_int) ||
	    json_object_get_int64(value) < 0)
		return NUMBER_UNKNOWN;
	return number_of(json_object_get_uint64(value));
}

static bool parse_drops(struct json_object *drops, struct remembered *port)
{
	for (size_t i = 0; i < json_object_array_length(drops); i++) {
		struct json_object *drop = json_object_array_get_idx(drops, i);
		struct number time =
			whole(member(drop, "time_ms", json_type_int));
		struct number count =
			whole(member(drop, "count", json_type_int));

		if (!time.known || !count.known || time.value > port->time_ms)
			return false;
		*vec_push(&port->drops) =
			(struct drop){ time.value, count.value };
	}
	return true;
}

static bool parse_port(struct json_object *object, struct remembered *port)
{
	struct json_object *device = member(object, "device", json_type_string);
	struct json_object *counters =
		member(object, "counters", json_type_object);
	struct json_object *drops = member(object, "drops", json_type_array);
	struct number time = whole(member(object, "time_ms", json_type_int));

	if (!device || !counters || !drops || !time.known)
		return false;
	port->device = xstrdup(json_object_get_string(device));
	port->port = whole(member(object, "port", json_type_int));
	port->time_ms = time.value;
	port->up = json_object_get_boolean(
		member(object, "up", json_type_boolean));
	json_object_object_foreach(counters, name, value) {
		if (!whole(value).known)
			return false;
		counters_add(&port->counters, name, SOURCE_COUNTERS)->reading =
			whole(value);
	}
	return parse_drops(drops, port);
}

static enum state_content parse_document(struct json_object *document,
					 struct memory *memory)
{
	struct number version = whole(member(document, MAGIC, json_type_int));
	struct json_object *ports = member(document, "ports", json_type_array);

	if (version.value > STATE_FORMAT)
		return STATE_NEWER;
	if (!version.value || !ports)
		return STATE_DAMAGED;
	memory->boot_id = xstrdup(json_object_get_string(
		member(document, "boot_id", json_type_string)));
	for (size_t i = 0; i < json_object_array_length(ports); i++)
		if (!parse_port(json_object_array_get_idx(ports, i),
				vec_push(&memory->ports)))
			return STATE_DAMAGED;
	memory_sort(memory);
	return STATE_GOOD;
}

enum state_content state_parse(const char *data, size_t len,
			       struct memory *memory)
{
	struct json_object *document =
		strlen(data) == len ? json_tokener_parse(data) : NULL;
	enum state_content content = parse_document(document, memory);

	json_object_put(document);
	if (content != STATE_GOOD)
		memory_free(memory);
	return content;
}

static struct json_object *format_port(const struct remembered *port)
{
	struct json_object *object = json_object_new_object();
	struct json_object *counters = json_object_new_object();
	struct json_object *drops = json_object_new_array();

	vec_for_each(counter, &port->counters)
		json_object_object_add(
			counters, counter->name,
			json_object_new_uint64(counter->reading.value));
	vec_for_each(drop, &port->drops) {
		struct json_object *one = json_object_new_object();

		json_object_object_add(one, "time_ms",
				       json_object_new_uint64(drop->time_ms));
		json_object_object_add(one, "count",
				       json_object_new_uint64(drop->count));
		json_object_array_add(drops, one);
	}
	json_object_object_add(object, "device",
			       json_object_new_string(port->device));
	json_object_object_add(
		object, "port",
		port->port.known ? json_object_new_uint64(port->port.value) :
				   NULL);
	json_object_object_add(object, "time_ms",
			       json_object_new_uint64(port->time_ms));
	json_object_object_add(object, "up", json_object_new_boolean(port->up));
	json_object_object_add(object, "counters", counters);
	json_object_object_add(object, "drops", drops);
	return object;
}

char *state_format(const struct memory *memory)
{
	struct json_object *document = json_object_new_object();
	struct json_object *ports = json_object_new_array();
	char *text;

	vec_for_each(port, &memory->ports)
		json_object_array_add(ports, format_port(port));
	json_object_object_add(document, MAGIC,
			       json_object_new_int(STATE_FORMAT));
	json_object_object_add(document, "boot_id",
			       memory->boot_id ?
				       json_object_new_string(memory->boot_id) :
				       NULL);
	json_object_object_add(document, "ports", ports);
	text = xasprintf("%s\n", json_object_to_json_string_ext(
					 document, JSON_C_TO_STRING_PLAIN));
	json_object_put(document);
	return text;
}

/* The lock is on the file itself, so after a replacement it is taken anew. */
static int lock(struct state_file *file, uint64_t timeout_ms)
{
	uint64_t deadline = deadline_after(timeout_ms);

	for (;;) {
		struct stat held, named;
		int err = 0;

		if (!lstat(file->path, &named) && !S_ISREG(named.st_mode))
			return EINVAL;
		file->fd = open(file->path,
				O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK |
					O_CLOEXEC,
				STATE_MODE);
		if (file->fd < 0)
			return errno;
		if (flock(file->fd, LOCK_EX | LOCK_NB) ||
		    fstat(file->fd, &held) || lstat(file->path, &named))
			err = errno;
		else if (held.st_ino == named.st_ino)
			return 0;
		close(file->fd);
		if (err && err != EWOULDBLOCK && err != ENOENT)
			return err;
		if (!deadline_left(deadline))
			return EWOULDBLOCK;
		sleep_ms(LOCK_POLL_MS);
	}
}

/* It may be some other file, named by mistake, so its content is kept. */
static int set_aside(const struct state_file *file)
{
	char *aside = xasprintf("%s.damaged", file->path);
	int err;

	unlink(aside);
	err = link(file->path, aside) ? errno : 0;
	if (!err)
		diag("%s is not a state file, or is damaged: starting afresh, and keeping it as %s",
		     file->path, aside);
	free(aside);
	return err;
}

/* Without a boot id, only a clock that went back tells of a restart. */
static void forget_if_from_the_future(struct memory *memory)
{
	uint64_t now = clock_ms(CLOCK_BOOTTIME);
	bool future = false;

	vec_for_each(port, &memory->ports)
		future |= port->time_ms > now;
	if (future)
		memory_free(memory);
}

static char *failure(const char *verb, const char *path, int err)
{
	const char *reason = strerror(err);

	if (err == EINVAL)
		reason = "it is not a regular file";
	else if (err == EWOULDBLOCK)
		reason = "another process keeps it locked";
	else if (err == EPROTO)
		reason = "a newer ibv_health wrote it";
	return xasprintf("cannot %s the state file %s: %s", verb, path, reason);
}

char *state_file_begin(struct state_file *file, const char *path,
		       uint64_t timeout_ms, struct memory *memory)
{
	enum state_content content = STATE_DAMAGED;
	char *data = NULL;
	size_t len = 0;
	int err;

	file->path = path;
	err = lock(file, timeout_ms);
	if (err)
		return failure("open", path, err);

	err = file_slurp_fd(file->fd, STATE_MAX_SIZE, timeout_ms, &data, &len);
	if (!err)
		content = len ? state_parse(data, len, memory) : STATE_GOOD;
	free(data);
	if (content == STATE_NEWER)
		err = EPROTO;
	else if (content == STATE_DAMAGED && (!err || err == EFBIG))
		err = set_aside(file);
	if (err) {
		close(file->fd);
		return failure("read", path, err);
	}
	forget_if_from_the_future(memory);
	return NULL;
}

char *state_file_commit(struct state_file *file, const struct memory *memory)
{
	char *text = state_format(memory);
	int err = file_replace(file->path, STATE_MODE, text, strlen(text));

	free(text);
	close(file->fd);
	return err ? failure("write", file->path, err) : NULL;
}

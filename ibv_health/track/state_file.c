// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Saves a tracker between runs of check. */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/diag.h"
#include "base/file.h"
#include "base/text.h"
#include "model/json.h"
#include "track/state_file.h"

#define MAGIC "ibv_health_state"
/* Whoever can open the file can also hold its lock. */
#define STATE_MODE 0600
#define LOCK_POLL_MS 5
#define KEEP_ABSENT_MS (24 * 3600 * 1000)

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

/* 0 if it is missing, as the members that are newer than the format may be. */
static uint64_t optional(struct json_object *object, const char *key)
{
	return whole(member(object, key, json_type_int)).value;
}

static source_set parse_sources(struct json_object *object)
{
	char *names = xstrdup(json_object_get_string(
		member(object, "sources", json_type_string)));
	source_set set = 0;

	for (char *rest = names, *name; (name = strsep(&rest, " "));)
		for (enum source_id id = 0; id < SOURCES; id++)
			set |= strcmp(name, source_infos[id].name) ?
				       0 :
				       SOURCE_BIT(id);
	free(names);
	return set;
}

static bool parse_drops(struct json_object *drops, struct row *row)
{
	for (size_t i = 0; i < json_object_array_length(drops); i++) {
		struct json_object *drop = json_object_array_get_idx(drops, i);
		struct number time =
			whole(member(drop, "time_ms", json_type_int));
		struct number count =
			whole(member(drop, "count", json_type_int));

		if (!time.known || !count.known || time.value > row->end_ms)
			return false;
		*vec_push(&row->drops) =
			(struct drop){ time.value, count.value, "" };
		snprintf(
			row->drops.at[i].member, MEMBER_SIZE, "%s",
			json_object_get_string(member(drop, "member", json_type_string)) ?:
				"");
	}
	return true;
}

static bool parse_row(struct json_object *object, struct row *row)
{
	struct json_object *key = member(object, "device", json_type_string);
	struct json_object *name = member(object, "name", json_type_string);
	struct json_object *counters =
		member(object, "counters", json_type_object);
	struct json_object *times = member(object, "read_ms", json_type_object);
	struct json_object *burst = member(object, "burst", json_type_object);
	struct json_object *drops = member(object, "drops", json_type_array);
	struct number time = whole(member(object, "time_ms", json_type_int));

	if (!key || !counters || !drops || !time.known)
		return false;
	*row = (struct row){
		.key = text_for_json(json_object_get_string(key)),
		.device = xstrdup(json_object_get_string(name ?: key)),
		.port = whole(member(object, "port", json_type_int)),
		.read_ms = optional(object, "start_ms") ?: time.value,
		.end_ms = time.value,
		.gone_ms = optional(object, "gone_ms"),
		.permanent = json_object_get_boolean(
			member(object, "permanent", json_type_boolean)),
		.up = json_object_get_boolean(
			member(object, "up", json_type_boolean)),
		.burst = { optional(burst, "state"), optional(burst, "device"),
			   optional(burst, "netdev"),
			   optional(burst, "time_ms") },
		.ever_read = parse_sources(object),
	};
	row->ever_up = row->up || json_object_array_length(drops) ||
		       json_object_get_boolean(
			       member(object, "ever_up", json_type_boolean));
	json_object_object_foreach(counters, counter, value) {
		struct series *series = row_add_series(row, counter);

		series->reading = whole(value);
		series->read_ms = optional(times, counter) ?: row->read_ms;
		if (!series->reading.known || series->read_ms > row->end_ms)
			return false;
	}
	return parse_drops(drops, row);
}

static enum state_content parse_document(struct json_object *document,
					 struct tracker *tracker)
{
	struct json_object *ports = member(document, "ports", json_type_array);
	uint64_t version = optional(document, MAGIC);

	if (version > STATE_FORMAT)
		return STATE_NEWER;
	if (!version || !ports)
		return STATE_DAMAGED;
	for (size_t i = 0; i < json_object_array_length(ports); i++)
		if (!parse_row(json_object_array_get_idx(ports, i),
			       vec_push(&tracker->sample.absent)))
			return STATE_DAMAGED;
	tracker->boot_id = xstrdup(json_object_get_string(
		member(document, "boot_id", json_type_string)));
	tracker->sample.ever_read = parse_sources(document);
	tracker->sample.log_last = tracker->sample.log_saved =
		whole(member(document, "log_record", json_type_int));
	return STATE_GOOD;
}

enum state_content state_parse(const char *data, size_t len,
			       struct tracker *tracker)
{
	struct json_object *document =
		strlen(data) == len ? json_tokener_parse(data) : NULL;
	enum state_content content = parse_document(document, tracker);

	json_object_put(document);
	if (content != STATE_GOOD)
		rows_free(&tracker->sample.absent);
	return content;
}

static void put_sources(struct json_object *object, source_set set)
{
	struct strbuf names;
	FILE *out = strbuf_open(&names);

	for_each_source(id, set)
		fprintf(out, "%s%s", ftell(out) ? " " : "",
			source_infos[id].name);
	json_put_text(object, "sources", strbuf_close(&names));
	free(names.text);
}

static void put_counters(struct json_object *object, const struct row *row)
{
	struct json_object *counters = json_put_object(object, "counters");
	struct json_object *times = json_put_object(object, "read_ms");

	vec_for_each(series, &row->series) {
		if (!series->reading.known || series->info->unit == UNIT_GAUGE)
			continue;
		json_put_number(counters, series->name, series->reading);
		if (series->read_ms != row->read_ms)
			json_put_number(times, series->name,
					number_of(series->read_ms));
	}
}

static void put_drops(struct json_object *object, const struct row *row)
{
	struct json_object *drops = json_put_array(object, "drops"), *one;

	vec_for_each(drop, &row->drops) {
		one = json_append(drops, json_object_new_object());
		json_put_number(one, "time_ms", number_of(drop->time_ms));
		json_put_number(one, "count", number_of(drop->count));
		if (*drop->member)
			json_put_text(one, "member", drop->member);
	}
	if (!row->burst.last_ms)
		return;
	one = json_put_object(object, "burst");
	json_put_number(one, "time_ms", number_of(row->burst.last_ms));
	json_put_number(one, "state", number_of(row->burst.by_state));
	json_put_number(one, "device", number_of(row->burst.by_device));
	json_put_number(one, "netdev", number_of(row->burst.by_netdev));
}

static void put_row(struct json_object *ports, const struct row *row)
{
	struct json_object *object =
		json_append(ports, json_object_new_object());

	json_put_text(object, "device", row->key);
	json_put_text(object, "name", row->device);
	json_put_number(object, "port", row->port);
	json_put_number(object, "start_ms", number_of(row->read_ms));
	json_put_number(object, "time_ms", number_of(row->end_ms));
	if (row->gone_ms)
		json_put_number(object, "gone_ms", number_of(row->gone_ms));
	json_put_bool(object, "permanent", row->permanent);
	json_put_bool(object, "up", row->up);
	json_put_bool(object, "ever_up", row->ever_up);
	put_sources(object, row->ever_read);
	put_counters(object, row);
	put_drops(object, row);
}

char *state_format(const struct tracker *tracker)
{
	const struct sample *sample = &tracker->sample;
	uint64_t keep_ms = MAX(tracker_keeps_ms(tracker), KEEP_ABSENT_MS);
	struct json_object *document = json_object_new_object(), *ports;
	struct strbuf text;

	json_put_number(document, MAGIC, number_of(STATE_FORMAT));
	json_put_text(document, "boot_id", tracker->boot_id);
	put_sources(document, sample->ever_read);
	json_put_number(document, "log_record", sample->log_last);
	ports = json_put_array(document, "ports");
	vec_for_each(row, &sample->absent)
		if (MAX(row->end_ms, row->gone_ms) + keep_ms > sample->boot_ms)
			put_row(ports, row);
	vec_for_each(row, &sample->rows)
		put_row(ports, row);
	json_print_line(strbuf_open(&text), document);
	return strbuf_close(&text);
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
	char *aside = format_path("%s.damaged", file->path);
	int err;

	unlink(aside);
	err = link(file->path, aside) ? errno : 0;
	if (!err)
		diag("%s is not a state file, or is damaged: starting afresh, and keeping it as %s",
		     file->path, aside);
	return err;
}

/* Without a boot id, only a clock that went back tells of a restart. */
static void forget_if_from_the_future(struct rows *rows)
{
	uint64_t now = clock_ms(CLOCK_BOOTTIME);
	bool future = false;

	vec_for_each(row, rows)
		future |= row->end_ms > now;
	if (future)
		rows_free(rows);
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
		       uint64_t timeout_ms, struct tracker *tracker)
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
		content = len ? state_parse(data, len, tracker) : STATE_GOOD;
	free(data);
	if (content == STATE_NEWER)
		err = EPROTO;
	else if (content == STATE_DAMAGED && (!err || err == EFBIG))
		err = set_aside(file);
	if (err) {
		close(file->fd);
		return failure("read", path, err);
	}
	forget_if_from_the_future(&tracker->sample.absent);
	return NULL;
}

char *state_file_commit(struct state_file *file, const struct tracker *tracker)
{
	char *text = state_format(tracker);
	int err = file_replace(file->path, STATE_MODE, text, strlen(text));

	free(text);
	close(file->fd);
	return err ? failure("write", file->path, err) : NULL;
}

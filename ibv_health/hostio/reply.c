// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Records and replays the kernel's replies, as lines of "VALUE NAME". */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "base/trace.h"
#include "hostio/hostfs.h"
#include "hostio/recording.h"
#include "hostio/reply.h"

void reply_add(struct reply *reply, uint64_t value, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	*vec_push(reply) = (struct reply_value){ xvasprintf(fmt, ap), value };
	va_end(ap);
}

struct number reply_find(const struct reply *reply, const char *fmt, ...)
{
	char name[FORMAT_SIZE];
	va_list ap;

	va_start(ap, fmt);
	vsnprintf(name, sizeof(name), fmt, ap);
	va_end(ap);
	vec_for_each(one, reply)
		if (!strcmp(one->name, name))
			return number_of(one->value);
	return NUMBER_UNKNOWN;
}

void reply_free(struct reply *reply)
{
	vec_for_each(one, reply)
		free(one->name);
	vec_free(reply);
}

static int replay(const char *path, struct reply *reply)
{
	char *text = NULL, *line;
	size_t len;
	int fd, err = hostfs_open(NULL, path, &fd);

	if (err)
		return err;
	err = file_slurp_fd(fd, HOSTFS_TEXT_SIZE, FILE_NO_TIMEOUT, &text, &len);
	close(fd);
	for (char *rest = text; !err && (line = strsep(&rest, "\r\n"));) {
		const char *digits = strsep(&line, " ");
		uint64_t value;

		if (line && parse_u64(digits, &value))
			reply_add(reply, value, "%s", line);
		else if (*digits)
			err = EBADMSG;
	}
	free(text);
	return err;
}

static void record(const char *path, int err, const struct reply *reply)
{
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	vec_for_each(one, reply)
		fprintf(out, "%" PRIu64 " %s\n", one->value, one->name);
	strbuf_close(&buf);
	note_result(JOURNAL_FILE, NULL, path, err, buf.text, buf.len);
	free(buf.text);
}

int reply_trace(struct trace_entry *trace, int err, const struct reply *reply)
{
	struct strbuf buf;
	FILE *out;

	if (!trace_is_on())
		return err;
	out = strbuf_open(&buf);
	fprintf(out, "%zu found", reply->len);
	vec_for_each(one, reply)
		fprintf(out, ", %s=%" PRIu64, one->name, one->value);
	trace_end(trace, err, "%s", strbuf_close(&buf));
	free(buf.text);
	return err;
}

int reply_get(const char *device, const char *topic, reply_ask_fn *ask,
	      void *query, struct reply *reply)
{
	char *path = NULL;
	struct journal_record *pending;
	struct trace_entry trace;
	int err = ENOENT;

	if (journal_is_on() || hostfs_is_snapshot())
		path = xasprintf(SNAPSHOT_DIR "/replies/%s/%s", device, topic);
	pending = note_stuck(NULL, path);
	trace_begin(&trace, "ask", device, topic);
	if (hostfs_is_live())
		err = ask(query, reply);
	else if (hostfs_is_snapshot())
		err = replay(path, reply);
	reply_trace(&trace, err, reply);
	journal_cancel(pending);
	if (err)
		reply_free(reply);
	if (journal_is_on())
		record(path, err, reply);
	free(path);
	return err;
}

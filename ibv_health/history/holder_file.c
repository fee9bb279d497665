// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Writes who ran what, beside each segment and within a budget of its own. */
#include <sys/stat.h>

#include "base/file.h"
#include "history/holder_file.h"

enum {
	/* While nothing changes, a sample this often shows that the record goes on. */
	HEARTBEAT_MS = 60 * 1000,
	/* One segment's file has at most this part of the budget. */
	MIN_FILES = 2,
	/* On disk, which is what bounds their number. */
	LEAST_SIZE = 4096,
};

void holder_file_init(struct holder_file *file, const char *history_path,
		      uint64_t max_size)
{
	*file = (struct holder_file){ .path = xasprintf("%s/" HOLDERS_DIR,
							history_path) };
	file->appender.fd = -1;
	file->appender.shelf = (struct shelf){ .dir = -1,
					       .path = file->path,
					       .file_mode = 0640,
					       .max_size = max_size,
					       .least_size = LEAST_SIZE };
}

int holder_file_attach(struct holder_file *file, int history_dir)
{
	int *dir = &file->appender.shelf.dir, err;
	struct stat st;

	file_close(dir);
	err = file_open_subdir(history_dir, HOLDERS_DIR, 0750, dir);
	/* As after a copy that kept no modes. */
	if (!err && !fstat(*dir, &st) && st.st_mode & S_IRWXO)
		fchmod(*dir, st.st_mode & 07770);
	return err;
}

/* What held stays so, since nothing is known to have ended. */
static void freeze(struct holder_file *file, struct sample *line,
		   struct lasting_facts *facts)
{
	const char *whose = "all users, until the segment's end";

	file->is_frozen = line->facts_changed = true;
	vec_for_each(one, &file->appender.encoder.facts)
		lasting_facts_put(facts, one);
	lasting_facts_get(facts, FACT_LEFT_OUT, "", NUMBER_UNKNOWN, whose)
		->since_ms = line->time_ms;
	events_add(&line->events, EVENT_HOLDERS_LEFT_OUT, line->time_ms, NULL,
		   NUMBER_UNKNOWN, LEFT_OUT_FORMAT, whose);
	line->facts = *facts;
}

static int write_line(struct holder_file *file, const char *host,
		      const struct sample *line, bool even_if_empty)
{
	const struct segment_header header = { host, HEARTBEAT_MS,
					       PART_HOLDERS };
	struct appender *appender = &file->appender;
	int err;

	encode_sample(&appender->encoder, &header, line, !file->continuous);
	if (!appender->encoder.has_news && !even_if_empty)
		return 0;
	err = appender_write(appender);
	if (!err)
		file->unwritten_ms = 0;
	return err;
}

static int append(struct holder_file *file, const char *host,
		  const struct sample *sample)
{
	const struct appender *appender = &file->appender;
	struct sample line = { .time_ms = sample->time_ms,
			       .elapsed_ms = file->unwritten_ms };
	struct lasting_facts frozen = {};
	int err;

	if (appender->size <= appender->shelf.max_size / MIN_FILES) {
		line.facts = sample->facts;
		line.facts_changed = sample->facts_changed || !file->continuous;
		line.events =
			backlog_with(&file->backlog, PART_HOLDERS, sample);
	} else if (!file->is_frozen) {
		freeze(file, &line, &frozen);
	}
	err = write_line(file, host, &line, file->unwritten_ms >= HEARTBEAT_MS);
	events_free(&line.events);
	lasting_facts_free(&frozen);
	return err;
}

void holder_file_add(struct holder_file *file, int history_dir,
		     const struct segment *segment, const char *host,
		     const struct sample *sample)
{
	struct appender *appender = &file->appender;
	int err = 0;

	if (appender->fd < 0)
		err = holder_file_attach(file, history_dir) ?:
			      appender_begin(appender, segment);
	file->unwritten_ms += sample->elapsed_ms;
	err = err ?: append(file, host, sample);
	file->error = err;
	if (err) {
		file->has_failed = appender->size;
		appender_end(appender);
		holder_file_skip(file, sample);
		return;
	}
	backlog_clear(&file->backlog);
	file->continuous = true;
	file->last_ms = sample->time_ms;
}

/* So that the file reaches as far as the segment does. */
static void catch_up(struct holder_file *file)
{
	const struct sample line = { .time_ms = file->last_ms,
				     .elapsed_ms = file->unwritten_ms };

	if (file->unwritten_ms && appender_is_whole(&file->appender))
		write_line(file, NULL, &line, true);
	file->unwritten_ms = 0;
}

void holder_file_skip(struct holder_file *file, const struct sample *sample)
{
	catch_up(file);
	backlog_keep(&file->backlog, PART_HOLDERS, sample);
	file->continuous = false;
}

void holder_file_end(struct holder_file *file)
{
	catch_up(file);
	appender_end(&file->appender);
	file->is_frozen = file->has_failed = false;
}

void holder_file_free(struct holder_file *file)
{
	backlog_clear(&file->backlog);
	file_close(&file->appender.shelf.dir);
	free(file->path);
}

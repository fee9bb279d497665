// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Appends samples to a history directory, and keeps each of its parts within its size. */
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/diag.h"
#include "base/file.h"
#include "base/text.h"
#include "history/writer.h"

#define LOCK_NAME "ibv_health.lock"

enum {
	/* Removing a segment then costs only a small part of the history. */
	MIN_SEGMENTS = 8,
	/* These two budgets are parts of --max-size. */
	HOLDERS_PART = 8,
	MIN_HOLDERS_SIZE = 8 << 20, /* more than one user can fill in an hour */
	RESERVE_PART = 64,
	MAX_RESERVE = 1 << 20,
	SUBDIRS_SIZE = 2 * 4096, /* holders/ and links/, without their files */
	SAVE_DAYS_MS = 10 * MINUTE_MS,
	/* After a drop or a fault. */
	SAVE_DAYS_SOON_MS = 10 * 1000,
};

static bool is_linked(int fd)
{
	struct stat st;

	return fd >= 0 && !fstat(fd, &st) && st.st_nlink;
}

static int open_dir(const char *path, int *dir)
{
	char *partial = xstrdup(path);
	int err = 0;

	for (char *end = partial; *end;) {
		char kept;

		end = strchrnul(end + 1, '/');
		kept = *end;
		*end = '\0';
		if (mkdir(partial, 0755) && errno != EEXIST && !err)
			err = errno;
		*end = kept;
	}
	free(partial);
	*dir = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (*dir >= 0)
		return 0;
	return errno == ENOENT && err ? err : errno;
}

static void take_reserve(struct writer *writer)
{
	struct shelf *shelf = &writer->ports.shelf;

	reserve_take(&writer->reserve, shelf->dir,
		     MIN(writer->max_size / RESERVE_PART, MAX_RESERVE));
	shelf->max_size = minus_capped(
		writer->max_size, writer->reserve.full_size + SUBDIRS_SIZE);
}

/* The lock is on a private file, since any user could lock the directory. */
static int attach(struct writer *writer)
{
	struct shelf *shelf = &writer->ports.shelf;
	int err;

	if (is_linked(writer->lock))
		return 0;
	file_close(&writer->lock);
	file_close(&shelf->dir);
	err = open_dir(writer->path, &shelf->dir);
	if (err)
		return err;
	writer->lock = openat(shelf->dir, LOCK_NAME,
			      O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (writer->lock < 0 || flock(writer->lock, LOCK_EX | LOCK_NB)) {
		err = errno;
		file_close(&writer->lock);
		return err;
	}
	holder_file_attach(&writer->holders, shelf->dir);
	writer->number =
		MAX(shelf_last_number(shelf),
		    shelf_last_number(&writer->holders.appender.shelf));
	writer->must_restrict = true;
	take_reserve(writer);
	return 0;
}

static const char *explain(int err)
{
	return err == EWOULDBLOCK ? "another recorder is already using it" :
				    strerror(err);
}

static void make_room(struct writer *writer, bool only_if_over)
{
	struct appender *both[] = { &writer->ports, &writer->holders.appender };

	for (size_t i = 0; i < ARRAY_SIZE(both); i++)
		if (!only_if_over ||
		    shelf_is_over(&both[i]->shelf, both[i]->size))
			shelf_make_room(&both[i]->shelf, both[i]->size);
}

static void finish_chores(struct writer *writer, bool wait)
{
	struct chores *chores = &writer->chores;

	if (!chores_finish(chores, wait))
		return;
	/* What could not be saved is older, and so goes first. */
	vec_for_each(row, &writer->days)
		link_days_add(&chores->days, row);
	link_days_free(&writer->days);
	writer->days = chores->days;
	chores->days = (struct link_days){};
	if (chores->seal_before && writer->ports.fd >= 0)
		make_room(writer, false);
}

/* On a full disk a seal would fail, at length. */
static void start_chores(struct writer *writer, bool is_last)
{
	struct chores *chores = &writer->chores;
	bool seals = is_last || (writer->must_seal && !writer->error);
	bool saves =
		is_last || writer->unsaved_ms >= (writer->days_are_urgent ?
							  SAVE_DAYS_SOON_MS :
							  SAVE_DAYS_MS);

	if (chores->is_running || !(seals || saves || writer->must_restrict) ||
	    !is_linked(writer->lock))
		return;
	chores->restricts_old = writer->must_restrict;
	chores->seal_before = seals ? writer->number + is_last : 0;
	chores->quiet = writer->error;
	writer->must_restrict = false;
	writer->must_seal &= !seals;
	if (saves) {
		chores->days = writer->days;
		writer->days = (struct link_days){};
		writer->unsaved_ms = 0;
		writer->days_are_urgent = false;
	}
	chores_start(chores, &writer->ports.shelf,
		     &writer->holders.appender.shelf);
}

static void end_segment(struct writer *writer)
{
	holder_file_end(&writer->holders);
	appender_end(&writer->ports);
}

static int begin_segment(struct writer *writer, uint64_t time_ms, bool is_grave)
{
	struct segment next = { .start_ms = time_ms / 1000 * 1000 };
	int err = attach(writer);

	if (err)
		return err;
	next.number = writer->number + 1;
	err = appender_begin(&writer->ports, &next);
	if (is_grave && file_disk_is_full(err) &&
	    reserve_spend(&writer->reserve, 0))
		err = appender_begin(&writer->ports, &next);
	return err;
}

static bool fits_segment(const struct writer *writer, uint64_t time_ms)
{
	const struct appender *ports = &writer->ports,
			      *holders = &writer->holders.appender;

	return appender_is_whole(ports) && !writer->holders.has_failed &&
	       (holders->fd < 0 || appender_is_whole(holders)) &&
	       ports->size <= writer->max_size / MIN_SEGMENTS &&
	       time_ms >= writer->last_ms &&
	       time_ms / HOUR_MS == ports->segment.start_ms / HOUR_MS;
}

static int write_ports(struct writer *writer, const struct sample *sample,
		       bool is_grave)
{
	struct appender *ports = &writer->ports;
	struct sample whole = *sample;
	int err;

	whole.events = backlog_with(&writer->backlog, PART_PORTS, sample);
	whole.facts_changed |= !writer->continuous;
	encode_sample(&ports->encoder, &writer->header, &whole,
		      !writer->continuous);
	err = appender_write(ports);
	if (is_grave && file_disk_is_full(err) &&
	    reserve_spend(&writer->reserve, ports->encoder.text.len))
		err = appender_write(ports);
	ports->sync_is_urgent |= whole.events.len;
	events_free(&whole.events);
	return err;
}

static int append(struct writer *writer, const struct sample *sample,
		  bool is_grave)
{
	struct appender *ports = &writer->ports;
	bool is_new = !fits_segment(writer, sample->time_ms);
	int err = 0;

	if (is_new) {
		end_segment(writer);
		err = begin_segment(writer, sample->time_ms, is_grave);
	}
	/* It goes first, so that a reader never has a sample without its holders. */
	if (err || writer->error)
		holder_file_skip(&writer->holders, sample);
	else
		holder_file_add(&writer->holders, ports->shelf.dir,
				&ports->segment, writer->header.host, sample);
	if (ports->size || writer->holders.appender.size)
		writer->number = ports->segment.number;
	err = err ?: write_ports(writer, sample, is_grave);
	if (err) {
		end_segment(writer);
		return err;
	}
	writer->number = ports->segment.number;
	writer->must_seal |= is_new;
	writer->last_ms = sample->time_ms;
	return 0;
}

/* While the reserve is in use the disk counts as full, and only a grave sample is written. */
static int store(struct writer *writer, const struct sample *sample,
		 bool is_grave)
{
	bool is_full = !reserve_refill(&writer->reserve);
	int err = writer->error ?: ENOSPC;

	if (is_grave || !is_full)
		err = append(writer, sample, is_grave);
	else
		holder_file_skip(&writer->holders, sample);
	writer->continuous = !err;
	if (err)
		backlog_keep(&writer->backlog, PART_PORTS, sample);
	else
		backlog_clear(&writer->backlog);
	if (!err && writer->reserve.size < writer->reserve.full_size)
		return writer->error ?: ENOSPC;
	return err;
}

bool writer_open(struct writer *writer)
{
	int err;

	writer->lock = writer->ports.fd = writer->reserve.fd = -1;
	writer->ports.shelf = (struct shelf){ .dir = -1,
					      .path = writer->path,
					      .file_mode = 0644 };
	holder_file_init(&writer->holders, writer->path,
			 writer->max_holders_size ?:
				 MAX(writer->max_size / HOLDERS_PART,
				     MIN_HOLDERS_SIZE));
	err = attach(writer);
	/* A disk that is full at boot is waited out like any other. */
	if (!err || file_disk_is_full(err))
		return true;
	diag("cannot record in %s: %s", writer->path, explain(err));
	file_close(&writer->ports.shelf.dir);
	holder_file_free(&writer->holders);
	return false;
}

void writer_begin(struct writer *writer)
{
	start_chores(writer, false);
}

static void tell_of_holders(struct writer *writer)
{
	int err = writer->holders.error;

	if (err && err != writer->holders_error && !file_disk_is_full(err))
		diag("cannot record who ran what in %s: %s",
		     writer->holders.path, strerror(err));
	writer->holders_error = err;
}

void writer_add(struct writer *writer, const struct sample *sample)
{
	bool is_grave = sample_is_grave(sample);
	uint64_t number = writer->number;
	int err = store(writer, sample, is_grave);

	if (err && err != writer->error)
		diag("cannot record in %s: %s; samples are lost until that is mended",
		     writer->path, explain(err));
	if (!err && writer->error)
		diag("recording in %s has resumed; %" PRIu64 " sample%s lost",
		     writer->path, writer->lost, plural(writer->lost));
	if (!err && !writer->error)
		tell_of_holders(writer);
	if (!err && writer->number != number)
		take_reserve(writer);
	writer->lost = err ? writer->lost + !writer->continuous : 0;
	writer->error = err;
	appender_sync(&writer->ports, writer->header.interval_ms);
	appender_sync(&writer->holders.appender, writer->header.interval_ms);

	link_days_add_sample(&writer->days, sample);
	writer->unsaved_ms += sample->elapsed_ms;
	writer->days_are_urgent |=
		is_grave || events_find(&sample->events, EVENT_REPAIRED);
	finish_chores(writer, false);
	start_chores(writer, false);
	if (!err && !writer->chores.is_running)
		make_room(writer, true);
}

bool writer_close(struct writer *writer)
{
	uint64_t size = writer->ports.size;

	appender_await_sync(&writer->ports);
	appender_await_sync(&writer->holders.appender);
	finish_chores(writer, true);
	end_segment(writer);
	start_chores(writer, true);
	finish_chores(writer, true);
	if (size && is_linked(writer->lock)) {
		shelf_make_room(&writer->ports.shelf, size);
		shelf_make_room(&writer->holders.appender.shelf, 0);
	}
	reserve_end(&writer->reserve, writer->ports.shelf.dir,
		    writer->error || !is_linked(writer->lock));
	file_close(&writer->lock);
	file_close(&writer->ports.shelf.dir);
	holder_file_free(&writer->holders);
	backlog_clear(&writer->backlog);
	link_days_free(&writer->days);
	return !writer->error;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Appends samples to a history directory, and keeps that within its size. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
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
	MAX_UNWRITTEN_EVENTS = 1000,
	/* With a margin for the scheduler, this keeps syncs within 5 s. */
	SYNC_MS = 3500,
};

static void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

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

/* The lock is on a private file, since any user could lock the directory. */
static int attach(struct writer *writer)
{
	int err;

	if (is_linked(writer->lock))
		return 0;
	close_fd(&writer->lock);
	close_fd(&writer->dir);
	writer->segment.number = 0;
	err = open_dir(writer->path, &writer->dir);
	if (err)
		return err;
	writer->lock = openat(writer->dir, LOCK_NAME,
			      O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (writer->lock >= 0 && !flock(writer->lock, LOCK_EX | LOCK_NB))
		return 0;
	err = errno;
	close_fd(&writer->lock);
	return err;
}

static const char *explain(int err)
{
	return err == EWOULDBLOCK ? "another recorder is already using it" :
				    strerror(err);
}

/* Seals what an earlier segment, run or full disk has left plain. */
static void seal_all(struct writer *writer)
{
	struct segments segments = {};

	segments_list(writer->dir, &segments);
	vec_for_each(segment, &segments)
		if (segment->form == SEGMENT_SEALING)
			unlinkat(writer->dir,
				 segment_name(segment, segment->form), 0);
	vec_for_each(segment, &segments) {
		const char *name = segment_name(segment, segment->form);
		int err = 0;

		if (segment->number > writer->segment.number)
			writer->segment.number = segment->number;
		if (segment->form != SEGMENT_PLAIN)
			continue;
		if (segment > segments.at && segment_same(segment - 1, segment))
			unlinkat(writer->dir, name, 0);
		else
			err = segment_seal(writer->dir, segment);
		if (err && !writer->error)
			diag("cannot compress %s/%s, which stays as it is: %s",
			     writer->path, name, strerror(err));
	}
	vec_free(&segments);
}

static uint64_t size_of(int dir, const struct segment *segment)
{
	struct stat st;

	if (fstatat(dir, segment_name(segment, segment->form), &st,
		    AT_SYMLINK_NOFOLLOW))
		return 0;
	return st.st_size;
}

/* While it is sealed, the open segment needs up to half as much again. */
static bool is_over(const struct writer *writer, uint64_t open_size)
{
	return writer->others_size + open_size + open_size / 2 >
	       writer->max_size;
}

/* Removes the oldest segments, but never the newest. */
static void make_room(struct writer *writer, uint64_t open_size)
{
	struct segments segments = {};

	segments_list(writer->dir, &segments);
	if (segments.len)
		segments.len--;
	writer->others_size = 0;
	vec_for_each(segment, &segments)
		writer->others_size += size_of(writer->dir, segment);
	vec_for_each(segment, &segments) {
		uint64_t size;

		if (!is_over(writer, open_size))
			break;
		size = size_of(writer->dir, segment);
		if (!unlinkat(writer->dir, segment_name(segment, segment->form),
			      0))
			writer->others_size -= size;
	}
	vec_free(&segments);
}

static void end_segment(struct writer *writer)
{
	close_fd(&writer->fd);
	encoder_free(&writer->encoder);
	writer->size = 0;
}

static int begin_segment(struct writer *writer, uint64_t time_ms)
{
	struct segment next = { .start_ms = time_ms / 1000 * 1000 };
	int err = attach(writer);

	if (err)
		return err;
	/* On a full disk that would fail again, at length, for each sample. */
	if (!writer->error || !writer->segment.number)
		seal_all(writer);
	next.number = writer->segment.number + 1;
	writer->fd = openat(writer->dir, segment_name(&next, SEGMENT_PLAIN),
			    O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC,
			    0644);
	if (writer->fd < 0)
		return errno;
	writer->segment = next;
	make_room(writer, 0);
	return 0;
}

static bool fits_segment(const struct writer *writer, uint64_t time_ms)
{
	struct stat st;

	/* The text builds on what came before, so nobody may have cut it. */
	return writer->fd >= 0 && !fstat(writer->fd, &st) && st.st_nlink &&
	       (uint64_t)st.st_size == writer->size &&
	       writer->size <= writer->max_size / MIN_SEGMENTS &&
	       time_ms >= writer->last_ms &&
	       time_ms / HOUR_MS == writer->segment.start_ms / HOUR_MS;
}

/* Takes back a partial write. The next sample begins another segment. */
static void abandon_segment(struct writer *writer)
{
	if (!writer->size) {
		unlinkat(writer->dir,
			 segment_name(&writer->segment, SEGMENT_PLAIN), 0);
		writer->segment.number--;
	} else if (ftruncate(writer->fd, (off_t)writer->size)) {
		diag("the last segment in %s ends in a torn sample: %s",
		     writer->path, strerror(errno));
	}
	end_segment(writer);
}

static int append(struct writer *writer, const struct sample *sample)
{
	struct encoder *encoder = &writer->encoder;
	int err;

	if (!fits_segment(writer, sample->time_ms)) {
		end_segment(writer);
		err = begin_segment(writer, sample->time_ms);
		if (err)
			return err;
	}
	encode_sample(encoder, &writer->header, sample, !writer->continuous);
	if (writer->others_size &&
	    is_over(writer, writer->size + encoder->text.len))
		make_room(writer, writer->size + encoder->text.len);
	err = file_write_all(writer->fd, encoder->text.data, encoder->text.len);
	if (err) {
		abandon_segment(writer);
		return err;
	}
	writer->size += encoder->text.len;
	writer->last_ms = sample->time_ms;
	return 0;
}

/* False while the last sync is still in progress. */
static bool finish_sync(struct writer *writer)
{
	int err = writer->syncing ? aio_error(&writer->sync) : 0;

	if (err == EINPROGRESS)
		return false;
	if (writer->syncing)
		aio_return(&writer->sync);
	writer->syncing = false;
	/* A segment that has ended meanwhile is synced as it is sealed. */
	if (err == EBADF)
		err = 0;
	if (err && err != writer->sync_error)
		diag("cannot sync the history in %s: %s", writer->path,
		     strerror(err));
	writer->sync_error = err;
	return true;
}

/* A node that panics is the one whose last seconds matter. No sample waits for this. */
static void sync_if_due(struct writer *writer, bool has_events)
{
	writer->sync_by = writer->sync_by ?: deadline_after(SYNC_MS);
	writer->sync_is_urgent |= has_events;
	if (!finish_sync(writer) ||
	    (!writer->sync_is_urgent &&
	     deadline_after(writer->header.interval_ms) <= writer->sync_by))
		return;
	writer->sync =
		(struct aiocb){ .aio_fildes = writer->fd,
				.aio_sigevent.sigev_notify = SIGEV_NONE };
	writer->syncing = !aio_fsync(O_DSYNC, &writer->sync);
	writer->sync_is_urgent = false;
	writer->sync_by = 0;
}

bool writer_open(struct writer *writer)
{
	int err;

	writer->dir = writer->lock = writer->fd = -1;
	err = attach(writer);
	/* A disk that is full at boot is waited out like any other. */
	if (!err || err == ENOSPC || err == EDQUOT)
		return true;
	diag("cannot record in %s: %s", writer->path, explain(err));
	close_fd(&writer->dir);
	return false;
}

void writer_add(struct writer *writer, const struct sample *sample)
{
	struct sample whole = *sample;
	int err;

	/* Events wait in memory while the disk is full. */
	if (writer->unwritten.len < MAX_UNWRITTEN_EVENTS)
		events_copy(&writer->unwritten, &sample->events);
	whole.events = writer->unwritten;
	err = append(writer, &whole);

	if (err && err != writer->error)
		diag("cannot record in %s: %s; samples are lost until that is mended",
		     writer->path, explain(err));
	if (!err && writer->error)
		diag("recording in %s has resumed; %" PRIu64 " sample%s lost",
		     writer->path, writer->lost, plural(writer->lost));
	if (!err) {
		sync_if_due(writer, writer->unwritten.len);
		events_free(&writer->unwritten);
	}
	writer->lost = err ? writer->lost + 1 : 0;
	writer->continuous = !err;
	writer->error = err;
}

bool writer_close(struct writer *writer)
{
	const struct aiocb *sync = &writer->sync;

	while (!finish_sync(writer))
		aio_suspend(&sync, 1, NULL);
	end_segment(writer);
	if (is_linked(writer->lock))
		seal_all(writer);
	close_fd(&writer->lock);
	close_fd(&writer->dir);
	events_free(&writer->unwritten);
	return !writer->error;
}

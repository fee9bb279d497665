// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The open file of a segment. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/file.h"
#include "history/appender.h"

/* With a margin for the scheduler, this keeps syncs within 5 s. */
#define SYNC_MS 3500

int appender_begin(struct appender *appender, const struct segment *segment)
{
	appender->segment = *segment;
	appender->fd =
		openat(appender->shelf.dir,
		       segment_name(segment, SEGMENT_PLAIN),
		       O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC,
		       appender->shelf.file_mode);
	return appender->fd < 0 ? errno : 0;
}

bool appender_is_whole(const struct appender *appender)
{
	struct stat st;

	return appender->fd >= 0 && !fstat(appender->fd, &st) && st.st_nlink &&
	       (uint64_t)st.st_size == appender->size;
}

int appender_write(struct appender *appender)
{
	const struct encoder *encoder = &appender->encoder;
	int err = file_write_all(appender->fd, encoder->text.data,
				 encoder->text.len);

	if (!err) {
		appender->size += encoder->text.len;
		appender->sync_by =
			appender->sync_by ?: deadline_after(SYNC_MS);
	} else if (ftruncate(appender->fd, (off_t)appender->size)) {
		diag("the last segment in %s ends in a torn sample: %s",
		     appender->shelf.path, strerror(errno));
		return EIO;
	}
	return err;
}

/* False while the last sync is still in progress. */
static bool finish_sync(struct appender *appender)
{
	int err = appender->syncing ? aio_error(&appender->sync) : 0;

	if (err == EINPROGRESS)
		return false;
	if (!appender->syncing)
		return true;
	aio_return(&appender->sync);
	appender->syncing = false;
	/* A segment that has ended meanwhile is synced as it is sealed. */
	if (err == EBADF || err == EINVAL)
		err = 0;
	if (err && err != appender->sync_error)
		diag("cannot sync the history in %s: %s", appender->shelf.path,
		     strerror(err));
	appender->sync_error = err;
	return true;
}

/* A node that panics is the one whose last seconds matter. No sample waits for this. */
void appender_sync(struct appender *appender, uint64_t interval_ms)
{
	if (!finish_sync(appender) || appender->fd < 0 || !appender->sync_by ||
	    (!appender->sync_is_urgent &&
	     deadline_after(interval_ms) <= appender->sync_by))
		return;
	appender->sync =
		(struct aiocb){ .aio_fildes = appender->fd,
				.aio_sigevent.sigev_notify = SIGEV_NONE };
	appender->syncing = !aio_fsync(O_DSYNC, &appender->sync);
	appender->sync_is_urgent = false;
	appender->sync_by = 0;
}

void appender_end(struct appender *appender)
{
	if (appender->fd >= 0 && !appender->size)
		unlinkat(appender->shelf.dir,
			 segment_name(&appender->segment, SEGMENT_PLAIN), 0);
	file_close(&appender->fd);
	encoder_free(&appender->encoder);
	appender->size = 0;
}

void appender_await_sync(struct appender *appender)
{
	const struct aiocb *sync = &appender->sync;

	while (!finish_sync(appender))
		aio_suspend(&sync, 1, NULL);
}

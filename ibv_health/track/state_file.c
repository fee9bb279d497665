// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Saves a tracker between runs. */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/diag.h"
#include "base/file.h"
#include "track/state_file.h"

/* Whoever can open the file can also hold its lock. */
#define STATE_MODE 0600
#define LOCK_POLL_MS 5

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
static void forget_if_from_the_future(struct tracker *tracker)
{
	uint64_t now = clock_ms(CLOCK_BOOTTIME);
	bool future = false;

	vec_for_each(ps, &tracker->sample.absent)
		future |= ps->end_ms > now;
	if (future)
		tracker_forget_boot(tracker);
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

	*file = (struct state_file){ .path = path, .fd = -1 };
	tracker->sample.has_past = true;
	err = lock(file, timeout_ms);
	/* It is replaced in one step, so the faults in it can still be read. */
	if (err == EWOULDBLOCK &&
	    !file_slurp(path, STATE_MAX_SIZE, timeout_ms, &data, &len)) {
		state_parse(data, len, tracker);
		free(data);
	}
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
	forget_if_from_the_future(tracker);
	return NULL;
}

char *state_file_load(const char *path, uint64_t timeout_ms,
		      struct tracker *tracker)
{
	struct state_file file;
	char *error = state_file_begin(&file, path, timeout_ms, tracker);

	if (!error)
		close(file.fd);
	return error;
}

static bool is_the_nodes(const char *path)
{
	return !fnmatch("*" NODE_STATE_DIR "/" NODE_STATE_NAME STATE_SUFFIX,
			path, 0);
}

char *state_file_save(const char *path, const struct tracker *tracker)
{
	char *text = state_format(tracker);
	const char *copy = format_path("%s" PUBLIC_SUFFIX, path);
	int err = 0;

	/* The copy comes first: replacing the file itself ends its lock. */
	if (is_the_nodes(path))
		err = file_replace(copy, 0644, text, strlen(text));
	err = file_replace(path, STATE_MODE, text, strlen(text)) ?: err;
	free(text);
	return err ? failure("write", path, err) : NULL;
}

char *state_file_commit(struct state_file *file, const struct tracker *tracker)
{
	char *error = state_file_save(file->path, tracker);

	close(file->fd);
	return error;
}

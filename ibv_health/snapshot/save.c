// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Writes a snapshot's directory. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/parse.h"
#include "hostio/hostfs.h"
#include "snapshot/save.h"

#define UNFINISHED SNAPSHOT_DIR "/format.new"
#define FINISHED SNAPSHOT_DIR "/format"

static bool refuse(const char *dir, int err)
{
	diag("cannot save a snapshot in %s: %s", dir, strerror(err));
	return false;
}

/* Returns 0 with the directory open, or an errno. */
static int open_empty(const char *dir, DIR **stream)
{
	struct dirent *entry;
	int err;

	*stream = opendir(dir);
	if (!*stream)
		return errno ?: EIO;
	do {
		errno = 0;
		entry = readdir(*stream);
	} while (entry &&
		 (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")));
	err = entry ? ENOTEMPTY : errno;
	if (err)
		closedir(*stream);
	return err;
}

bool snapshot_may_use(const char *dir)
{
	DIR *stream;
	int err = open_empty(dir, &stream);

	if (!err)
		closedir(stream);
	return !err || err == ENOENT || refuse(dir, err);
}

static void add_manifest(struct tree *root, bool redacted)
{
	char now[FORMAT_SIZE];
	time_t seconds = time(NULL);
	struct tm utc;

	strftime(now, sizeof(now), "%FT%TZ", gmtime_r(&seconds, &utc));
	tree_put(root, UNFINISHED, xasprintf("%d\n", SNAPSHOT_FORMAT));
	tree_put(root, SNAPSHOT_DIR "/about",
		 xasprintf("tool: ibv_health %s\ntime: %s\nredacted: %s\n",
			   IBV_HEALTH_VERSION, now, redacted ? "yes" : "no"));
}

/*
 * The manifest's directory comes first and its version last, so what a crash
 * leaves is refused. Making that directory also keeps a second writer out.
 */
static bool write_all(struct tree *root, const char *dir, int fd)
{
	struct tree *manifest = tree_child(root, &SNAPSHOT_DIR[1]);
	const struct tree *failed = manifest;
	int err = tree_write_node(manifest, fd, &failed);

	if (err == EEXIST)
		return refuse(dir, ENOTEMPTY);
	vec_for_each(child, &root->children)
		if (!err && *child != manifest)
			err = tree_write_node(*child, fd, &failed);
	if (!err && renameat(fd, &UNFINISHED[1], fd, &FINISHED[1])) {
		err = errno;
		failed = manifest;
	}
	if (err) {
		diag("cannot write %s%s: %s", dir, failed->path, strerror(err));
		tree_unwrite(root, fd);
	}
	return !err;
}

bool snapshot_save(struct tree *root, const char *dir, bool redacted)
{
	bool made = !mkdir(dir, 0777), saved;
	DIR *stream;
	int err;

	if (!made && errno != EEXIST)
		return refuse(dir, errno);
	err = open_empty(dir, &stream);
	if (err)
		return refuse(dir, err);
	add_manifest(root, redacted);
	saved = write_all(root, dir, dirfd(stream));
	closedir(stream);
	if (!saved && made)
		rmdir(dir);
	return saved;
}

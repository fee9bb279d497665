// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the examined host's files, notes them for a snapshot, and replays one. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/file.h"
#include "base/parse.h"
#include "base/text.h"
#include "base/trace.h"
#include "hostio/directory.h"
#include "hostio/hostfs.h"
#include "hostio/recording.h"

enum {
	MAX_LINKS = 40,
	MANIFEST_TIMEOUT_MS = 5000,
};

static bool replaying;

static int check_format(const char *dir)
{
	uint64_t format = 0;
	char *text = NULL;
	size_t len;
	int err;

	replaying = false;
	err = hostfs_slurp(NULL, SNAPSHOT_DIR "/format", FORMAT_SIZE,
			   MANIFEST_TIMEOUT_MS, &text, &len);
	if (err && !hostfs_exists(NULL, SNAPSHOT_DIR))
		return 0;
	if (err == EACCES)
		return err;
	if (text) {
		text[strcspn(text, "\r\n")] = '\0';
		if (!parse_u64(text, &format))
			format = 0;
		free(text);
	}
	if (!format)
		diag("the snapshot is unfinished or damaged: %s%s/format holds no version",
		     dir, SNAPSHOT_DIR);
	else if (format > SNAPSHOT_FORMAT)
		diag("%s is a snapshot of format %llu, and this ibv_health reads up to format %d: use a newer one",
		     dir, (unsigned long long)format, SNAPSHOT_FORMAT);
	else
		replaying = true;
	return replaying ? 0 : ENOTSUP;
}

int hostfs_set_root(const char *dir)
{
	return root_set(dir) ?: check_format(dir);
}

bool hostfs_is_snapshot(void)
{
	return replaying;
}

static void begin(struct trace_entry *trace, const char *verb,
		  const struct hostdir *parent, const char *name)
{
	trace_begin(trace, verb, parent ? parent->path : NULL, name);
}

static bool holds_placeholder(int fd, struct placeholder *placeholder)
{
	char text[PLACEHOLDER_SIZE] = "";

	return replaying && pread(fd, text, sizeof(text) - 1, 0) > 0 &&
	       placeholder_parse(text, placeholder);
}

static bool is_placeholder(const struct hostdir *parent, const char *name,
			   struct placeholder *placeholder)
{
	int fd =
		replaying ? root_open(parent, name, O_RDONLY | O_NONBLOCK) : -1;
	bool found = fd >= 0 && holds_placeholder(fd, placeholder);

	if (fd >= 0)
		close(fd);
	return found;
}

static int open_dir(const struct hostdir *parent, const char *name,
		    struct hostdir *dir)
{
	struct placeholder placeholder;
	int err = 0;

	dir->path = NULL;
	dir->fd = root_open(parent, name, O_RDONLY | O_DIRECTORY);
	if (dir->fd < 0)
		return note_result(JOURNAL_DIR, parent, name, errno, "", 0);
	dir->path = hostdir_path(parent, name);
	if (is_placeholder(dir, PLACEHOLDER_OF_DIR, &placeholder)) {
		err = placeholder_act_out(&placeholder, false);
		hostfs_close_dir(dir);
	}
	return note_result(JOURNAL_DIR, parent, name, err, "", 0);
}

int hostfs_open_dir(const struct hostdir *parent, const char *name,
		    struct hostdir *dir)
{
	struct trace_entry trace;

	begin(&trace, "open", parent, name);
	return trace_end(&trace, open_dir(parent, name, dir), "a directory");
}

void hostfs_close_dir(struct hostdir *dir)
{
	if (dir->fd >= 0)
		close(dir->fd);
	free(dir->path);
	*dir = (struct hostdir){ .fd = -1 };
}

static int open_file(const struct hostdir *parent, const char *name, int *fd)
{
	struct placeholder placeholder;

	*fd = root_open(parent, name, O_RDONLY);
	if (*fd < 0)
		return errno;
	if (!holds_placeholder(*fd, &placeholder))
		return 0;
	close(*fd);
	*fd = -1;
	return placeholder_act_out(&placeholder, true);
}

int hostfs_open(const struct hostdir *parent, const char *name, int *fd)
{
	struct trace_entry trace;

	begin(&trace, "open", parent, name);
	return trace_end(&trace, open_file(parent, name, fd), "done");
}

/* One read: each further one on sysfs could be another firmware command. */
static int finish_value(char *value, ssize_t len)
{
	int err = len < 0 ? errno : 0;

	if (len == HOSTFS_VALUE_SIZE)
		err = EFBIG;
	else if (len > 0 && memchr(value, '\0', len))
		err = EILSEQ;
	if (len < 0 || err)
		len = 0;
	value[len - (len && value[len - 1] == '\n')] = '\0';
	return err;
}

static int read_and_close(int fd, char *value)
{
	int err = finish_value(
		value, fd < 0 ? -1 : read(fd, value, HOSTFS_VALUE_SIZE));

	if (fd >= 0)
		close(fd);
	return err;
}

int hostfs_read(const struct hostdir *parent, const char *name,
		char value[HOSTFS_VALUE_SIZE])
{
	struct journal_record *pending = note_stuck(parent, name);
	struct placeholder placeholder;
	struct trace_entry trace;
	int err;

	begin(&trace, "read", parent, name);
	err = read_and_close(root_open(parent, name, O_RDONLY), value);
	if (replaying && placeholder_parse(value, &placeholder)) {
		*value = '\0';
		err = placeholder_act_out(&placeholder, true);
	}
	journal_cancel(pending);
	trace_end(&trace, err, "'%s'", value);
	return note_value(parent, name, err, value);
}

int hostfs_read_own(const char *path, char value[HOSTFS_VALUE_SIZE])
{
	struct trace_entry trace;
	int err;

	begin(&trace, "read", NULL, path);
	err = read_and_close(open(path, O_RDONLY | O_CLOEXEC), value);
	return trace_end(&trace, err, "%zu bytes", strlen(value));
}

int hostfs_reread(const struct hostdir *parent, const char *name, int fd,
		  char value[HOSTFS_VALUE_SIZE])
{
	struct trace_entry trace;
	int err;

	begin(&trace, "read", parent, name);
	err = finish_value(value, pread(fd, value, HOSTFS_VALUE_SIZE, 0));
	return trace_end(&trace, err, "'%s'", value);
}

char *hostfs_read_string(const struct hostdir *parent, const char *name)
{
	char value[HOSTFS_VALUE_SIZE];

	return hostfs_read(parent, name, value) ? NULL : xstrdup(value);
}

char *hostfs_fact(const char *name, const char *live_value)
{
	char *path = format_path(SNAPSHOT_DIR "/%s", name), *value = NULL;

	if (replaying) {
		value = hostfs_read_string(NULL, path);
	} else if (hostfs_is_live() && live_value) {
		value = xstrdup(live_value);
		note_value(NULL, path, 0, value);
	}
	return value;
}

bool hostfs_is_whole(void)
{
	char *source = hostfs_fact("source", "host");
	bool whole = text_equal(source, "host");

	free(source);
	return whole;
}

char *hostfs_read_text(const struct hostdir *parent, const char *name,
		       size_t limit)
{
	char *text;
	size_t len;

	hostfs_slurp(parent, name, limit, FILE_NO_TIMEOUT, &text, &len);
	return text;
}

int hostfs_slurp(const struct hostdir *parent, const char *name, size_t limit,
		 uint64_t timeout_ms, char **data, size_t *len)
{
	struct journal_record *pending = note_stuck(parent, name);
	struct placeholder placeholder;
	struct trace_entry trace;
	int fd, err;

	begin(&trace, "read", parent, name);
	fd = root_open(parent, name, O_RDONLY | O_NONBLOCK);
	*data = NULL;
	*len = 0;
	if (fd < 0)
		err = errno;
	else if (holds_placeholder(fd, &placeholder))
		err = placeholder_act_out(&placeholder, false);
	else
		err = file_slurp_fd(fd, limit, timeout_ms, data, len);
	if (fd >= 0)
		close(fd);
	journal_cancel(pending);
	/* The content is too long for a line, and may be another user's. */
	trace_end(&trace, err, "%zu bytes", *len);
	return note_result(JOURNAL_FILE, parent, name, err, *data ?: "", *len);
}

static int read_entries(const struct hostdir *parent, const char *name,
			const char *glob, bool may_change,
			struct strings *entries)
{
	struct strings names = {};
	struct hostdir dir;
	int err = open_dir(parent, name, &dir);
	DIR *stream = err ? NULL : fdopendir(dir.fd);

	if (!stream) {
		err = err ?: errno;
		hostfs_close_dir(&dir);
		return err;
	}
	if (may_change && text_after(dir.path, "/sys/"))
		err = directory_read_steady(stream, glob, &names);
	else
		err = directory_read(stream, glob, &names);
	vec_for_each(entry, &names)
		note_entry(JOURNAL_NAME, &dir, *entry, "", 0);
	strings_move(entries, &names);
	closedir(stream);
	free(dir.path);
	strings_sort(entries);
	return note_result(JOURNAL_DIR, parent, name, err, "", 0);
}

static int list(const struct hostdir *parent, const char *name,
		const char *glob, bool may_change, struct strings *entries)
{
	size_t before = entries->len;
	struct trace_entry trace;
	int err;

	begin(&trace, "list", parent, name);
	err = read_entries(parent, name, glob, may_change, entries);
	return trace_end(&trace, err, "%zu found", entries->len - before);
}

int hostfs_list(const struct hostdir *parent, const char *name,
		struct strings *entries)
{
	return list(parent, name, NULL, true, entries);
}

int hostfs_list_matching(const struct hostdir *parent, const char *name,
			 const char *glob, struct strings *entries)
{
	return list(parent, name, glob, true, entries);
}

int hostfs_list_fixed(const struct hostdir *parent, const char *name,
		      struct strings *entries)
{
	return list(parent, name, NULL, false, entries);
}

bool hostfs_is_unchanged(const char *path, struct bytes *imprint)
{
	int fd = root_open(NULL, path, O_RDONLY | O_DIRECTORY);
	DIR *stream = fd < 0 ? NULL : fdopendir(fd);
	struct bytes now = {};
	struct trace_entry trace;
	bool same;

	begin(&trace, "list", NULL, path);
	if (stream && directory_imprint(stream, &now))
		now.len = 0;
	if (stream)
		closedir(stream);
	else if (fd >= 0)
		close(fd);
	same = now.len && now.len == imprint->len &&
	       !memcmp(now.at, imprint->at, now.len);
	vec_free(imprint);
	*imprint = now;
	trace_end(&trace, 0, same ? "unchanged" : "changed");
	return same;
}

char *hostfs_link_target(const struct hostdir *parent, const char *name)
{
	char target[PATH_MAX];
	struct placeholder refusal = { .kind = PLACEHOLDER_HIDDEN }, saved;
	struct trace_entry trace;
	ssize_t len;

	begin(&trace, "link", parent, name);
	len = root_read_link(parent, name, target);
	refusal.err = errno;
	if (len < 0 && (errno == ENOENT || errno == EINVAL))
		trace_end(&trace, 0, "no link");
	else
		trace_end(&trace, len < 0 ? errno : 0, "'%.*s'", (int)len,
			  target);
	if (len > 0) {
		note_entry(JOURNAL_LINK, parent, name, target, len);
		return xstrndup(target, len);
	}
	if (is_placeholder(parent, name, &saved) &&
	    saved.kind == PLACEHOLDER_HIDDEN)
		refusal = saved;
	if (refusal.err == EACCES || refusal.err == EPERM)
		note_placeholder(JOURNAL_NODE, parent, name, &refusal);
	errno = refusal.err;
	return NULL;
}

char *hostfs_link_name(const struct hostdir *parent, const char *name)
{
	char *target = hostfs_link_target(parent, name);

	if (target)
		xreplace(&target, basename(target));
	return target;
}

/* The path with the link that ends after len bytes replaced by its target. */
static char *splice_link(const char *path, size_t len, const char *target)
{
	const char *slash = memrchr(path, '/', len);
	const char *root_path = root_real_path();
	size_t root_len = root_path ? strlen(root_path) : 0;

	if (root_len > 1 && !strncmp(target, root_path, root_len) &&
	    target[root_len] == '/')
		target += root_len;
	return xasprintf("%.*s%s%s",
			 *target == '/' ? 0 : (int)(slash - path + 1), path,
			 target, path + len);
}

char *hostfs_real_path(const char *path)
{
	char *real = xasprintf("/%s", path);
	size_t done = 0; /* so many bytes are free of links and dots */
	int links = 0;

	if (hostfs_stat(NULL, path, &(struct stat){}))
		links = MAX_LINKS;
	while (real[done] && links < MAX_LINKS) {
		char *name = real + done + 1, *end = strchrnul(name, '/');
		char *prefix, *target;

		if (end - name <= 2 && !strncmp(name, "..", end - name)) {
			if (end - name == 2 && done)
				done = (char *)memrchr(real, '/', done) - real;
			memmove(real + done, end, strlen(end) + 1);
			continue;
		}
		done = end - real;
		prefix = xstrndup(real, done);
		target = hostfs_link_target(NULL, prefix);
		free(prefix);
		if (!target)
			continue;
		prefix = real;
		real = splice_link(prefix, done, target);
		free(prefix);
		free(target);
		done = 0;
		links++;
	}
	if (links == MAX_LINKS || !*real)
		xreplace(&real, links == MAX_LINKS ? NULL : "/");
	return real;
}

bool hostfs_exists(const struct hostdir *parent, const char *name)
{
	struct trace_entry trace;
	struct stat st;

	begin(&trace, "stat", parent, name);
	if (trace_end(&trace, root_stat(parent, name, O_NOFOLLOW, &st),
		      "it is there"))
		return false;
	note_entry(JOURNAL_NAME, parent, name, "", 0);
	return true;
}

static int check_access(const struct hostdir *parent, const char *name,
			const struct stat *st)
{
	bool live = hostfs_is_live();
	/* A file that stands for a node is as writable as the copy was made. */
	int mode = !live && S_ISREG(st->st_mode) ? R_OK : R_OK | W_OK;
	char *path = hostdir_path(parent, name);
	int err = 0;

	if (faccessat(live ? AT_FDCWD : hostfs_root_fd(), path + !live, mode,
		      0))
		err = errno;
	free(path);
	return err;
}

static int look_at(const struct hostdir *parent, const char *name,
		   bool with_access, struct placeholder *node)
{
	struct placeholder saved;
	int err;

	*node = (struct placeholder){ .kind = PLACEHOLDER_NODE };
	err = root_stat(parent, name, 0, &node->st);
	if (err)
		*node = (struct placeholder){ PLACEHOLDER_HIDDEN, err, {} };
	else if (S_ISREG(node->st.st_mode) &&
		 is_placeholder(parent, name, &saved) &&
		 (saved.kind == PLACEHOLDER_NODE ||
		  saved.kind == PLACEHOLDER_HIDDEN))
		*node = saved;
	else if (with_access || journal_is_on())
		node->err = check_access(parent, name, &node->st);

	if (S_ISDIR(node->st.st_mode))
		note_entry(JOURNAL_DIR, parent, name, "", 0);
	else if (err != ENOENT)
		note_placeholder(JOURNAL_NODE, parent, name, node);
	return node->kind == PLACEHOLDER_HIDDEN ? node->err : 0;
}

int hostfs_stat(const struct hostdir *parent, const char *name, struct stat *st)
{
	struct placeholder node;
	struct trace_entry trace;
	int err;

	begin(&trace, "stat", parent, name);
	err = look_at(parent, name, false, &node);
	*st = node.st;
	return trace_end(&trace, err, "mode %o", st->st_mode);
}

int hostfs_access(const struct hostdir *parent, const char *name)
{
	struct trace_entry trace;
	struct placeholder node;

	begin(&trace, "access", parent, name);
	return trace_end(&trace, look_at(parent, name, true, &node) ?: node.err,
			 "allowed");
}

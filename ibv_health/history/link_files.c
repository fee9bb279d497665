// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Keeps the links by day in a file for each month. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/diag.h"
#include "base/file.h"
#include "base/parse.h"
#include "history/link_files.h"
#include "history/link_table.h"

#define NAME_GLOB "[0-9][0-9][0-9][0-9]-[01][0-9].tsv"
/* They span 400 days, with one to spare. By their number, a wrong clock removes none. */
#define MONTHS 16
/* Only something that is no file makes a read wait. */
#define READ_MS 5000

static const char *name_of(char buf[FORMAT_SIZE], uint64_t day)
{
	time_t seconds = (time_t)(day * (DAY_MS / 1000));
	struct tm tm = {};

	gmtime_r(&seconds, &tm);
	strftime(buf, FORMAT_SIZE, "%Y-%m.tsv", &tm);
	return buf;
}

static bool is_in(const struct link_day *row, const char *name)
{
	return !strcmp(name_of((char[FORMAT_SIZE]){}, row->day), name);
}

static int read_month(int dir, const char *name, link_day_fn *take,
		      void *context)
{
	int fd = openat(dir, name,
			O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC),
	    err;
	char *text = NULL;
	size_t len = 0;

	if (fd < 0)
		return errno == ENOENT ? 0 : errno;
	err = file_slurp_fd(fd, LINK_TABLE_MAX_SIZE, READ_MS, &text, &len);
	close(fd);
	if (!err) {
		bool has_nul = strlen(text) != len;

		err = link_table_read(text, take, context) ?:
			      has_nul			   ? EBADMSG :
							     0;
	}
	free(text);
	return err;
}

/* A damaged one is kept aside, and its good rows go on. */
static int load(int dir, const char *path, const char *name,
		struct link_days *month)
{
	const char *aside = format_path("%s.damaged", name);
	int err = read_month(dir, name, link_days_take, month);

	if (err != EBADMSG && err != EFBIG)
		return err;
	unlinkat(dir, aside, 0);
	if (linkat(dir, name, dir, aside, 0))
		return errno;
	diag("%s/" LINKS_DIR
	     "/%s is damaged: going on with what can be read, and keeping it as %s",
	     path, name, aside);
	return 0;
}

static int write_table(void *month, int fd)
{
	struct strbuf text;
	int err;

	link_table_print(strbuf_open(&text), month);
	strbuf_close(&text);
	err = text.len > LINK_TABLE_MAX_SIZE ?
		      EFBIG :
		      file_write_all(fd, text.text, text.len);
	free(text.text);
	return err;
}

static int save_month(int dir, const char *path, const char *name,
		      struct link_days *days)
{
	struct link_days month = {};
	int err = load(dir, path, name, &month);

	vec_for_each(row, days)
		if (is_in(row, name))
			link_days_add(&month, row);
	err = err ?: file_replace_synced(dir, name, 0644, write_table, &month);
	link_days_free(&month);
	if (!err)
		vec_remove_if(row, days, is_in(row, name), link_day_free(row));
	return err;
}

static int is_month(const struct dirent *entry)
{
	return !fnmatch(NAME_GLOB, entry->d_name, 0);
}

static void remove_oldest(int dir)
{
	struct dirent **entries = NULL;
	int count = scandirat(dir, ".", &entries, is_month, alphasort);

	for (int i = 0; i < count; i++) {
		if (i < count - MONTHS) {
			unlinkat(dir, entries[i]->d_name, 0);
			unlinkat(dir,
				 format_path("%s.damaged", entries[i]->d_name),
				 0);
		}
		free(entries[i]);
	}
	free(entries);
}

int link_files_save(int history_dir, const char *path, struct link_days *days)
{
	int dir, err = file_open_subdir(history_dir, LINKS_DIR, 0755, &dir);
	struct strings names = {};
	char name[FORMAT_SIZE];

	if (err)
		return err;
	vec_for_each(row, days)
		if (!strings_have(&names, name_of(name, row->day)))
			strings_add(&names, xstrdup(name));
	vec_for_each(month, &names)
		err = save_month(dir, path, *month, days) ?: err;
	remove_oldest(dir);
	strings_free(&names);
	close(dir);
	return err;
}

int link_files_read(int history_dir, uint64_t first_day, uint64_t last_day,
		    link_day_fn *take, void *context)
{
	int dir = openat(history_dir, LINKS_DIR,
			 O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	char first[FORMAT_SIZE], last[FORMAT_SIZE];
	struct dirent **entries = NULL;
	int count, err;

	if (dir < 0)
		return errno == ENOENT ? 0 : errno;
	name_of(first, first_day);
	name_of(last, last_day);
	count = scandirat(dir, ".", &entries, is_month, alphasort);
	err = count < 0 ? errno : 0;
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (strcmp(name, first) >= 0 && strcmp(name, last) <= 0)
			err = read_month(dir, name, take, context) ?: err;
		free(entries[i]);
	}
	free(entries);
	close(dir);
	return err;
}

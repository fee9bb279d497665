// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Turns the results of hostfs's calls into entries of the journal. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "hostio/recording.h"

struct journal_record *note_entry(enum journal_kind kind,
				  const struct hostdir *parent,
				  const char *name, const char *data,
				  size_t len)
{
	struct journal_entry entry = { kind, NULL, data, len };
	struct journal_record *record;
	char *path;

	if (!journal_is_on())
		return NULL;
	entry.path = path = hostdir_path(parent, name);
	record = journal_add(&entry);
	free(path);
	return record;
}

struct journal_record *note_placeholder(enum journal_kind kind,
					const struct hostdir *parent,
					const char *name,
					const struct placeholder *what)
{
	struct journal_record *record;
	char *text;

	if (!journal_is_on())
		return NULL;
	text = placeholder_format(what);
	record = note_entry(kind, parent, name, text, strlen(text));
	free(text);
	return record;
}

struct journal_record *note_stuck(const struct hostdir *parent,
				  const char *name)
{
	static const struct placeholder stuck = { .kind = PLACEHOLDER_STUCK };

	return note_placeholder(JOURNAL_FILE, parent, name, &stuck);
}

int note_result(enum journal_kind kind, const struct hostdir *parent,
		const char *name, int err, const char *data, size_t len)
{
	if (!err)
		note_entry(kind, parent, name, data, len);
	else if (err != ENOENT)
		note_placeholder(kind, parent, name,
				 &(struct placeholder){ .err = err });
	return err;
}

int note_value(const struct hostdir *parent, const char *name, int err,
	       const char *value)
{
	char *line;

	if (!journal_is_on())
		return err;
	line = xasprintf("%s\n", value);
	/* A value that fills the page had no room for a newline. */
	note_result(JOURNAL_FILE, parent, name, err, line,
		    strnlen(line, HOSTFS_VALUE_SIZE - 1));
	free(line);
	return err;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The names in an open directory. */
#include <errno.h>
#include <fnmatch.h>
#include <stdbool.h>

#include "hostio/directory.h"

#define MAX_PASSES 8

static void sort_unique(struct strings *names)
{
	size_t kept = 0;

	strings_sort(names);
	vec_for_each(name, names) {
		if (kept && !strcmp(names->at[kept - 1], *name))
			free(*name);
		else
			names->at[kept++] = *name;
	}
	names->len = kept;
}

int directory_read(DIR *stream, const char *glob, struct strings *names)
{
	struct dirent *entry;
	int err;

	while (errno = 0, entry = readdir(stream)) {
		if (!strcmp(entry->d_name, ".") ||
		    !strcmp(entry->d_name, "..") ||
		    (glob && fnmatch(glob, entry->d_name, 0)))
			continue;
		strings_add(names, xstrdup(entry->d_name));
	}
	err = errno;
	sort_unique(names);
	return err;
}

static bool same_names(const struct strings *a, const struct strings *b)
{
	if (a->len != b->len)
		return false;
	for (size_t i = 0; i < a->len; i++)
		if (strcmp(a->at[i], b->at[i]))
			return false;
	return true;
}

int directory_read_steady(DIR *stream, const char *glob, struct strings *names)
{
	int err = directory_read(stream, glob, names);
	struct strings earlier = {};
	bool steady = false;

	for (int pass = 1; !err && !steady && pass < MAX_PASSES; pass++) {
		struct strings last = *names;

		*names = (struct strings){};
		rewinddir(stream);
		err = directory_read(stream, glob, names);
		steady = !err && same_names(&last, names);
		strings_move(&earlier, &last);
	}
	if (!steady) {
		strings_move(names, &earlier);
		sort_unique(names);
	}
	strings_free(&earlier);
	return err;
}

int directory_imprint(DIR *stream, struct bytes *imprint)
{
	struct dirent *entry;

	while (errno = 0, entry = readdir(stream)) {
		bytes_add(imprint, &entry->d_ino, sizeof(entry->d_ino));
		bytes_add(imprint, entry->d_name, strlen(entry->d_name) + 1);
	}
	return errno;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the names of a process's files tell of the libraries that it runs. */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "model/software.h"

#define DIGITS "0123456789"

/* The first that matches. Python wheels put "-HASH" before ".so". */
static const struct family {
	const char *name, *file, *dir;
	bool file_has_release;
} families[] = {
	{ "libfabric", "libfabric[.-]*", "libfabric", false },
	{ "ucx", "libucp[.-]*", "ucx", false },
	{ "nccl-net", "lib[nr]ccl-net*", "aws-ofi-nccl", false },
	{ "nccl", "libnccl.so*", "nccl", true },
	{ "rccl", "librccl.so*", "rccl", false },
};

static const struct family *family_of(const char *path)
{
	const char *file = basename(path);

	for (size_t i = 0; strstr(file, ".so") && i < ARRAY_SIZE(families); i++)
		if (!fnmatch(families[i].file, file, 0))
			return &families[i];
	return NULL;
}

const char *software_family(const char *path)
{
	const struct family *family = family_of(path);

	return family ? family->name : NULL;
}

/* The length of "1.22.0" at the start of text; 0 without a dot in it. */
static size_t version_length(const char *text)
{
	size_t len =
		isdigit((unsigned char)*text) ? strspn(text, DIGITS ".") : 0;

	while (len && text[len - 1] == '.')
		len--;
	return memchr(text, '.', len) ? len : 0;
}

/* As modules and Spack lay them out: "ucx/1.15.0/lib" or "ucx-1.15.0-HASH/lib". */
static char *version_of_dir(const char *path, const char *name)
{
	for (const char *at = path; (at = strchr(at, '/'));) {
		const char *rest = text_after(++at, name);

		if (rest && *rest && strchr("-_/", *rest++) &&
		    version_length(rest))
			return xstrndup(rest, version_length(rest));
	}
	return NULL;
}

char *software_version(const char *path)
{
	const struct family *family = family_of(path);
	const char *suffix = strstr(basename(path), ".so.");
	size_t len;
	char *release;

	suffix = suffix ? suffix + strlen(".so.") : "";
	len = strcmp(suffix, "0.0.0") ? version_length(suffix) : 0;
	if (len && family->file_has_release)
		return xstrndup(suffix, len);
	release = version_of_dir(path, family->dir);
	return release || !len ? release :
				 xasprintf("so.%.*s", (int)len, suffix);
}

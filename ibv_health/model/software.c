// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the names of a process's files tell of the libraries that it runs. */
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "model/driver.h"
#include "model/software.h"

#define DIGITS "0123456789"

/* Older files are libibverbs.so.1.0.0, from before rdma-core. */
#define FIRST_RELEASE 12

/* The first that matches. */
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

/* What follows "libNAME.so", or NULL. Python wheels put "-HASH" before ".so". */
static const char *after_name(const char *path, const char *name)
{
	const char *rest = text_after(basename(path), "lib");

	rest = rest ? text_after(rest, name) : NULL;
	if (rest && *rest == '-')
		rest += 1 + strspn(rest + 1, DIGITS "abcdef");
	return rest ? text_after(rest, ".so") : NULL;
}

static const struct family *family_of(const char *path)
{
	const char *file = basename(path);

	for (size_t i = 0; strstr(file, ".so") && i < ARRAY_SIZE(families); i++)
		if (!fnmatch(families[i].file, file, 0) ||
		    after_name(file, families[i].name))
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
	return len <= SOFTWARE_MAX_VERSION && memchr(text, '.', len) ? len : 0;
}

char *software_leading_version(const char *text)
{
	size_t len = version_length(text);

	return len ? xstrndup(text, len) : NULL;
}

/* As modules and Spack lay them out: "ucx/1.15.0/lib" or "ucx-1.15.0-HASH/lib". */
static char *version_of_dir(const char *path, const char *name)
{
	for (const char *at = path; (at = strchr(at, '/'));) {
		const char *rest = text_after(++at, name);

		if (rest && *rest && strchr("-_/", *rest++) &&
		    version_length(rest))
			return software_leading_version(rest);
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

bool software_is_verbs(const char *path)
{
	return after_name(path, "ibverbs");
}

/* One that has calls of its own is libmlx5.so.1; any other is librxe-rdmav34.so. */
const char *software_provider(const char *path)
{
	const char *name = text_after(basename(path), "lib");

	for (const struct driver *it = drivers; name && it->name; it++) {
		const char *rest =
			it->provider ? text_after(name, it->provider) : NULL;

		if (rest && (text_after(rest, "-rdmav") ||
			     after_name(path, it->provider)))
			return it->provider;
	}
	return NULL;
}

static const char *skip_number(const char *text)
{
	size_t digits = *text == '.' ? strspn(text + 1, DIGITS) : 0;

	return digits ? text + 1 + digits : text;
}

char *software_release(const char *path)
{
	const char *start =
		after_name(path, software_provider(path) ?: "ibverbs");
	const char *end;

	if (!start)
		return NULL;
	/* The ABI's two numbers come first; a package manager may add a tail. */
	start = skip_number(skip_number(start));
	for (end = start; skip_number(end) != end;)
		end = skip_number(end);
	if (end == start || end - start - 1 > SOFTWARE_MAX_VERSION ||
	    strtoul(start + 1, NULL, 10) < FIRST_RELEASE)
		return NULL;
	return xstrndup(start + 1, end - start - 1);
}

void software_print(FILE *out, const char *name, const char *version,
		    struct number patched)
{
	text_print(out, name);
	if (version && *version) {
		fputc(' ', out);
		text_print(out, version);
	}
	if (patched.known)
		fprintf(out, " (%s)", software_patched_word(patched));
}

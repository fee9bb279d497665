// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds libibverbs and the providers that it would load, without loading any. */
#include <link.h>

#include "base/text.h"
#include "source/visit.h"

#define SONAME "libibverbs.so.1"
#define CONFIG_DIR_NAME "/libibverbs.d"
#define ABI_MARK "-rdmav"
#define PROVIDER_FORMAT "lib%s" ABI_MARK

/* Where a library was built to look. Each member may be NULL. */
struct layout {
	char *path;
	char *config_dir;
	char *provider_dir;
	char *suffix; /* "-rdmav34.so" */
};

/* The string that starts with a slash and holds mark, or NULL. */
static const char *find_path(const char *start, size_t len, const char *mark)
{
	const char *end = start + len, *text;

	for (const char *at = start;
	     (at = memmem(at, end - at, mark, strlen(mark))); at++) {
		text = memrchr(start, '\0', at - start);
		if (text && text[1] == '/' && memchr(at, '\0', end - at))
			return text + 1;
	}
	return NULL;
}

static void scan_segment(const char *start, size_t len, struct layout *layout)
{
	const char *text = find_path(start, len, CONFIG_DIR_NAME);

	if (text && !layout->config_dir)
		layout->config_dir =
			xstrndup(text, strstr(text, CONFIG_DIR_NAME) - text +
					       strlen(CONFIG_DIR_NAME));
	text = find_path(start, len, "/" PROVIDER_FORMAT);
	if (text && !layout->provider_dir)
		layout->provider_dir = xstrndup(
			text, strstr(text, "/" PROVIDER_FORMAT) - text);
	text = memmem(start, len, PROVIDER_FORMAT, strlen(PROVIDER_FORMAT));
	if (text && !layout->suffix) {
		text += strlen("lib%s");
		layout->suffix =
			xstrndup(text, strnlen(text, start + len - text));
	}
}

/*
 * libibverbs has no call that names its directories, and the copy that runs may
 * be any release in any prefix. Its constant strings have the exact answer.
 */
static int scan_object(struct dl_phdr_info *object, size_t size, void *arg)
{
	struct layout *layout = arg;

	if (!text_after(basename(object->dlpi_name), SONAME))
		return 0;
	layout->path = realpath(object->dlpi_name, NULL);
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD &&
		    (segment->p_flags & (PF_R | PF_W)) == PF_R)
			scan_segment((char *)object->dlpi_addr +
					     segment->p_vaddr,
				     segment->p_filesz, layout);
	}
	return 1;
}

static void take_fact(const char *name, char **value)
{
	char *live = *value;

	*value = hostfs_fact(name, live);
	free(live);
}

/* A sysroot that is no snapshot can only have a distribution's layout. */
static void assume_layout(struct layout *layout)
{
	static const char *const dirs[] = {
		"/usr/lib/x86_64-linux-gnu",
		"/usr/lib/aarch64-linux-gnu",
		"/usr/lib/powerpc64le-linux-gnu",
		"/usr/lib64",
		"/usr/lib",
	};

	if (hostfs_exists(NULL, "/etc" CONFIG_DIR_NAME))
		layout->config_dir = xstrdup("/etc" CONFIG_DIR_NAME);
	for (size_t i = 0; !layout->path && i < ARRAY_SIZE(dirs); i++) {
		char *path = xasprintf("%s/" SONAME, dirs[i]);

		layout->path = hostfs_real_path(path);
		if (layout->path)
			layout->provider_dir =
				xasprintf("%s/libibverbs", dirs[i]);
		free(path);
	}
}

static void find_layout(struct layout *layout)
{
	if (hostfs_is_live())
		dl_iterate_phdr(scan_object, layout);
	take_fact("library", &layout->path);
	take_fact("provider-config", &layout->config_dir);
	take_fact("provider-dir", &layout->provider_dir);
	take_fact("provider-suffix", &layout->suffix);
	if (!layout->path && !hostfs_is_live())
		assume_layout(layout);
}

/* rdma-core ends a library's version with its release: libmlx5.so.1.25.56.1 */
static char *release_of(const char *path)
{
	const char *version = path ? strstr(basename(path), ".so.") : NULL;
	int skipped = 0;

	if (version)
		sscanf(version, ".so.%*[0-9].%*[0-9].%n", &skipped);
	return skipped && strchr(version + skipped, '.') ?
		       xstrdup(version + skipped) :
		       NULL;
}

/* stem is DIR/libNAME. Returns its file for any release, or NULL. */
static char *find_any_abi(const char *stem)
{
	char *dir = xstrndup(stem, strrchr(stem, '/') - stem), *found = NULL;
	char *pattern = xasprintf("%s" ABI_MARK "*.so", basename(stem));
	struct strings names = {};

	hostfs_list_matching(NULL, dir, pattern, &names);
	if (names.len)
		found = xasprintf("%s/%s", dir, names.at[names.len - 1]);
	strings_free(&names);
	free(pattern);
	free(dir);
	return found;
}

static char *find_file(const char *stem, const char *suffix)
{
	char *path =
		suffix ? xasprintf("%s%s", stem, suffix) : find_any_abi(stem);
	char *real = path ? hostfs_real_path(path) : NULL;

	free(path);
	return real;
}

/* A name is looked for in the provider directory, then by the dynamic loader. */
static void find_provider(const struct layout *layout, const char *word,
			  struct provider *provider)
{
	const char *dirs[] = { layout->provider_dir, NULL };
	char *stem = NULL, *real = NULL, *library_dir = NULL;

	if (layout->path && *layout->path == '/')
		dirs[1] = library_dir =
			xstrndup(layout->path,
				 strrchr(layout->path, '/') - layout->path);
	if (*word == '/') {
		stem = xstrdup(word);
		real = find_file(stem, layout->suffix);
	}
	for (size_t i = 0; *word != '/' && !real && i < ARRAY_SIZE(dirs); i++) {
		char *candidate;

		if (!dirs[i])
			continue;
		candidate = xasprintf("%s/lib%s", dirs[i], word);
		real = find_file(candidate, layout->suffix);
		stem = stem ?: xstrdup(candidate);
		free(candidate);
	}

	if (stem)
		provider->file = xasprintf("%s%s", stem,
					   layout->suffix ?: ABI_MARK "*.so");
	if (real) {
		provider->presence = PRESENT;
		provider->release = release_of(real);
	} else if (stem && layout->path) {
		provider->presence = ABSENT;
		provider->other_abi = find_any_abi(stem);
		if (provider->other_abi &&
		    (!layout->suffix ||
		     !strcmp(provider->other_abi, provider->file)))
			xreplace(&provider->other_abi, NULL);
	}
	free(real);
	free(stem);
	free(library_dir);
}

/* Lines are "driver NAME" or "driver /DIR/libNAME". */
static void read_config_file(const struct layout *layout, const char *name,
			     struct library *library)
{
	char *path = xasprintf("%s/%s", layout->config_dir, name);
	char *text = NULL, *rest, *line, *state;
	struct stat st;

	if (!hostfs_stat(NULL, path, &st) && S_ISREG(st.st_mode))
		text = hostfs_read_text(NULL, path, HOSTFS_TEXT_SIZE);
	for (rest = text; (line = strsep(&rest, "\n"));) {
		const char *keyword = strtok_r(line, " \t", &state);
		const char *word = strtok_r(NULL, " \t", &state);
		struct provider *provider;

		if (!word || strcmp(keyword, "driver"))
			continue;
		provider = vec_push(&library->providers);
		provider->name = xstrdup(
			*word == '/' ?
				text_after(basename(word), "lib") ?: word :
				word);
		find_provider(layout, word, provider);
	}
	free(text);
	free(path);
}

static void read_library(struct visit *visit)
{
	struct library *library = &visit->host->library;
	struct layout layout = {};
	struct strings files = {};

	find_layout(&layout);
	if (layout.config_dir)
		library->config_errno =
			hostfs_list(NULL, layout.config_dir, &files);
	vec_for_each(file, &files)
		read_config_file(&layout, *file, library);
	strings_free(&files);

	library->path = layout.path;
	library->release = release_of(layout.path);
	library->config_dir = layout.config_dir;
	free(layout.provider_dir);
	free(layout.suffix);
}

static const struct field library_fields[] = {
	FIELD(host, library.path),
	FIELD(host, library.release),
	FIELD(host, library.config_dir),
	FIELD(host, library.config_errno),
	LIST(host, library.providers,
	     FIELDS(FIELD(provider, name), FIELD(provider, file),
		    FIELD(provider, release), FIELD(provider, other_abi))),
	{},
};

const struct source source_library = { .read = read_library,
				       .fields = library_fields };

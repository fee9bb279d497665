// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds libibverbs and the providers that it would load, without loading any. */
#include "base/text.h"
#include "hostio/libibverbs.h"
#include "model/software.h"
#include "source/library_files.h"
#include "source/read_context.h"

#define CONFIG_DIR_NAME "/libibverbs.d"
#define ABI_MARK "-rdmav"

/* Where a library looks for providers. Each member may be NULL. */
struct library_layout {
	char *path;
	char *config_dir;
	char *provider_dir;
	char *suffix; /* "-rdmav34.so" */
};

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

/* Providers call a symbol that is numbered after this or an earlier release. */
static char *own_suffix(const char *path)
{
	char *release = release_of(path), symbol[48], version[48];
	int abi = release ? atoi(release) : 0;

	free(release);
	for (; abi > 0; abi--) {
		sprintf(symbol, "verbs_register_driver_%d", abi);
		sprintf(version, "IBVERBS_PRIVATE_%d", abi);
		if (libibverbs_symbol(symbol, version))
			return xasprintf(ABI_MARK "%d.so", abi);
	}
	return NULL;
}

/*
 * libibverbs has no call that names its directories. They are taken to be where
 * rdma-core installs them for that prefix, and are unknown if they are not there.
 */
static void place_layout(struct library_layout *layout)
{
	const char *path = layout->path, *lib = NULL;

	for (const char *at = path; (at = strstr(at, "/lib")); at++)
		lib = strchr(at + 1, '/') ? at : lib;
	layout->provider_dir =
		xasprintf("%.*slibibverbs", (int)(basename(path) - path), path);
	if (!lib)
		return;
	layout->config_dir =
		xasprintf("%.*s/etc" CONFIG_DIR_NAME,
			  text_after(path, "/usr/lib") ? 0 : (int)(lib - path),
			  path);
	if (!hostfs_exists(NULL, layout->config_dir) &&
	    !(hostfs_is_live() && text_after(layout->config_dir, "/etc/")))
		xreplace(&layout->config_dir, NULL);
}

static void take_fact(const char *name, char **value)
{
	char *live = *value;

	*value = hostfs_fact(name, live);
	free(live);
}

static char *find_library(void)
{
	/* A sysroot that is no snapshot can only have a distribution's library. */
	static const char *const usual[] = {
		"/usr/lib/x86_64-linux-gnu/" LIBIBVERBS_SONAME,
		"/usr/lib/aarch64-linux-gnu/" LIBIBVERBS_SONAME,
		"/usr/lib/powerpc64le-linux-gnu/" LIBIBVERBS_SONAME,
		"/usr/lib64/" LIBIBVERBS_SONAME,
		"/usr/lib/" LIBIBVERBS_SONAME,
	};
	char *path = hostfs_is_live() ? libibverbs_path() : NULL;

	take_fact("library", &path);
	for (size_t i = 0; !path && !hostfs_is_live() && i < ARRAY_SIZE(usual);
	     i++)
		path = hostfs_real_path(usual[i]);
	return path;
}

static void find_layout(struct library_layout *layout)
{
	char *saved = hostfs_fact("library", NULL);

	layout->path = find_library();
	if (hostfs_is_live() && layout->path) {
		place_layout(layout);
		layout->suffix = own_suffix(layout->path);
	}
	take_fact("provider-config", &layout->config_dir);
	take_fact("provider-dir", &layout->provider_dir);
	take_fact("provider-suffix", &layout->suffix);
	if (saved || hostfs_is_live())
		free(saved);
	else if (layout->path)
		place_layout(layout);
	else if (hostfs_exists(NULL, "/etc" CONFIG_DIR_NAME))
		layout->config_dir = xstrdup("/etc" CONFIG_DIR_NAME);
}

/* stem is DIR/libNAME. Returns its file for any release, or NULL. */
static char *find_any_abi(const char *stem)
{
	char *dir = xstrndup(stem, strrchr(stem, '/') - stem), *found = NULL;
	char *pattern = format_path("%s" ABI_MARK "*.so", basename(stem));
	struct strings names = {};

	hostfs_list_matching(NULL, dir, pattern, &names);
	if (names.len)
		found = xasprintf("%s/%s", dir, names.at[names.len - 1]);
	strings_free(&names);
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
static void find_provider(const struct library_layout *layout, const char *word,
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
static void read_config_file(const struct library_layout *layout,
			     const char *name, struct library *library)
{
	char *path = format_path("%s/%s", layout->config_dir, name);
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
}

static void read_library(struct read_context *ctx)
{
	struct library *library = &ctx->host->library;
	struct library_layout layout = {};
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
		    FIELD(provider, release), FIELD(provider, other_abi),
		    FIELD(provider, presence))),
	{},
};

const struct source source_library = { .read = read_library,
				       .fields = library_fields };

static void read_installed(struct read_context *ctx)
{
	struct mapped_library *library = &ctx->host->installed;

	library->path = find_library();
	if (!library->path)
		return;
	library->release = software_release(library->path);
	library->patched = library_files_patched(library->path);
}

const struct source source_installed = {
	.read = read_installed,
	.fields = FIELDS(FIELD(host, installed.path),
			 FIELD(host, installed.release),
			 FIELD(host, installed.patched)),
};

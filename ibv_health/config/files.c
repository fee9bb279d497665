// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds the files of the configuration, and applies those that match a host. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>

#include "base/file.h"
#include "config/files.h"
#include "hostio/hostfs.h"
#include "rules/gpu.h"

#define MAX_SIZE (1 << 20)
#define MAX_FILES 256
/* Not what an editor or a package manager leaves beside a file. */
#define FILE_GLOB "[!.]*.conf"

static char *parse(const struct config_file *file, struct config_values *config)
{
	return config_parse(memcpy(xcalloc(file->len + 1, 1), file->bytes,
				   file->len),
			    file->len, config);
}

static char *cannot_read(const char *root, const char *path, int err)
{
	return xasprintf("cannot read %s%s: %s", root, path,
			 err == EFBIG ? "it is over the limit of 1 MiB" :
					strerror(err));
}

/* With a root, the path is the examined host's. */
static int slurp(const char *root, const char *path, uint64_t timeout_ms,
		 struct config_file *file)
{
	return root ? hostfs_slurp(NULL, path, MAX_SIZE, timeout_ms,
				   &file->bytes, &file->len) :
		      file_slurp(path, MAX_SIZE, timeout_ms, &file->bytes,
				 &file->len);
}

/* Takes over the file's bytes. */
static char *add_file(struct config_files *files, const char *root,
		      const char *path, struct config_file file)
{
	struct strings exclude = {};
	struct policy policy;
	struct config_values config = { .policy = &policy,
					.exclude = &exclude };
	char *why, *error;

	policy_init(&policy);
	why = parse(&file, &config);
	error = why ? xasprintf("%s%s:%s", root ?: "", path, why) : NULL;
	file.path = xstrdup(path);
	file.match = config.match;
	files->sources |= match_sources(&file.match);
	*vec_push(&files->all) = file;
	free(why);
	policy_free(&policy);
	strings_free(&exclude);
	strings_free(&config.topology);
	return error;
}

/* Frees the names. */
static char *add_files(struct config_files *files, const char *root,
		       const char *dir, struct strings *names,
		       uint64_t timeout_ms)
{
	char *error = NULL;

	if (names->len > MAX_FILES)
		error = xasprintf("%s%s is over the limit of %d files",
				  root ?: "", dir, MAX_FILES);
	for (size_t i = 0; !error && i < names->len; i++) {
		const char *path =
			format_path("%s%s%s", dir,
				    dir[strlen(dir) - 1] == '/' ? "" : "/",
				    names->at[i]);
		struct config_file file = {};
		int err = slurp(root, path, timeout_ms, &file);

		error = err ? cannot_read(root ?: "", path, err) :
			      add_file(files, root, path, file);
	}
	strings_free(names);
	return error;
}

static bool is_absent(int err)
{
	return err == ENOENT || err == ENOTDIR;
}

static char *load_default(struct config_files *files, const char *root,
			  uint64_t timeout_ms)
{
	struct config_file file = {};
	struct strings names = {};
	int err = slurp(root, CONFIG_PATH, timeout_ms, &file);
	char *error = err ? NULL : add_file(files, root, CONFIG_PATH, file);

	if (error || (err && !is_absent(err)))
		return error ?: cannot_read(root, CONFIG_PATH, err);
	err = hostfs_list_matching(NULL, CONFIG_DIR, FILE_GLOB, &names);
	if (!err)
		return add_files(files, root, CONFIG_DIR, &names, timeout_ms);
	strings_free(&names);
	return is_absent(err) ? NULL : cannot_read(root, CONFIG_DIR, err);
}

static char *load_directory(struct config_files *files, const char *path,
			    DIR *dir, uint64_t timeout_ms)
{
	struct strings names = {};

	for (const struct dirent *entry; (entry = readdir(dir));)
		if (!fnmatch(FILE_GLOB, entry->d_name, 0))
			strings_add(&names, xstrdup(entry->d_name));
	closedir(dir);
	strings_sort(&names);
	if (!names.len)
		return xasprintf(
			"%s has no file that ends in .conf, and would pass every node",
			path);
	return add_files(files, NULL, path, &names, timeout_ms);
}

static char *load_named(struct config_files *files, const char *path,
			uint64_t timeout_ms)
{
	struct config_file file = {};
	DIR *dir = opendir(path);
	int err;

	if (dir)
		return load_directory(files, path, dir, timeout_ms);
	err = slurp(NULL, path, timeout_ms, &file);
	if (err)
		return cannot_read("", path, err);
	/* It is what a failed command leaves behind a ">". */
	if (file.len || !strcmp(path, "/dev/null"))
		return add_file(files, NULL, path, file);
	free(file.bytes);
	return xasprintf(
		"%s is empty, and would pass every node; for no configuration, give --config /dev/null",
		path);
}

char *config_files_load(struct config_files *files, struct config_place place,
			uint64_t timeout_ms)
{
	return place.path ? load_named(files, place.path, timeout_ms) :
			    load_default(files, place.root ?: "", timeout_ms);
}

bool config_files_same(const struct config_files *a,
		       const struct config_files *b)
{
	if (a->all.len != b->all.len)
		return false;
	for (size_t i = 0; i < a->all.len; i++) {
		const struct config_file *x = &a->all.at[i], *y = &b->all.at[i];

		if (strcmp(x->path, y->path) || x->len != y->len ||
		    memcmp(x->bytes, y->bytes, x->len))
			return false;
	}
	return true;
}

bool config_files_match(struct config_files *files, const struct host *host)
{
	bool changed = false;

	vec_for_each(file, &files->all) {
		bool applies = match_applies(&file->match, host);

		changed |= applies != file->applies;
		file->applies = applies;
	}
	return changed;
}

static void place_beside(char **path, const char *file)
{
	if (**path != '/')
		xreplace(path,
			 format_path("%.*s%s", (int)(basename(file) - file),
				     file, *path));
}

void config_files_apply(const struct config_files *files,
			struct config_values *config, struct strings *applied)
{
	vec_for_each(file, &files->all) {
		size_t earlier = config->topology.len;

		if (!file->applies)
			continue;
		free(parse(file, config));
		for (size_t i = earlier; i < config->topology.len; i++)
			place_beside(&config->topology.at[i], file->path);
		if (file->len)
			strings_add(applied, xstrdup(file->path));
	}
	match_free(&config->match);
}

char *config_files_unknown_gpu(const struct config_files *files)
{
	struct strings exclude = {}, applied = {};
	struct policy policy;
	struct config_values config = { .policy = &policy,
					.exclude = &exclude };
	char *name;

	policy_init(&policy);
	config_files_apply(files, &config, &applied);
	name = gpu_is_known(&policy) ? NULL : xstrdup(policy.gpu);
	policy_free(&policy);
	strings_free(&exclude);
	strings_free(&applied);
	strings_free(&config.topology);
	return name;
}

void config_files_free(struct config_files *files)
{
	vec_for_each(file, &files->all) {
		free(file->path);
		free(file->bytes);
		match_free(&file->match);
	}
	vec_free(&files->all);
}

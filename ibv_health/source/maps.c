// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds libibverbs and the libraries above it in the text of /proc/PID/maps. */
#include "model/software.h"
#include "source/maps.h"

#define DIGITS "0123456789"
#define DELETED " (deleted)"
/* Older files are libibverbs.so.1.0.0, from before rdma-core. */
#define FIRST_RELEASE 12

/* What follows ".so". Python wheels carry libibverbs-HASH.so.1.14.39.0. */
static const char *library_suffix(const char *file_name)
{
	const char *rest = file_name + strlen("libibverbs");

	if (strncmp(file_name, "libibverbs", strlen("libibverbs")))
		return NULL;
	if (*rest == '-')
		rest += 1 + strspn(rest + 1, DIGITS "abcdef");
	return strncmp(rest, ".so", 3) ? NULL : rest + 3;
}

static const char *skip_number(const char *text)
{
	size_t digits = *text == '.' ? strspn(text + 1, DIGITS) : 0;

	return digits ? text + 1 + digits : text;
}

char *maps_release(const char *file_name)
{
	const char *start = library_suffix(file_name), *end;

	if (!start)
		return NULL;
	/* The ABI's two numbers come first; a package manager may add a tail. */
	start = skip_number(skip_number(start));
	for (end = start; skip_number(end) != end;)
		end = skip_number(end);
	if (end == start || strtoul(start + 1, NULL, 10) < FIRST_RELEASE)
		return NULL;
	return xstrndup(start + 1, end - start - 1);
}

static void add_verbs(const char *path, bool deleted,
		      struct mapped_libraries *libraries)
{
	if (libraries->len == MAPS_MAX_LIBRARIES)
		return;
	vec_for_each(known, libraries)
		if (known->replaced == deleted && !strcmp(known->path, path))
			return;
	*vec_push(libraries) = (struct mapped_library){
		.path = xstrdup(path),
		.release = maps_release(basename(path)),
		.replaced = deleted,
	};
}

static void add_to_stack(const char *path, struct stack *stack)
{
	const char *family = software_family(path);

	vec_for_each(known, stack)
		if (known->family == family)
			return;
	if (family)
		*vec_push(stack) =
			(struct stack_library){ family,
						software_version(path) };
}

void maps_find_libraries(char *text, struct process *process)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		char *path = strchr(line, '/');
		size_t len = path ? strlen(path) : 0, tail = strlen(DELETED);
		bool deleted =
			len > tail && !strcmp(path + len - tail, DELETED);

		if (deleted)
			path[len - tail] = '\0';
		if (path && library_suffix(basename(path)))
			add_verbs(path, deleted, &process->libraries);
		else if (path)
			add_to_stack(path, &process->stack);
	}
}

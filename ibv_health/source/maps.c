// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds libibverbs, its providers and the libraries above in the text of /proc/PID/maps. */
#include <inttypes.h>
#include <sys/sysmacros.h>

#include "model/software.h"
#include "source/maps.h"

#define DELETED " (deleted)"

static void add_library(const char *line, const char *path, bool deleted,
			const char *provider,
			struct mapped_libraries *libraries)
{
	unsigned int major = 0, minor = 0;
	uint64_t inode = 0;

	if (!provider && libraries->len == MAPS_MAX_LIBRARIES)
		return;
	vec_for_each(known, libraries)
		if (provider ? !strcmp(known->provider, provider) :
			       known->replaced == deleted &&
				       !strcmp(known->path, path))
			return;
	sscanf(line, "%*s %*s %*s %8x:%8x %" SCNu64, &major, &minor, &inode);
	*vec_push(libraries) = (struct mapped_library){
		.path = xstrdup(path),
		.release = software_release(path),
		.replaced = deleted,
		.provider = provider,
		.file_device = makedev(major, minor),
		.inode = inode,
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
			(struct stack_library){ family, software_version(path),
						xstrdup(path) };
}

void maps_find_libraries(char *text, struct process *process)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		char *path = strchr(line, '/');
		size_t len = path ? strlen(path) : 0, tail = strlen(DELETED);
		bool deleted =
			len > tail && !strcmp(path + len - tail, DELETED);
		const char *provider;

		if (!path || len >= PATH_MAX)
			continue;
		if (deleted)
			path[len - tail] = '\0';
		provider = software_provider(path);
		if (provider)
			add_library(line, path, deleted, provider,
				    &process->providers);
		else if (software_is_verbs(path))
			add_library(line, path, deleted, NULL,
				    &process->libraries);
		else
			add_to_stack(path, &process->stack);
	}
}

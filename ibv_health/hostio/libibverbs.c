// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Loads libibverbs, and forwards the verbs that the tool calls to it. */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>

#include <infiniband/verbs.h>

#include "base/alloc.h"
#include "hostio/libibverbs.h"

static pthread_once_t once = PTHREAD_ONCE_INIT;
static char *failure;

static void load(void)
{
	if (!dlopen(LIBIBVERBS_SONAME, RTLD_LAZY | RTLD_GLOBAL))
		failure = xstrdup(dlerror());
}

const char *libibverbs_load(void)
{
	pthread_once(&once, load);
	return failure;
}

void *libibverbs_symbol(const char *name, const char *version)
{
	return libibverbs_load() ? NULL : dlvsym(RTLD_DEFAULT, name, version);
}

char *libibverbs_path(void)
{
	void *handle = dlopen(LIBIBVERBS_SONAME, RTLD_LAZY);
	struct link_map *map;
	char *path = NULL;

	if (!handle)
		return NULL;
	if (!dlinfo(handle, RTLD_DI_LINKMAP, &map))
		path = realpath(map->l_name, NULL);
	dlclose(handle);
	return path;
}

const char *libibverbs_missing_verb(void)
{
	static const char *const names[] = {
#define VERB(type, name, ...) #name,
#include "hostio/verb_list.h"
#undef VERB
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!dlsym(RTLD_DEFAULT, names[i]))
			return names[i] + (*names[i] == '_');
	return NULL;
}

/* The search is the dynamic linker's, so LD_PRELOAD works as on any program. */
static void *find(const char *name)
{
	void *verb = dlsym(RTLD_DEFAULT, name);

	if (!verb)
		die(dlerror());
	return verb;
}

/* Hidden, or the providers would call these too. The brackets defeat verbs.h's macros. */
#define VERB(type, name, parameters, ...)                              \
	__attribute__((visibility("hidden"))) type(name) parameters    \
	{                                                              \
		return ((__typeof__(name) *)find(#name))(__VA_ARGS__); \
	}

#include "hostio/verb_list.h"

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * For LD_PRELOAD: sysfs as it is while devices go away. SKIP_PLAN has a letter
 * for each time that the entry SKIP_NAME comes up, and then starts again:
 *   .  it is returned
 *   x  it is skipped, and the entry that went away is returned
 *   2  it is returned twice
 */
#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct dirent *skipping_readdir(DIR *stream)
{
	struct dirent *(*real)(DIR *) = dlsym(RTLD_NEXT, "readdir");
	const char *name = getenv("SKIP_NAME"), *plan = getenv("SKIP_PLAN");
	static __thread struct dirent *again, gone;
	static __thread size_t times;
	struct dirent *entry = again;

	again = NULL;
	if (entry)
		return entry;
	entry = real(stream);
	if (!entry || !name || !plan || strcmp(entry->d_name, name))
		return entry;

	switch (plan[times++ % strlen(plan)]) {
	case 'x':
		snprintf(gone.d_name, sizeof(gone.d_name), "gone%zu", times);
		return &gone;
	case '2':
		again = entry;
		return entry;
	default:
		return entry;
	}
}

extern __typeof__(skipping_readdir) preloaded_readdir __asm__("readdir")
	__attribute__((alias("skipping_readdir")));

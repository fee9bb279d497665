// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Comparing and merging what is known of processes' libraries. */
#include <sys/param.h>

#include "base/text.h"
#include "model/process.h"

struct mapped_library *process_provider(const struct process *process,
					const char *name)
{
	vec_for_each(library, &process->providers)
		if (text_equal(library->provider, name))
			return library;
	return NULL;
}

/* Of several copies of libibverbs, the first stands for all. */
static struct mapped_library *counterpart(const struct process *process,
					  const struct mapped_library *library)
{
	if (library->provider)
		return process_provider(process, library->provider);
	return process->libraries.len ? process->libraries.at : NULL;
}

static struct stack_library *find_family(const struct process *process,
					 const char *family)
{
	vec_for_each(library, &process->stack)
		if (library->family == family)
			return library;
	return NULL;
}

static bool agrees(const struct process *process,
		   const struct mapped_library *library)
{
	const struct mapped_library *own = counterpart(process, library);

	return !own || (!strcmp(own->release ?: "", library->release ?: "") &&
			!number_changed(own->patched, library->patched));
}

bool process_libraries_agree(const struct process *a, const struct process *b)
{
	bool all = !b->libraries.len || agrees(a, b->libraries.at);

	vec_for_each(library, &b->providers)
		all = all && agrees(a, library);
	vec_for_each(library, &b->stack) {
		const struct stack_library *own =
			find_family(a, library->family);

		all = all && (!own || !own->version || !library->version ||
			      !strcmp(own->version, library->version));
	}
	return all;
}

static bool lacks(const struct process *process,
		  const struct mapped_library *library)
{
	const struct mapped_library *own = counterpart(process, library);

	return !own || own->patched.known < library->patched.known;
}

bool process_lacks_libraries(const struct process *to,
			     const struct process *from)
{
	bool any = to->read < from->read ||
		   (from->libraries.len && lacks(to, from->libraries.at));

	vec_for_each(library, &from->providers)
		any = any || lacks(to, library);
	vec_for_each(library, &from->stack) {
		const struct stack_library *own =
			find_family(to, library->family);

		any = any || !own || (!own->version && library->version);
	}
	return any;
}

static void add_library(struct process *process,
			const struct mapped_library *library)
{
	struct mapped_library *own = counterpart(process, library);

	if (!own) {
		own = library->provider ? vec_push(&process->providers) :
					  vec_push(&process->libraries);
		*own = *library;
		own->path = xstrdup(library->path);
		own->release = xstrdup(library->release);
	} else if (!own->patched.known) {
		own->patched = library->patched;
	}
}

void process_add_libraries(struct process *to, const struct process *from)
{
	to->read = MAX(to->read, from->read);
	if (from->libraries.len)
		add_library(to, from->libraries.at);
	vec_for_each(library, &from->providers)
		add_library(to, library);
	vec_for_each(library, &from->stack) {
		struct stack_library *own = find_family(to, library->family) ?:
						    vec_push(&to->stack);

		own->family = library->family;
		own->version = own->version ?: xstrdup(library->version);
		own->path = own->path ?: xstrdup(library->path);
	}
}

static int compare_pid(const void *pid, const void *process)
{
	return ORDER(*(const uint64_t *)pid,
		     ((const struct process *)process)->pid);
}

struct process *processes_find(const struct processes *processes, uint64_t pid)
{
	if (!processes->len)
		return NULL;
	return bsearch(&pid, processes->at, processes->len,
		       sizeof(*processes->at), compare_pid);
}

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Folds hosts' names as clush and Slurm do: "gpu[01-04,09],login1". */
#ifndef IBV_HEALTH_RENDER_HOSTLIST_H
#define IBV_HEALTH_RENDER_HOSTLIST_H

#include <stdio.h>

#include "base/vec.h"

/* As many as a line for people has. */
#define FEW_RANGES 8

struct hostlist {
	const char **at;
	size_t len, cap;
};

/* Names are added in natural order, and borrowed. One that repeats counts once. */
void hostlist_add(struct hostlist *list, const char *name);
/* For names that were added in any order. */
void hostlist_sort(struct hostlist *list);
/* Ends in ",..." if it has more ranges than most. */
void hostlist_print(FILE *out, const struct hostlist *list, size_t most);

#endif

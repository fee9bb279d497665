/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the names of a process's files tell of the libraries that it runs. */
#ifndef IBV_HEALTH_MODEL_SOFTWARE_H
#define IBV_HEALTH_MODEL_SOFTWARE_H

#include <stdbool.h>
#include <stdio.h>

#include "model/number.h"

/* A user chooses these names, so a longer version counts as unknown. */
#define SOFTWARE_MAX_VERSION 31

/* "libfabric", "ucx", "nccl", "rccl" or "nccl-net"; NULL for any other file. */
const char *software_family(const char *path);
/*
 * The release, as far as the file's or a directory's name tells it. Failing that,
 * the version of the library's interface, as "so.1.25.0". Else NULL.
 */
char *software_version(const char *path);
/* A copy of the version at the start of text, as "2.21.5"; or NULL. */
char *software_leading_version(const char *text);

bool software_is_verbs(const char *path);
/* The name of a provider in the table of drivers; NULL for any other file. */
const char *software_provider(const char *path);
/* Makes "65.0" from "libibverbs.so.1.18.65.0", and so for a provider; or NULL. */
char *software_release(const char *path);

/* Of a library that is known to have this patchset, or not to. */
static inline const char *software_patched_word(struct number patched)
{
	return patched.value ? "patched" : "stock";
}

/* Prints as much of "efa 44.0 (stock)" as is known. */
void software_print(FILE *out, const char *name, const char *version,
		    struct number patched);

#endif

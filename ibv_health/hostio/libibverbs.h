/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Loads libibverbs when a device is to be opened. Nothing else needs it. */
#ifndef IBV_HEALTH_HOSTIO_LIBIBVERBS_H
#define IBV_HEALTH_HOSTIO_LIBIBVERBS_H

#define LIBIBVERBS_SONAME "libibverbs.so.1"

/* Comes before any ibv_ call. Returns NULL, or the reason that it failed. */
const char *libibverbs_load(void);
/* Once it is loaded: a verb that only selftest calls, and that this release lacks; or NULL. */
const char *libibverbs_missing_verb(void);
/* Loads it, and returns a symbol that only some releases have, or NULL. */
void *libibverbs_symbol(const char *name, const char *version);
/* The real path of the one that would be loaded, or NULL. It does not stay loaded. */
char *libibverbs_path(void);

#endif

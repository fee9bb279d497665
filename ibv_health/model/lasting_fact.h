/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What holds for a while and is no counter: a port's addresses, a process that has
 * a device open, the verdict. The history keeps these beside its samples.
 */
#ifndef IBV_HEALTH_MODEL_LASTING_FACT_H
#define IBV_HEALTH_MODEL_LASTING_FACT_H

#include "base/vec.h"
#include "model/number.h"

/* The kinds; Documentation/history-format.md has the name and details of each. */
#define CIRCUMSTANCE_ADDRESSES "addresses"
#define CIRCUMSTANCE_EFA_VERSION "efa_version"
#define CIRCUMSTANCE_FAULT "fault"
#define CIRCUMSTANCE_HOLDER "holder"
#define CIRCUMSTANCE_PCIE_LINK "pcie_link"
#define CIRCUMSTANCE_ROLE "role"
#define CIRCUMSTANCE_UNSEEN "unseen"
#define CIRCUMSTANCE_VERDICT "verdict"

/* A holder's key for each library begins with this. */
#define LIBRARY_DETAIL "library:"

struct circumstance {
	/* These four tell it from the others. */
	char *kind; /* text, so that a later release's kinds pass through */
	char *device; /* empty for the whole host */
	struct number port;
	char *name;

	uint64_t since_ms; /* when it was first seen */
	bool earlier; /* it already held when the recorder first looked */
	struct strings details; /* each is KEY=VALUE */
};

/* In the order of circumstance_compare(). */
struct circumstances {
	struct circumstance *at;
	size_t len, cap;
};

int circumstance_compare(const void *a, const void *b);
struct circumstance *circumstances_find(const struct circumstances *all,
					const struct circumstance *key);
/* Finds it, or adds it in its place, which may move the others. */
struct circumstance *circumstances_get(struct circumstances *all,
				       const char *kind, const char *device,
				       struct number port, const char *name);
/* Adds a copy, in place of the one that it equals. */
void circumstances_put(struct circumstances *all,
		       const struct circumstance *from);
void circumstances_remove(struct circumstances *all, struct circumstance *one);
void circumstances_free(struct circumstances *all);

static inline bool circumstance_is(const struct circumstance *one,
				   const char *kind)
{
	return !strcmp(one->kind, kind);
}

/* An unknown value adds nothing. */
void circumstance_add_detail(struct circumstance *one, const char *key,
			     const char *value);
/* The first value of that key, or NULL. */
const char *circumstance_detail(const struct circumstance *one,
				const char *key);
/* An unknown number if it has no such detail. */
struct number circumstance_number(const struct circumstance *one,
				  const char *key);
/* When a fault began, which may be before this recorder first saw it. */
static inline uint64_t circumstance_began(const struct circumstance *one)
{
	return circumstance_number(one, "began").value ?: one->since_ms;
}

/* Makes "16 GT/s x8" of a PCIe link. */
char *circumstance_describe_pcie(const struct circumstance *one);
bool circumstance_same_details(const struct circumstance *a,
			       const struct circumstance *b);

#endif

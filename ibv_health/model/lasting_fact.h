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
#define FACT_ADDRESSES "addresses"
#define FACT_BOOT "boot"
#define FACT_DRIVER "driver"
#define FACT_EFA_OPENS "efa_opens"
#define FACT_EFA_SENT "efa_sent"
#define FACT_EFA_VERSION "efa_version"
#define FACT_FAULT "fault"
#define FACT_HOLDER "holder"
#define FACT_LEFT_OUT "left_out"
#define FACT_NETDEVS "netdevs"
#define FACT_PCIE_LINK "pcie_link"
#define FACT_RDMA_CORE "rdma_core"
#define FACT_ROLE "role"
#define FACT_UNSEEN "unseen"
#define FACT_VERDICT "verdict"

/* A holder's key for each library begins with this. */
#define LIBRARY_DETAIL "library:"

/* Of the name of a FACT_LEFT_OUT. */
#define LEFT_OUT_FORMAT \
	"the record leaves out some processes of %s: there were too many"

struct lasting_fact {
	/* These four tell it from the others. */
	char *kind; /* text, so that a later release's kinds pass through */
	char *device; /* empty for the whole host */
	struct number port;
	char *name;

	uint64_t since_ms; /* when it was first seen */
	bool earlier; /* it already held when the recorder first looked */
	struct strings details; /* each is KEY=VALUE */
};

/* In the order of lasting_fact_compare(). */
struct lasting_facts {
	struct lasting_fact *at;
	size_t len, cap;
};

int lasting_fact_compare(const void *a, const void *b);
struct lasting_fact *lasting_facts_find(const struct lasting_facts *all,
					const struct lasting_fact *key);
/* Finds it, or adds it in its place, which may move the others. */
struct lasting_fact *lasting_facts_get(struct lasting_facts *all,
				       const char *kind, const char *device,
				       struct number port, const char *name);
/* Adds a copy, in place of the one that it equals. */
void lasting_facts_put(struct lasting_facts *all,
		       const struct lasting_fact *from);
void lasting_facts_remove(struct lasting_facts *all, struct lasting_fact *one);
/* Of the whole host, and with no name; or NULL. */
const struct lasting_fact *
lasting_facts_of_host(const struct lasting_facts *all, const char *kind);
void lasting_fact_free(struct lasting_fact *one);
void lasting_facts_free(struct lasting_facts *all);

static inline bool lasting_fact_is(const struct lasting_fact *one,
				   const char *kind)
{
	return !strcmp(one->kind, kind);
}

/* An unknown value adds nothing. */
void lasting_fact_add_detail(struct lasting_fact *one, const char *key,
			     const char *value);
/* The first value of that key, or NULL. */
const char *lasting_fact_detail(const struct lasting_fact *one,
				const char *key);
/* An unknown number if it has no such detail. */
struct number lasting_fact_number(const struct lasting_fact *one,
				  const char *key);
/* When a fault began, which may be before this recorder first saw it. */
static inline uint64_t lasting_fact_began(const struct lasting_fact *one)
{
	return lasting_fact_number(one, "began").value ?: one->since_ms;
}

/* Makes "16 GT/s x8" of a PCIe link. */
char *lasting_fact_describe_pcie(const struct lasting_fact *one);
bool lasting_fact_same_details(const struct lasting_fact *a,
			       const struct lasting_fact *b);

#endif

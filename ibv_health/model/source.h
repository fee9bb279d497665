/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The sources of facts about a host, and how the reading of each went. */
#ifndef IBV_HEALTH_MODEL_SOURCE_H
#define IBV_HEALTH_MODEL_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

#include "model/doctor_step.h"

enum source_id {
#define SOURCE(id, ...) SOURCE_##id,
#include "model/source_list.h"
#undef SOURCE
	SOURCES
};

typedef uint64_t source_set;

#define SOURCE_BIT(id) (1ULL << (id))
#define ALL_SOURCES (~0ULL >> (64 - SOURCES))
#define FROM(id) SOURCE_BIT(SOURCE_##id)

/* For commands that need less than a verdict. A read may cost a firmware query. */
#define FROM_LINKS (FROM(PORTS) | FROM(LINK) | FROM(LINK_LAYER))
#define FROM_LISTING (FROM_LINKS | FROM(IDENTITY) | FROM(ADDRESSES))
#define FROM_TOPOLOGY                                                      \
	(FROM(BUS) | FROM(ROLE) | FROM(NETDEV) | FROM(BOND) | FROM(RATE) | \
	 FROM(UVERBS))
/* These open devices. */
#define FROM_HEALTH (FROM(OPEN) | FROM(HEALTH))
#define FROM_SPEED (FROM(OPEN) | FROM(SPEED))
#define FROM_VERBS (FROM_HEALTH | FROM(SPEED))

/* The struct that a source fills in. */
enum source_scope {
	SCOPE_HOST,
	/* These two ask the driver, so a device's are read one after another. */
	SCOPE_DEVICE,
	SCOPE_PORT,
	/* A device's setup, which is read whether or not the device answers. */
	SCOPE_SETUP,
	SCOPE_PROCESS,
};

enum source_period {
	PERIOD_EVERY_ROUND,
	PERIOD_SLOWLY, /* every ten seconds, and on a change */
	PERIOD_RARELY, /* every ten seconds at most, whatever changes */
	PERIOD_ON_CHANGE, /* of the devices or of a link, and every five minutes */
};

enum source_use {
	USE_CHECK = 1 << 0, /* and so doctor, watch and record */
	USE_DOCTOR = 1 << 1,
	USE_VERSIONS = 1 << 2,
	USE_RECORD = 1 << 3, /* for the history; no verdict rests on it */
};

struct source_info {
	const char *name;
	enum source_scope scope;
	enum source_period period;
	unsigned int uses;
	enum doctor_step step;
	const char *subject;
};

extern const struct source_info source_infos[SOURCES];

/* A source that is in none of these sets was not asked. */
struct source_status {
	source_set read;
	source_set failed; /* it is not there, or none of it could be read */
	source_set late; /* it gave no answer by the deadline */
	source_set absent; /* it was asked, and does not apply or is forbidden */
	source_set busy; /* a lock was taken, so its last reading stands */
};

/* In rising order. The set is evaluated once. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration */
#define for_each_source(id, set)                                   \
	for (source_set id, id##_rest = (set)&ALL_SOURCES;         \
	     id##_rest && (id = __builtin_ctzll(id##_rest), true); \
	     id##_rest &= id##_rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

source_set sources_for(unsigned int uses);

/* These two are constants to the compiler, and are used for every port. */
static inline source_set sources_of_scope(enum source_scope wanted)
{
	source_set set = 0;

#define SOURCE(id, name, scope, ...) \
	set |= (source_set)(SCOPE_##scope == wanted) << SOURCE_##id;
#include "model/source_list.h"
#undef SOURCE
	return set;
}

static inline source_set sources_of_period(enum source_period wanted)
{
	source_set set = 0;

#define SOURCE(id, name, scope, period, ...) \
	set |= (source_set)(PERIOD_##period == wanted) << SOURCE_##id;
#include "model/source_list.h"
#undef SOURCE
	return set;
}

#endif

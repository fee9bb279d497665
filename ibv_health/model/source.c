// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The table of sources, and sets of them. */
#include "model/source.h"

enum {
	CHECK = USE_CHECK,
	DOCTOR = USE_DOCTOR,
	VERSIONS = USE_VERSIONS,
	RECORD = USE_RECORD,
};

_Static_assert(SOURCES <= 64, "a source_set has a bit for each");

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a term of the sum */
#define SOURCE(id, name, scope, ...) +(SCOPE_##scope == SCOPE_PROCESS)
_Static_assert(0
#include "model/source_list.h"
		       == 1,
	       "a process's job reads SOURCE_PROCESS alone: add fields to that");
#undef SOURCE

const struct source_info source_infos[SOURCES] = {
#define SOURCE(id, name, scope, period, uses, step, subject) \
	{ #name, SCOPE_##scope, PERIOD_##period, uses, STEP_##step, subject },
#include "model/source_list.h"
#undef SOURCE
};

source_set sources_for(unsigned int uses)
{
	source_set set = 0;

	for (enum source_id id = 0; id < SOURCES; id++)
		set |= source_infos[id].uses & uses ? SOURCE_BIT(id) : 0;
	return set;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What goes into the file that everyone may read, and what into the other. */
#include "history/format.h"

static bool is_among(const char *word, const char *const *words)
{
	while (*words && strcmp(*words, word))
		words++;
	return *words;
}

bool part_has_fact(enum history_part part, const struct lasting_fact *one)
{
	static const char *const of_users[] = {
		FACT_HOLDER,   FACT_EFA_OPENS, FACT_EFA_VERSION,
		FACT_LEFT_OUT, FACT_UNSEEN,    NULL
	};
	/* With these, "versions" needs no counters to be read. */
	static const char *const of_both[] = { FACT_BOOT, FACT_DRIVER,
					       FACT_EFA_SENT, FACT_RDMA_CORE,
					       NULL };

	if (is_among(one->kind, of_users))
		return part == PART_HOLDERS;
	return part == PART_PORTS || is_among(one->kind, of_both);
}

bool part_has_event(enum history_part part, const struct event *event)
{
	static const char *const of_users[] = { EVENT_DEVICE_OPENED,
						EVENT_DEVICE_CLOSED,
						EVENT_EFA_VERSION,
						EVENT_HOLDERS_LEFT_OUT, NULL };

	return is_among(event->code, of_users) == (part == PART_HOLDERS);
}

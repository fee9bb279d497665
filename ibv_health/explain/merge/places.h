/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* From the names and addresses in a job's errors to hosts and ports. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_PLACES_H
#define IBV_HEALTH_EXPLAIN_MERGE_PLACES_H

#include "explain/explanation.h"

/* Adds each place in the records that the end may be. */
void places_of_end(const struct explanation *explanation,
		   const struct log_end *end, struct places *places);
/*
 * The one place that it is: in the records, or else a stranger. Of several, that with
 * the device of the other end. With no summary if the line does not name this end.
 */
struct place place_of_end(struct explanation *explanation,
			  const struct log_end *end, const char *other_device);
/* NULL if the place is no one port of the records. */
const struct port_summary *place_port(const struct place *place);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* From the accounts of a job's nodes to its suspects and victims. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_SUSPECTS_H
#define IBV_HEALTH_EXPLAIN_MERGE_SUSPECTS_H

#include "explain/explanation.h"

/* Sorts the accounts. peer is an address, or NULL for the one that they name. */
void explain(struct accounts *accounts, const char *peer,
	     struct explanation *explanation);
void explanation_free(struct explanation *explanation);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Lists the uverbs entries, for the sources that need them. */
#ifndef IBV_HEALTH_SOURCE_UVERBS_H
#define IBV_HEALTH_SOURCE_UVERBS_H

#include "source/read_context.h"

/* The members of a struct uverbs_node that own memory. */
extern const struct field uverbs_node_fields[];

/* Those of the selected devices, with their names; with_rdev adds that. */
void uverbs_list(const struct selection *selection, bool with_rdev,
		 struct uverbs_nodes *nodes);

#endif

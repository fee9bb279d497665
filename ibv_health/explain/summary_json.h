/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A node's summary in the JSON of explain, which another run reads back. */
#ifndef IBV_HEALTH_EXPLAIN_SUMMARY_JSON_H
#define IBV_HEALTH_EXPLAIN_SUMMARY_JSON_H

#include "explain/node_summary.h"
#include "model/json.h"

/* The value of "record": all but the users, which the document has anyway. */
struct json_object *summary_to_json(const struct node_summary *summary);
/* Fills in a zeroed summary. Returns NULL, or what is wrong with the document. */
const char *summary_from_json(struct json_object *document,
			      struct node_summary *summary);

#endif

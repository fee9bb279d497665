/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A node's account in the JSON of explain, which another run reads back. */
#ifndef IBV_HEALTH_EXPLAIN_SUMMARY_JSON_H
#define IBV_HEALTH_EXPLAIN_SUMMARY_JSON_H

#include "explain/node_summary.h"
#include "model/json.h"

/* The value of "record": all but the uses, which the document has anyway. */
struct json_object *record_to_json(const struct account *account);
/* Fills in a zeroed account. Returns NULL, or what is wrong with the document. */
const char *record_from_json(struct json_object *document,
			     struct account *account);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Carries a struct, by its table of fields, from one run to another in JSON. */
#ifndef IBV_HEALTH_SAVED_ANSWER_JSON_H
#define IBV_HEALTH_SAVED_ANSWER_JSON_H

#include "model/json.h"
#include "source/fields.h"

#define ANSWER_KEY(owner, member) FIELD(owner, member, .key = #member)

/* What is 0, unknown or empty is left out. */
struct json_object *answer_to_json(const struct field *fields,
				   const void *owner);
/* Fills in a zeroed struct, as far as it can. False if a value has another type. */
bool answer_from_json(const struct field *fields, struct json_object *object,
		      void *owner);

/* Each gives NULL or 0 for what is absent or of another type. */
struct json_object *json_member(struct json_object *object, const char *key);
const char *json_string(struct json_object *value);
size_t json_length(struct json_object *value);

#endif

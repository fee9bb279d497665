// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Carries a struct, by its table of fields, from one run to another in JSON. */
#include <sys/param.h>

#include "saved/answer_json.h"

/* Larger values are cut to this, so that the sum of two cannot overflow. */
#define MAX_VALUE (1ULL << 60)

static void put_field(struct json_object *object, const struct field *field,
		      const void *owner)
{
	const void *member = field_in(field, owner);
	const struct strings *strings = member;
	const struct field_list *list = member;
	struct number number = field_number(field, owner);
	struct json_object *array;

	if (field->type == FIELD_INTEGER)
		number = number_if_nonzero(number.value);
	if (field->word) {
		json_put_text(object, field->key, field->word(number));
	} else if (number.known && field->hex_digits) {
		json_put_hex(object, field->key, number, field->hex_digits);
	} else if (number.known) {
		json_put_number(object, field->key, number);
	} else if (field->type == FIELD_TEXT && *(char *const *)member) {
		json_put_text(object, field->key, *(char *const *)member);
	} else if (field->type == FIELD_STRINGS && strings->len) {
		json_put_strings(object, field->key, strings);
	} else if (field->type == FIELD_LIST && list->len) {
		array = json_put_array(object, field->key);
		for (size_t i = 0; i < list->len; i++)
			json_append(array,
				    answer_to_json(field->owned,
						   list->at + i * field->size));
	}
}

struct json_object *answer_to_json(const struct field *fields,
				   const void *owner)
{
	struct json_object *object = json_object_new_object();

	for_each_field(field, fields)
		put_field(object, field, owner);
	return object;
}

struct json_object *json_member(struct json_object *object, const char *key)
{
	struct json_object *value = NULL;

	json_object_object_get_ex(object, key, &value);
	return value;
}

const char *json_string(struct json_object *value)
{
	return json_object_is_type(value, json_type_string) ?
		       json_object_get_string(value) :
		       NULL;
}

size_t json_length(struct json_object *value)
{
	return json_object_is_type(value, json_type_array) ?
		       json_object_array_length(value) :
		       0;
}

static bool take_list(const struct field *field, struct json_object *array,
		      struct field_list *list)
{
	bool ok = json_object_is_type(array, json_type_array);

	list->cap = list->len = json_length(array);
	list->at = list->len ? xcalloc(list->len, field->size) : NULL;
	for (size_t i = 0; i < list->len; i++)
		ok &= answer_from_json(field->owned,
				       json_object_array_get_idx(array, i),
				       list->at + i * field->size);
	return ok;
}

static void set_number(const struct field *field, uint64_t value, void *member)
{
	if (field->type == FIELD_NUMBER)
		*(struct number *)member = number_of(value);
	else if (field->size == sizeof(uint64_t))
		*(uint64_t *)member = value;
	else if (field->size == sizeof(bool))
		*(bool *)member = value;
	else
		*(unsigned int *)member = MIN(value, INT_MAX);
}

static bool take_field(const struct field *field, struct json_object *value,
		       void *member)
{
	if (field->word) {
		set_number(field, field->from_word(json_string(value)), member);
		return true;
	}
	if (!value)
		return true;
	if (field->hex_digits) {
		set_number(field, strtoull(json_string(value) ?: "", NULL, 16),
			   member);
		return json_string(value);
	}
	switch (field->type) {
	case FIELD_TEXT:
		return (*(char **)member = xstrdup(json_string(value)));
	case FIELD_STRINGS:
		for (size_t i = 0; i < json_length(value); i++)
			strings_add(
				member,
				xstrdup(json_string(json_object_array_get_idx(value, i)) ?:
						""));
		return json_object_is_type(value, json_type_array);
	case FIELD_LIST:
		return take_list(field, value, member);
	default:
		set_number(field, MIN(json_object_get_uint64(value), MAX_VALUE),
			   member);
		return json_object_is_type(value, json_type_int);
	}
}

bool answer_from_json(const struct field *fields, struct json_object *object,
		      void *owner)
{
	bool ok = json_object_is_type(object, json_type_object);

	for_each_field(field, fields)
		ok &= take_field(field, json_member(object, field->key),
				 field_in(field, owner));
	return ok;
}

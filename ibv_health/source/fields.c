// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads and frees the members that a table of fields describes. */
#include "source/fields.h"

struct number field_number(const struct field *field, const void *owner)
{
	const void *member = field_in(field, owner);

	if (field->type == FIELD_NUMBER)
		return *(const struct number *)member;
	if (field->type != FIELD_INTEGER)
		return NUMBER_UNKNOWN;
	if (field->size == sizeof(bool))
		return number_of(*(const bool *)member);
	return number_of(field->size == sizeof(uint32_t) ?
				 *(const uint32_t *)member :
				 *(const uint64_t *)member);
}

void field_clear(const struct field *field, void *owner)
{
	void *member = field_in(field, owner);
	struct field_list *list = member;

	if (field->type == FIELD_NUMBER) {
		*(struct number *)member = NUMBER_UNKNOWN;
		return;
	}
	if (field->type == FIELD_LIST) {
		for (size_t i = 0; i < list->len; i++)
			fields_clear(field->owned, list->at + i * field->size);
		vec_free(list);
		return;
	}
	if (field->type == FIELD_TEXT)
		free(*(char **)member);
	else if (field->type == FIELD_STRINGS)
		strings_free(member);
	memset(member, 0, field->size);
}

void fields_clear(const struct field *fields, void *owner)
{
	for_each_field(field, fields)
		field_clear(field, owner);
}

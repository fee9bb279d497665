/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The members that a source fills in. One table of them serves the transfer
 * from the reading process, freeing, JSON and Prometheus.
 */
#ifndef IBV_HEALTH_SOURCE_FIELDS_H
#define IBV_HEALTH_SOURCE_FIELDS_H

#include <stddef.h>

#include "base/vec.h"
#include "model/number.h"

enum field_type {
	FIELD_END,
	FIELD_INTEGER, /* or an enum or a bool; never negative */
	FIELD_CONSTANT, /* a pointer that is the same in both processes */
	FIELD_NUMBER,
	FIELD_TEXT,
	FIELD_STRINGS,
	FIELD_LIST, /* a vector of structs */
};

/* A table of these ends with an empty one. */
struct field {
	enum field_type type;
	size_t offset, size;
	/*
	 * Of a list: the members of an element. One that is left out arrives zeroed.
	 * The first, a text, is the label of their gauges.
	 */
	const struct field *owned;

	/* For a member of a device or a port: its key in JSON. */
	const char *key;
	const char *(*word)(struct number number); /* shows a number as a word */
	uint64_t (*from_word)(
		const char *word); /* and reads it back; it takes NULL too */
	int hex_digits; /* or in hexadecimal */
	/* For a number of a port: its gauge, in base units of so many each. */
	unsigned int scale;
	const char *metric, *help;
};

#define FIELD_MEMBER(owner, member) (((struct owner *)NULL)->member)
/* clang-format off */
/* Any other type, such as a struct or a pointer, fails the build. */
#define FIELD(owner, member, ...)                                        \
	{ .type = _Generic(FIELD_MEMBER(owner, member),                  \
			   struct number: FIELD_NUMBER,                  \
			   char *: FIELD_TEXT,                           \
			   struct strings: FIELD_STRINGS,                \
			   bool: FIELD_INTEGER,                          \
			   int: FIELD_INTEGER,                           \
			   uint32_t: FIELD_INTEGER,                      \
			   uint64_t: FIELD_INTEGER),                     \
	  .offset = offsetof(struct owner, member),                      \
	  .size = sizeof(FIELD_MEMBER(owner, member)), __VA_ARGS__ }
/* For a pointer to const, which must lead into the program's own tables. */
#define CONSTANT(owner, member)                                          \
	{ .type = _Generic(FIELD_MEMBER(owner, member),                  \
			   const __typeof__(*FIELD_MEMBER(owner, member)) *: \
				FIELD_CONSTANT),                         \
	  .offset = offsetof(struct owner, member), .size = sizeof(void *) }
#define LIST(owner, member, element_fields, ...)                         \
	{ .type = FIELD_LIST, .offset = offsetof(struct owner, member),  \
	  .size = sizeof(*FIELD_MEMBER(owner, member).at),               \
	  .owned = (element_fields), __VA_ARGS__ }
#define FIELDS(...) ((const struct field[]){ __VA_ARGS__, {} })
/* clang-format on */

/* What a list's vector looks like, whatever its elements. */
struct __attribute__((may_alias)) field_list {
	char *at;
	size_t len, cap;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration */
#define for_each_field(it, fields) \
	for (const struct field *it = (fields); it && (it)->type; (it)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline void *field_in(const struct field *field, const void *owner)
{
	return (char *)owner + field->offset;
}

/* The value of a number or an integer; unknown for any other type. */
struct number field_number(const struct field *field, const void *owner);

/* Each frees the members, and leaves them unknown. */
void field_clear(const struct field *field, void *owner);
void fields_clear(const struct field *fields, void *owner);

#endif

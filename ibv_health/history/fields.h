/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The fields of a line in a history's files. Inline, since they are most of the reading. */
#ifndef IBV_HEALTH_HISTORY_FIELDS_H
#define IBV_HEALTH_HISTORY_FIELDS_H

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/number.h"

#define FIELD_ESCAPE_SIZE sizeof("\\xff")

/* How a byte of text is written. */
static inline const char *field_escape(char buf[FIELD_ESCAPE_SIZE], char c)
{
	if (c < ' ' || c >= 0x7f || c == '\\') {
		snprintf(buf, FIELD_ESCAPE_SIZE, "\\x%02x", (unsigned char)c);
	} else {
		buf[0] = c;
		buf[1] = '\0';
	}
	return buf;
}

/* The rest of a line. After the first fault, every field is empty. */
struct fields {
	char *next;
	const char *fault;
};

static inline void fields_fail(struct fields *fields, const char *fault)
{
	fields->fault = fields->fault ?: fault;
	fields->next = NULL;
}

static inline char *take_field(struct fields *fields)
{
	static char nothing[1];
	char *field = fields->next, *end;

	if (!field) {
		fields_fail(fields, "a field is missing");
		return nothing;
	}
	end = strchrnul(field, '\t');
	fields->next = *end ? end + 1 : NULL;
	*end = '\0';
	return field;
}

static inline char *take_text(struct fields *fields)
{
	char *text = take_field(fields), *out = strchr(text, '\\');

	for (const char *in = out; in;) {
		unsigned long byte = (unsigned char)*in++;

		if (byte == '\\') {
			if (in[0] != 'x' || !isxdigit((unsigned char)in[1]) ||
			    !isxdigit((unsigned char)in[2]))
				fields_fail(fields, "a bad escape");
			byte = fields->fault ?
				       0 :
				       strtoul((char[]){ in[1], in[2], 0 },
					       NULL, 16);
			in += byte ? 3 : 0;
		}
		*out++ = (char)byte;
		if (!byte)
			break;
	}
	return text;
}

/* One that may end in "+", if marked is not NULL. With parse_u64(), reading a history takes far longer. */
static inline struct number take_marked_number(struct fields *fields,
					       bool *marked)
{
	char *text = fields->next, *end = text;
	struct number number = NUMBER_UNKNOWN;
	bool overflows = false;

	if (marked)
		*marked = false;
	if (!text) {
		fields_fail(fields, "a field is missing");
		return number;
	}
	for (; *end >= '0' && *end <= '9'; end++) {
		overflows |=
			__builtin_mul_overflow(number.value, 10, &number.value);
		overflows |= __builtin_add_overflow(number.value, *end - '0',
						    &number.value);
	}
	number.known = end > text;
	end += !number.known && *end == '-';
	if (marked && end > text && *end == '+') {
		*marked = true;
		end++;
	}
	if (overflows || end == text || (*end && *end != '\t')) {
		fields_fail(fields, "a bad number");
		return NUMBER_UNKNOWN;
	}
	fields->next = *end ? end + 1 : NULL;
	return number;
}

static inline struct number take_number(struct fields *fields)
{
	return take_marked_number(fields, NULL);
}

static inline uint64_t take_at_most(struct fields *fields, uint64_t max)
{
	struct number number = take_number(fields);

	if (number.known && number.value <= max)
		return number.value;
	fields_fail(fields, "a number out of range");
	return 0;
}

#endif

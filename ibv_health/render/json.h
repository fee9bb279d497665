/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Building JSON in which the unknown is null and the host's text is safe. */
#ifndef IBV_HEALTH_RENDER_JSON_H
#define IBV_HEALTH_RENDER_JSON_H

#include <json.h>
#include <stdio.h>

#include "model/number.h"

#define JSON_SCHEMA 1

/* An object that starts with "schema". */
struct json_object *json_document(void);

/* NULL is null. */
struct json_object *json_text(const char *text);
/* Keys may come from the host too. Each takes over value, and returns it. */
struct json_object *json_put(struct json_object *object, const char *key,
			     struct json_object *value);
struct json_object *json_append(struct json_object *array,
				struct json_object *value);

/* NULL and the empty string are both null. */
void json_put_text(struct json_object *object, const char *key,
		   const char *text);
void json_put_number(struct json_object *object, const char *key,
		     struct number number);
/* As "0x00ff", with so many digits. */
void json_put_hex(struct json_object *object, const char *key,
		  struct number number, int digits);
void json_put_bool(struct json_object *object, const char *key, bool value);
/* With so many decimals; null if it is not finite. */
void json_put_real(struct json_object *object, const char *key, double value,
		   int decimals);
/* Each returns the new, empty member. */
struct json_object *json_put_array(struct json_object *object, const char *key);
struct json_object *json_put_object(struct json_object *object,
				    const char *key);

/* Each prints and frees it: indented, or on one line. */
void json_print(FILE *out, struct json_object *document);
void json_print_line(FILE *out, struct json_object *document);
/*
 * The same with one more member: an array whose count items are made one at a
 * time, so that a cluster's worth is never in memory together.
 */
void json_print_with_array(FILE *out, struct json_object *document,
			   const char *key, size_t count,
			   struct json_object *(*item)(const void *context,
						       size_t index),
			   const void *context);

/* A document on one line, followed by arrays whose items are freed as they go. */
struct json_line {
	FILE *out;
	const char *separator; /* NULL before the first array */
};

struct json_line json_line_start(FILE *out, struct json_object *document);
void json_line_array(struct json_line *line, const char *key);
void json_line_item(struct json_line *line, struct json_object *item);
void json_line_end(struct json_line *line);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Building JSON in which the unknown is null and the host's text is safe. */
#ifndef IBV_HEALTH_MODEL_JSON_H
#define IBV_HEALTH_MODEL_JSON_H

#include <json.h>
#include <stdio.h>

#include "base/vec.h"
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
/* A bool that may be unknown. */
void json_put_truth(struct json_object *object, const char *key,
		    struct number truth);
/* With so many decimals; null if it is not finite. */
void json_put_real(struct json_object *object, const char *key, double value,
		   int decimals);
void json_put_strings(struct json_object *object, const char *key,
		      const struct strings *strings);
/* Each returns the new, empty member. */
struct json_object *json_put_array(struct json_object *object, const char *key);
struct json_object *json_put_object(struct json_object *object,
				    const char *key);

/* Each prints and frees it: indented, or on one line. */
void json_print(FILE *out, struct json_object *document);
void json_print_line(FILE *out, struct json_object *document);
/* On one line and with no spaces, for what crosses a network. */
void json_print_compact(FILE *out, struct json_object *document);

typedef struct json_object *json_item_fn(const void *context, size_t index);

struct json_items {
	size_t count;
	json_item_fn *make;
	const void *context;
};

/*
 * An array whose items are made one at a time as the document is printed, so
 * that a cluster's worth is in memory only as text. items must last so long.
 */
void json_put_items(struct json_object *document, const char *key,
		    struct json_items *items);

#endif

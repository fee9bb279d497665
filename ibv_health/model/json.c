// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Building JSON in which the unknown is null and the host's text is safe. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/parse.h"
#include "base/text.h"
#include "model/json.h"

#define LINE (JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE)
#define INDENTED (LINE | JSON_C_TO_STRING_PRETTY)

/* To json-c NULL is null, so a failed allocation must not get through. */
static struct json_object *made(struct json_object *value)
{
	if (!value)
		die("out of memory");
	return value;
}

struct json_object *json_document(void)
{
	struct json_object *document = made(json_object_new_object());

	json_put_number(document, "schema", number_of(JSON_SCHEMA));
	return document;
}

struct json_object *json_text(const char *text)
{
	struct json_object *value;
	char *safe;

	if (!text)
		return NULL;
	safe = text_for_json(text);
	value = made(json_object_new_string(safe));
	free(safe);
	return value;
}

struct json_object *json_put(struct json_object *object, const char *key,
			     struct json_object *value)
{
	char *safe = text_for_json(key);

	if (json_object_object_add(made(object), safe, value))
		die("out of memory");
	free(safe);
	return value;
}

struct json_object *json_append(struct json_object *array,
				struct json_object *value)
{
	if (json_object_array_add(array, value))
		die("out of memory");
	return value;
}

void json_put_text(struct json_object *object, const char *key,
		   const char *text)
{
	json_put(object, key, text && *text ? json_text(text) : NULL);
}

void json_put_number(struct json_object *object, const char *key,
		     struct number number)
{
	json_put(object, key,
		 number.known ? made(json_object_new_uint64(number.value)) :
				NULL);
}

void json_put_hex(struct json_object *object, const char *key,
		  struct number number, int digits)
{
	char text[FORMAT_SIZE];

	snprintf(text, sizeof(text), "0x%0*" PRIx64, digits, number.value);
	json_put_text(object, key, number.known ? text : NULL);
}

void json_put_bool(struct json_object *object, const char *key, bool value)
{
	json_put(object, key, made(json_object_new_boolean(value)));
}

void json_put_truth(struct json_object *object, const char *key,
		    struct number truth)
{
	json_put(object, key,
		 truth.known ? json_object_new_boolean(truth.value) : NULL);
}

void json_put_real(struct json_object *object, const char *key, double value,
		   int decimals)
{
	char *text = xasprintf("%.*f", decimals, value);

	json_put(object, key,
		 isfinite(value) ? made(json_object_new_double_s(value, text)) :
				   NULL);
	free(text);
}

struct json_object *json_put_array(struct json_object *object, const char *key)
{
	return json_put(object, key, made(json_object_new_array()));
}

void json_put_strings(struct json_object *object, const char *key,
		      const struct strings *strings)
{
	struct json_object *array = json_put_array(object, key);

	vec_for_each(text, strings)
		json_append(array, json_text(*text));
}

struct json_object *json_put_object(struct json_object *object, const char *key)
{
	return json_put(object, key, made(json_object_new_object()));
}

static const char *serialize(struct json_object *value, int flags)
{
	const char *text = json_object_to_json_string_ext(value, flags);

	if (!text)
		die("out of memory");
	return text;
}

void json_print(FILE *out, struct json_object *document)
{
	fprintf(out, "%s\n", serialize(document, INDENTED));
	json_object_put(document);
}

void json_print_line(FILE *out, struct json_object *document)
{
	fprintf(out, "%s\n", serialize(document, LINE));
	json_object_put(document);
}

void json_print_compact(FILE *out, struct json_object *document)
{
	fprintf(out, "%s\n",
		serialize(document, JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(document);
}

/* json-c calls this for each index, and gets the item in its place. */
static int serialize_item(struct json_object *index, struct printbuf *buf,
			  int level, int flags)
{
	const struct json_items *items = json_object_get_userdata(index);
	struct json_object *item =
		items->make(items->context, json_object_get_int64(index));
	const char *text = serialize(item, flags & LINE);
	int len = printbuf_memappend(buf, text, strlen(text));

	json_object_put(item);
	return len;
}

void json_put_items(struct json_object *document, const char *key,
		    struct json_items *items)
{
	struct json_object *array = json_put_array(document, key);

	for (size_t i = 0; i < items->count; i++)
		json_object_set_serializer(
			json_append(array, made(json_object_new_int64(i))),
			serialize_item, items, NULL);
}

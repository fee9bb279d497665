// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Growing arrays. */
#include "base/vec.h"

void *vec_grow(void *at, size_t len, size_t *cap, size_t size)
{
	if (!at || len == *cap) {
		*cap = *cap ? 2 * *cap : 1;
		at = xreallocarray(at, *cap, size);
	}
	memset((char *)at + len * size, 0, size);
	return at;
}

void bytes_add(struct bytes *bytes, const void *data, size_t len)
{
	if (len >= bytes->cap - bytes->len) {
		bytes->cap = bytes->len + bytes->len / 8 + len + 256;
		bytes->at = xreallocarray(bytes->at, bytes->cap, 1);
	}
	memcpy(bytes->at + bytes->len, data, len);
	bytes->len += len;
}

void strings_add(struct strings *strings, char *text)
{
	*vec_push(strings) = text;
}

void strings_copy(struct strings *to, const struct strings *from)
{
	vec_for_each(text, from)
		strings_add(to, xstrdup(*text));
}

void strings_move(struct strings *to, struct strings *from)
{
	vec_for_each(text, from)
		strings_add(to, *text);
	vec_free(from);
}

bool strings_have(const struct strings *strings, const char *text)
{
	vec_for_each(known, strings)
		if (!strcmp(*known, text))
			return true;
	return false;
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *strings)
{
	vec_sort(strings, compare_strings);
}

void strings_free(struct strings *strings)
{
	vec_for_each(text, strings)
		free(*text);
	vec_free(strings);
}

int strings_natural_order(const void *a, const void *b)
{
	return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

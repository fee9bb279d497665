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

void strings_add(struct strings *strings, char *text)
{
	*vec_push(strings) = text;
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

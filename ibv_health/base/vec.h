/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Growing arrays. A zeroed one is empty; a push may move the elements. */
#ifndef IBV_HEALTH_BASE_VEC_H
#define IBV_HEALTH_BASE_VEC_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): types and declarations */
#define VEC(type)                \
	struct {                 \
		type *at;        \
		size_t len, cap; \
	}

#define vec_for_each(it, vec)                        \
	for (__typeof__(&*(vec)->at) it = (vec)->at; \
	     it && it < (vec)->at + (vec)->len; it++)

/* Each run of neighbours, from first up to end, in which every end meets the condition. */
#define vec_for_each_run(first, end, vec, condition)                       \
	for (__typeof__(&*(vec)->at) first = (vec)->at, end = first;       \
	     first && first < (vec)->at + (vec)->len && ({                 \
		     while (++end < (vec)->at + (vec)->len && (condition)) \
			     ;                                             \
		     true;                                                 \
	     });                                                           \
	     first = end)

/*
 * An element that meets the condition, or NULL. The search begins at index hint and
 * goes round, so it is over at once where two vectors are in the same order.
 */
#define vec_find(it, vec, hint, condition)                                   \
	({                                                                   \
		__typeof__(&*(vec)->at) it = NULL;                           \
		for (size_t vec_i = 0; !it && vec_i < (vec)->len; vec_i++) { \
			it = &(vec)->at[((hint) + vec_i) % (vec)->len];      \
			it = (condition) ? it : NULL;                        \
		}                                                            \
		it;                                                          \
	})

/* Takes out the elements that meet the condition, after dispose has had each. */
#define vec_remove_if(it, vec, condition, dispose)           \
	do {                                                 \
		size_t vec_kept = 0;                         \
		vec_for_each(it, vec) {                      \
			if (condition)                       \
				dispose;                     \
			else                                 \
				(vec)->at[vec_kept++] = *it; \
		}                                            \
		(vec)->len = vec_kept;                       \
	} while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Appends a zeroed element and returns its address. */
#define vec_push(vec)                                             \
	((vec)->at = vec_grow((vec)->at, (vec)->len, &(vec)->cap, \
			      sizeof(*(vec)->at)),                \
	 &(vec)->at[(vec)->len++])

#define vec_sort(vec, compare)                                               \
	((vec)->len ?                                                        \
		 qsort((vec)->at, (vec)->len, sizeof(*(vec)->at), compare) : \
		 (void)0)

/* For a comparison function: -1, 0 or 1. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#define vec_free(vec) (free((vec)->at), (void)memset((vec), 0, sizeof(*(vec))))

void *vec_grow(void *at, size_t len, size_t *cap, size_t size) NONNULL;

/* Bytes that grow at their end. */
struct bytes {
	char *at;
	size_t len, cap;
};

/* Leaves room for a NUL behind them. There may be thousands, so little is spare. */
void bytes_add(struct bytes *bytes, const void *data, size_t len);

/* A vector that owns its strings. */
struct strings {
	char **at;
	size_t len, cap;
};

/* Takes over text. */
void strings_add(struct strings *strings, char *text);
void strings_copy(struct strings *to, const struct strings *from);
/* Appends the strings of from, which is left empty. */
void strings_move(struct strings *to, struct strings *from);
bool strings_have(const struct strings *strings, const char *text);
void strings_sort(struct strings *strings);
void strings_free(struct strings *strings);

/* For vec_sort() of any strings: mlx5_2 comes before mlx5_10. */
int strings_natural_order(const void *a, const void *b);

#endif

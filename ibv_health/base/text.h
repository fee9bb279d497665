/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Making untrusted bytes safe to print, and saved text uniform to parse. */
#ifndef IBV_HEALTH_BASE_TEXT_H
#define IBV_HEALTH_BASE_TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* What is not a printable character becomes \xNN. */
char *text_printable(const char *text);
void text_print(FILE *out, const char *text);
/* The same for JSON, which has escapes of its own for ASCII's controls. */
char *text_for_json(const char *text);
/* Returns how many bytes fit in the columns, and takes their width from those. */
size_t text_fit(const char *text, unsigned int *columns);

/*
 * Makes len bytes and a final NUL, as an editor, terminal or mail program saved
 * them, a string of lines that end in \n. The syntax of all that we parse is
 * ASCII, so NULs and terminal escapes go, and whatever else is neither ASCII nor
 * a letter of a name becomes a space.
 */
void text_normalize(char *bytes, size_t len);

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);
/* Returns what follows prefix, in any letter case, or NULL. */
char *text_after(const char *text, const char *prefix);
/* Compares letters and digits only, in any case: "Link Up" is "link_up". */
bool text_same_word(const char *a, const char *b);
/* Whether both are known and equal. */
bool text_equal(const char *a, const char *b);

static inline const char *plural(unsigned long long count)
{
	return count == 1 ? "" : "s";
}

#endif

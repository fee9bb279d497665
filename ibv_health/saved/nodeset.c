// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Sets of hosts as clush and dshbak fold them: "gpu[01-04,09],login1". */
#include <ctype.h>
#include <errno.h>
#include <limits.h>

#include "saved/nodeset.h"

struct range {
	unsigned long first, last, step;
	int digits; /* "01" has two */
};

static bool take_number(const char **text, unsigned long *value)
{
	size_t len = strspn(*text, "0123456789");

	*value = strtoul(*text, NULL, 10);
	*text += len;
	return len && len <= 9;
}

/* "7", "01-16" or "1-9/2" */
static bool take_range(const char **text, struct range *range)
{
	const char *start = *text;

	*range = (struct range){ .step = 1 };
	if (!take_number(text, &range->first))
		return false;
	range->digits = *text - start;
	range->last = range->first;
	if (**text == '-' && (++*text, !take_number(text, &range->last)))
		return false;
	if (**text == '/' && (++*text, !take_number(text, &range->step)))
		return false;
	return range->step && range->first <= range->last;
}

static bool is_name_char(char c)
{
	return isalnum((unsigned char)c) || !isascii(c) ||
	       (c && strchr("-._", c));
}

/*
 * name holds len bytes of a host's name, and *text the rest of its pattern, up to
 * a comma or the end. Leaves *text there.
 */
static int expand(char name[NAME_MAX + 1], size_t len, const char **text,
		  struct strings *names)
{
	const char *ranges, *after;
	struct range range;
	int err = 0;

	while (is_name_char(**text) && len < NAME_MAX - 9)
		name[len++] = *(*text)++;
	if (**text != '[') {
		if (!len || (**text && **text != ','))
			return EINVAL;
		strings_add(names, xstrndup(name, len));
		return names->len > NODESET_MAX ? E2BIG : 0;
	}

	ranges = *text;
	after = strchr(ranges, ']');
	if (!after || len >= NAME_MAX - 9)
		return EINVAL;
	while (!err && ranges != after) {
		ranges++;
		if (!take_range(&ranges, &range) ||
		    (ranges != after && *ranges != ','))
			return EINVAL;
		for (unsigned long n = range.first; !err && n <= range.last;
		     n += range.step) {
			*text = after + 1;
			err = expand(name,
				     len + sprintf(name + len, "%0*lu",
						   range.digits, n),
				     text, names);
		}
	}
	return err;
}

int nodeset_expand(const char *text, struct strings *names)
{
	struct strings found = {};
	char name[NAME_MAX + 1];
	int err;

	do
		err = expand(name, 0, &text, &found);
	while (!err && *text++);
	if (!err)
		strings_move(names, &found);
	strings_free(&found);
	return err;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Folds hosts' names as clush and Slurm do: "gpu[01-04,09],login1". */
#include <ctype.h>

#include "base/text.h"
#include "render/hostlist.h"

#define MAX_DIGITS 9

/* A name around its last number. */
struct parts {
	const char *name, *number, *tail;
	unsigned long value;
};

void hostlist_add(struct hostlist *list, const char *name)
{
	if (!list->len || strcmp(list->at[list->len - 1], name))
		*vec_push(list) = name;
}

void hostlist_sort(struct hostlist *list)
{
	struct hostlist all = *list;

	*list = (struct hostlist){};
	vec_sort(&all, strings_natural_order);
	vec_for_each(name, &all)
		hostlist_add(list, *name);
	vec_free(&all);
}

static struct parts split(const char *name)
{
	struct parts parts = { .name = name, .tail = name + strlen(name) };

	while (parts.tail > name && !isdigit((unsigned char)parts.tail[-1]))
		parts.tail--;
	parts.number = parts.tail;
	while (parts.number > name && parts.tail - parts.number < MAX_DIGITS &&
	       isdigit((unsigned char)parts.number[-1]))
		parts.number--;
	parts.value = strtoul(parts.number, NULL, 10);
	return parts;
}

static int digits(struct parts parts)
{
	return (int)(parts.tail - parts.number);
}

static bool is_kin(struct parts a, struct parts b)
{
	return digits(a) && digits(b) &&
	       a.number - a.name == b.number - b.name &&
	       !strncmp(a.name, b.name, a.number - a.name) &&
	       !strcmp(a.tail, b.tail);
}

/* "9" and "10", or "09" and "10", but not "9" and "010". */
static bool follows(struct parts a, struct parts b)
{
	return is_kin(a, b) && b.value == a.value + 1 &&
	       (digits(a) == digits(b) ||
		(*a.number != '0' && *b.number != '0'));
}

void hostlist_print(FILE *out, const struct hostlist *list, size_t most)
{
	bool open = false;

	for (size_t i = 0, last; i < list->len; i = last + 1) {
		struct parts first = split(list->at[i]), end = first;
		bool more;

		for (last = i; last + 1 < list->len &&
			       follows(end, split(list->at[last + 1]));)
			end = split(list->at[++last]);
		more = --most && last + 1 < list->len &&
		       is_kin(first, split(list->at[last + 1]));
		fputs(i ? "," : "", out);
		if (!open) {
			open = more || last > i;
			text_print(out,
				   format_path("%.*s%s",
					       (int)(first.number - first.name),
					       first.name, open ? "[" : ""));
		}
		fprintf(out, "%.*s", digits(first), first.number);
		if (last > i)
			fprintf(out, "-%.*s", digits(end), end.number);
		if (more)
			continue;
		fputs(open ? "]" : "", out);
		text_print(out, first.tail);
		open = false;
		if (!most && last + 1 < list->len) {
			fputs(",...", out);
			break;
		}
	}
}

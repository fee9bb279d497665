// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The sorted list of circumstances, and their details. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/lasting_fact.h"

int circumstance_compare(const void *a, const void *b)
{
	const struct circumstance *x = a, *y = b;
	int order = strcmp(x->device, y->device);

	order = order ?: ORDER(x->port.known, y->port.known);
	order = order ?: ORDER(x->port.value, y->port.value);
	order = order ?: strcmp(x->kind, y->kind);
	return order ?: strverscmp(x->name, y->name);
}

struct circumstance *circumstances_find(const struct circumstances *all,
					const struct circumstance *key)
{
	if (!all->len)
		return NULL;
	return bsearch(key, all->at, all->len, sizeof(*key),
		       circumstance_compare);
}

struct circumstance *circumstances_get(struct circumstances *all,
				       const char *kind, const char *device,
				       struct number port, const char *name)
{
	const struct circumstance key = { .kind = (char *)kind,
					  .device = (char *)device,
					  .port = port,
					  .name = (char *)name };
	struct circumstance *one = circumstances_find(all, &key);

	if (one)
		return one;
	for (one = vec_push(all);
	     one > all->at && circumstance_compare(one - 1, &key) > 0; one--)
		*one = one[-1];
	*one = (struct circumstance){ .kind = xstrdup(kind),
				      .device = xstrdup(device),
				      .port = port,
				      .name = xstrdup(name) };
	return one;
}

void circumstances_put(struct circumstances *all,
		       const struct circumstance *from)
{
	struct circumstance *to = circumstances_get(
		all, from->kind, from->device, from->port, from->name);

	to->since_ms = from->since_ms;
	to->earlier = from->earlier;
	strings_free(&to->details);
	vec_for_each(detail, &from->details)
		strings_add(&to->details, xstrdup(*detail));
}

static void circumstance_free(struct circumstance *one)
{
	free(one->kind);
	free(one->device);
	free(one->name);
	strings_free(&one->details);
}

void circumstances_remove(struct circumstances *all, struct circumstance *one)
{
	circumstance_free(one);
	all->len--;
	memmove(one, one + 1, (all->at + all->len - one) * sizeof(*one));
}

void circumstances_free(struct circumstances *all)
{
	vec_for_each(one, all)
		circumstance_free(one);
	vec_free(all);
}

void circumstance_add_detail(struct circumstance *one, const char *key,
			     const char *value)
{
	if (value)
		strings_add(&one->details, xasprintf("%s=%s", key, value));
}

const char *circumstance_detail(const struct circumstance *one, const char *key)
{
	vec_for_each(detail, &one->details) {
		const char *rest = text_after(*detail, key);

		if (rest && *rest == '=')
			return rest + 1;
	}
	return NULL;
}

struct number circumstance_number(const struct circumstance *one,
				  const char *key)
{
	uint64_t value;

	return parse_u64(circumstance_detail(one, key) ?: "", &value) ?
		       number_of(value) :
		       NUMBER_UNKNOWN;
}

/* A speed in MT/s reads as one in Mb/s does: 2500 is "2.5". */
char *circumstance_describe_pcie(const struct circumstance *one)
{
	return xasprintf("%s GT/s x%" PRIu64,
			 format_gbps(circumstance_number(one, "mts").value),
			 circumstance_number(one, "lanes").value);
}

bool circumstance_same_details(const struct circumstance *a,
			       const struct circumstance *b)
{
	if (a->details.len != b->details.len)
		return false;
	for (size_t i = 0; i < a->details.len; i++)
		if (strcmp(a->details.at[i], b->details.at[i]))
			return false;
	return true;
}

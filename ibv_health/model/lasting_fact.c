// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The sorted list of lasting facts, and their details. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/lasting_fact.h"

int lasting_fact_compare(const void *a, const void *b)
{
	const struct lasting_fact *x = a, *y = b;
	int order = strcmp(x->device, y->device);

	order = order ?: ORDER(x->port.known, y->port.known);
	order = order ?: ORDER(x->port.value, y->port.value);
	order = order ?: strcmp(x->kind, y->kind);
	return order ?: strverscmp(x->name, y->name);
}

struct lasting_fact *lasting_facts_find(const struct lasting_facts *all,
					const struct lasting_fact *key)
{
	if (!all->len)
		return NULL;
	return bsearch(key, all->at, all->len, sizeof(*key),
		       lasting_fact_compare);
}

const struct lasting_fact *
lasting_facts_of_host(const struct lasting_facts *all, const char *kind)
{
	return lasting_facts_find(all,
				  &(struct lasting_fact){ .kind = (char *)kind,
							  .device = (char *)"",
							  .name = (char *)"" });
}

struct lasting_fact *lasting_facts_get(struct lasting_facts *all,
				       const char *kind, const char *device,
				       struct number port, const char *name)
{
	const struct lasting_fact key = { .kind = (char *)kind,
					  .device = (char *)device,
					  .port = port,
					  .name = (char *)name };
	size_t low = 0, high = all->len;
	struct lasting_fact *one;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		int order = lasting_fact_compare(&all->at[middle], &key);

		if (!order)
			return &all->at[middle];
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	(void)vec_push(all);
	one = &all->at[low];
	memmove(one + 1, one, (all->len - 1 - low) * sizeof(*one));
	*one = (struct lasting_fact){ .kind = xstrdup(kind),
				      .device = xstrdup(device),
				      .port = port,
				      .name = xstrdup(name) };
	return one;
}

void lasting_facts_put(struct lasting_facts *all,
		       const struct lasting_fact *from)
{
	struct lasting_fact *to = lasting_facts_get(
		all, from->kind, from->device, from->port, from->name);

	to->since_ms = from->since_ms;
	to->earlier = from->earlier;
	strings_free(&to->details);
	vec_for_each(detail, &from->details)
		strings_add(&to->details, xstrdup(*detail));
}

void lasting_fact_free(struct lasting_fact *one)
{
	free(one->kind);
	free(one->device);
	free(one->name);
	strings_free(&one->details);
}

void lasting_facts_remove(struct lasting_facts *all, struct lasting_fact *one)
{
	lasting_fact_free(one);
	all->len--;
	memmove(one, one + 1, (all->at + all->len - one) * sizeof(*one));
}

void lasting_facts_free(struct lasting_facts *all)
{
	vec_for_each(one, all)
		lasting_fact_free(one);
	vec_free(all);
}

void lasting_fact_add_detail(struct lasting_fact *one, const char *key,
			     const char *value)
{
	if (value)
		strings_add(&one->details, xasprintf("%s=%s", key, value));
}

const char *lasting_fact_detail(const struct lasting_fact *one, const char *key)
{
	vec_for_each(detail, &one->details) {
		const char *rest = text_after(*detail, key);

		if (rest && *rest == '=')
			return rest + 1;
	}
	return NULL;
}

struct number lasting_fact_number(const struct lasting_fact *one,
				  const char *key)
{
	uint64_t value;

	return parse_u64(lasting_fact_detail(one, key) ?: "", &value) ?
		       number_of(value) :
		       NUMBER_UNKNOWN;
}

/* A speed in MT/s reads as one in Mb/s does: 2500 is "2.5". */
char *lasting_fact_describe_pcie(const struct lasting_fact *one)
{
	return xasprintf("%s GT/s x%" PRIu64,
			 format_gbps(lasting_fact_number(one, "mts").value),
			 lasting_fact_number(one, "lanes").value);
}

bool lasting_fact_same_details(const struct lasting_fact *a,
			       const struct lasting_fact *b)
{
	if (a->details.len != b->details.len)
		return false;
	for (size_t i = 0; i < a->details.len; i++)
		if (strcmp(a->details.at[i], b->details.at[i]))
			return false;
	return true;
}

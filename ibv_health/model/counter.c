// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Counter readings, and their arithmetic. */
#include "model/counter.h"

bool counter_member(const char *name, char member[MEMBER_SIZE])
{
	return sscanf(name, MEMBER_COUNTER "%15[^:]", member) == 1;
}

bool counter_implies_wide(const char *name)
{
	return !strncmp(name, "unicast_", strlen("unicast_"));
}

bool counter_is_saturated(const struct counter *counter, bool wide)
{
	const struct counter_info *info = counter->info;

	if (counter->wrap_bits)
		return false;
	if (counter->source != SOURCE_COUNTERS)
		return counter->source == SOURCE_EXT_COUNTERS &&
		       number_is(counter->reading, UINT64_MAX);
	if (!info->bits || (wide && info->role != ROLE_NONE))
		return number_is(counter->reading, UINT64_MAX);
	return number_is(counter->reading, (1ULL << info->bits) - 1);
}

/* A wide counter's fall from the lower half of its range is far more likely a reset. */
static bool has_wrapped(uint64_t before, const struct counter *now)
{
	unsigned int bits = now->wrap_bits;

	return bits && !(before >> bits) &&
	       (bits <= 16 || before >> (bits - 1));
}

struct rise counter_rise(struct number before, const struct counter *now)
{
	uint64_t amount = now->reading.value - before.value;

	if (!before.known || !now->reading.known)
		return (struct rise){ RISE_UNKNOWN, 0 };
	if (now->reading.value >= before.value)
		return (struct rise){ now->saturated ? RISE_SATURATED :
						       RISE_EXACT,
				      amount };
	if (has_wrapped(before.value, now))
		return (struct rise){ RISE_EXACT,
				      amount + (1ULL << now->wrap_bits) };
	return (struct rise){ RISE_AFTER_RESET, now->reading.value };
}

struct counter *counters_add(struct counters *counters,
			     const struct driver *driver, const char *name,
			     enum source_id source)
{
	struct counter *counter = vec_push(counters);

	counter->name = xstrdup(name);
	counter->info = counter_info(driver, name);
	counter->wrap_bits = counter_wrap_bits(driver, name, source);
	counter->source = source;
	return counter;
}

struct counter *counters_find(const struct counters *counters, const char *name)
{
	vec_for_each(counter, counters)
		if (!strcmp(counter->name, name))
			return counter;
	return NULL;
}

const struct counter *counters_find_role(const struct counters *counters,
					 enum counter_role role)
{
	const struct counter *best = NULL;

	vec_for_each(counter, counters)
		if (counter->info->role == role && counter->reading.known &&
		    (!best || counter->info < best->info))
			best = counter;
	return best;
}

void counters_free(struct counters *counters)
{
	vec_for_each(counter, counters)
		free(counter->name);
	vec_free(counters);
}

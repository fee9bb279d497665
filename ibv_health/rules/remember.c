// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Compares a host's counters with the remembered ones, and remembers them. */
#include <inttypes.h>

#include "base/text.h"
#include "rules/counter_limits.h"
#include "rules/judge.h"

/* A port that is not seen is kept this long, or for the flap window. */
#define KEEP_UNSEEN_MS (24 * 3600 * 1000)
/* Bounds the memory of a link that flaps without end. */
#define MAX_DROPS 256

struct comparison {
	const struct policy *policy;
	struct read_time time;
	struct report *report;
	size_t earlier; /* findings that were there before this reading */
};

static bool is_watched(const struct counter_info *info)
{
	return info->grade != GRADE_NONE || info->role == ROLE_RX_PACKETS ||
	       info->role == ROLE_TX_PACKETS;
}

static struct delta delta_since(const struct remembered *old,
				const struct counter *counter)
{
	const struct counter *before =
		counters_find(&old->counters, counter->name);

	return counter_delta(before ? before->reading : NUMBER_UNKNOWN,
			     counter);
}

static struct number packets_since(const struct remembered *old,
				   const struct counters *counters)
{
	struct number total = NUMBER_UNKNOWN;

	for (enum counter_role role = ROLE_RX_PACKETS; role <= ROLE_TX_PACKETS;
	     role++) {
		const struct counter *counter =
			counters_find_role(counters, role);
		struct delta delta;

		if (!counter)
			continue;
		delta = delta_since(old, counter);
		if (delta.kind != DELTA_EXACT)
			return NUMBER_UNKNOWN;
		total = number_of(total.value + delta.amount);
	}
	return total;
}

/* The newest finding takes the place of an earlier one for the same counter. */
static void supersede(const struct comparison *c)
{
	struct finding *all = c->report->findings.at,
		       *newest = &all[c->report->findings.len - 1];

	for (struct finding *old = all; old < all + c->earlier; old++) {
		if (old->code == newest->code &&
		    old->port.value == newest->port.value &&
		    text_equal(old->device, newest->device) &&
		    text_equal(old->counter, newest->counter)) {
			finding_free(old);
			*old = *newest;
			c->report->findings.len--;
			return;
		}
	}
}

static void add_drops(const struct comparison *c, struct remembered *old,
		      uint64_t count)
{
	const struct flap_limits *limits = &c->policy->flaps;
	uint64_t now = c->time.end_ms;
	size_t kept = 0;

	vec_for_each(drop, &old->drops)
		if (drop->time_ms + limits->window_ms > now ||
		    drop->time_ms + limits->warning_ms > now)
			old->drops.at[kept++] = *drop;
	old->drops.len = kept;
	if (!count)
		return;
	if (kept >= MAX_DROPS) {
		old->drops.at[1].count += old->drops.at[0].count;
		memmove(old->drops.at, old->drops.at + 1,
			--old->drops.len * sizeof(struct drop));
	}
	/* After a gap longer than the window, no two of them need lie in it. */
	if (now - old->time_ms > limits->window_ms &&
	    now - old->time_ms > limits->warning_ms)
		count = 1;
	*vec_push(&old->drops) =
		(struct drop){ now, count < UINT32_MAX ? count : UINT32_MAX };
}

static void compare(const struct comparison *c, struct remembered *old,
		    const struct device *device, const struct port *port)
{
	const struct counters *counters =
		port ? &port->counters : &device->counters;
	const struct interval interval = { device, port,
					   c->time.end_ms - old->time_ms,
					   packets_since(old, counters) };
	/* Each source misses some drops, and none invents any. */
	uint64_t drops = port && old->up && port->state.known &&
			 port->phys_state.known &&
			 port->phys_state.value != PORT_PHYS_LINK_UP &&
			 !port_is_up(port);

	vec_for_each(counter, counters) {
		enum counter_grade grade = counter_info(counter->name)->grade;
		struct delta delta;

		if (grade == GRADE_NONE)
			continue;
		delta = delta_since(old, counter);
		if (delta.kind == DELTA_RESET) {
			report_add(c->report, FINDING_COUNTER_RESET,
				   device->name, old->port,
				   "%s fell to %" PRIu64, counter->name,
				   counter->reading.value)
				->counter = xstrdup(counter->name);
			supersede(c);
		} else if (grade == GRADE_LINK_DOWN) {
			drops = delta.amount > drops ? delta.amount : drops;
		} else if (delta.amount &&
			   judge_rise(&interval, counter, delta,
				      &c->policy->counters, c->report)) {
			supersede(c);
		}
	}
	add_drops(c, old, drops);
}

/* A counter that cannot be read now keeps its last reading, so no rise is lost. */
static void remember(struct remembered *slot, const struct counters *counters,
		     const struct port *port, uint64_t time_ms)
{
	slot->time_ms = time_ms;
	if (port && port->state.known && port->phys_state.known)
		slot->up = port_is_up(port);
	vec_for_each(counter, counters) {
		struct counter *kept;

		if (!counter->reading.known ||
		    !is_watched(counter_info(counter->name)))
			continue;
		kept = (struct counter *)counters_find(&slot->counters, counter->name) ?:
			       counters_add(&slot->counters, counter->name,
					    counter->source);
		kept->reading = counter->reading;
	}
}

static void update(const struct comparison *c, struct memory *memory,
		   struct memory *added, const char *key,
		   const struct device *device, const struct port *port)
{
	const struct counters *counters =
		port ? &port->counters : &device->counters;
	struct number num = port ? number_of(port->num) : NUMBER_UNKNOWN;
	struct remembered *slot = memory_find(memory, key, num);

	if (!port && !counters->len)
		return;
	/* A concurrent run may have read later than we did, and stored first. */
	if (slot && slot->time_ms > c->time.start_ms)
		return;
	if (slot) {
		compare(c, slot, device, port);
	} else {
		slot = vec_push(&added->ports);
		slot->device = xstrdup(key);
		slot->port = num;
	}
	remember(slot, counters, port, c->time.end_ms);
}

void judge_counters(const struct host *host, const struct policy *policy,
		    struct memory *memory, struct read_time time,
		    struct report *report)
{
	const struct comparison c = { policy, time, report,
				      report->findings.len };
	struct memory next = {};
	struct strings keys = {};

	if (host->boot_id && !text_equal(host->boot_id, memory->boot_id)) {
		memory_free(memory);
		memory->boot_id = xstrdup(host->boot_id);
	}

	device_keys(host, &keys);
	vec_for_each(device, &host->devices) {
		const char *key = keys.at[device - host->devices.at];

		if (device->read != READ_DONE || device->is_smi)
			continue;
		update(&c, memory, &next, key, device, NULL);
		vec_for_each(port, &device->ports)
			update(&c, memory, &next, key, device, port);
	}
	strings_free(&keys);

	vec_for_each(slot, &memory->ports) {
		if (slot->time_ms + KEEP_UNSEEN_MS > time.end_ms ||
		    slot->time_ms + policy->flaps.window_ms > time.end_ms)
			*vec_push(&next.ports) = *slot;
		else
			remembered_free(slot);
	}
	vec_free(&memory->ports);
	memory->ports = next.ports;
	memory_sort(memory);
}

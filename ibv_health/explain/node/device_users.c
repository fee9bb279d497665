// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* From a history's circumstances to who used the devices, and to their addresses. */
#include <sys/param.h>

#include "base/text.h"
#include "explain/node/device_users.h"

enum {
	MAX_USES = 1024,
	/* An answer stays short on a host with an address for each container. */
	MAX_ADDRESSES = 16,
	/* Processes that are alike, and come this soon after another, are one use. */
	JOIN_MS = 60 * 1000,
};

static struct use use_of(const struct circumstance *holder, uint64_t closed_ms)
{
	struct use use = {
		.device = xstrdup(holder->device),
		.command = xstrdup(circumstance_detail(holder, "command")),
		.user = xstrdup(circumstance_detail(holder, "user") ?:
					circumstance_detail(holder, "uid")),
		.job = xstrdup(circumstance_detail(holder, "job")),
		.scheduler = xstrdup(circumstance_detail(holder, "scheduler")),
		.pid = strtoull(holder->name, NULL, 10),
		.processes = 1,
		.libraries_seen = !circumstance_detail(holder, "libraries"),
		.opened_earlier = holder->earlier,
		.opened_ms = holder->since_ms,
		.closed_ms = closed_ms,
	};

	vec_for_each(detail, &holder->details)
		if (text_after(*detail, LIBRARY_DETAIL) && strchr(*detail, '='))
			strings_add(&use.libraries,
				    xstrdup(*detail + strlen(LIBRARY_DETAIL)));
	strings_sort(&use.libraries);
	return use;
}

static void add_limit(struct account *account, char *text)
{
	if (strings_have(&account->limits, text))
		free(text);
	else
		strings_add(&account->limits, text);
}

static void add_use(struct account *account, struct use use)
{
	vec_for_each(old, &account->uses) {
		if (strcmp(old->device, use.device) ||
		    use_compare_software(old, &use) ||
		    (old->closed_ms &&
		     old->closed_ms + JOIN_MS < use.opened_ms))
			continue;
		old->processes++;
		old->opened_earlier |= use.opened_earlier;
		old->opened_ms = MIN(old->opened_ms, use.opened_ms);
		old->closed_ms = old->closed_ms ? use.closed_ms : 0;
		use_free(&use);
		return;
	}
	if (account->uses.len == MAX_USES) {
		use_free(account->uses.at);
		memmove(account->uses.at, account->uses.at + 1,
			--account->uses.len * sizeof(use));
		add_limit(
			account,
			xstrdup("only the last 1024 uses of devices are listed"));
	}
	*vec_push(&account->uses) = use;
}

/* One that was lost in the window is still the one that an error names. */
static void add_addresses(const struct circumstance *one, struct strings *to)
{
	vec_for_each(detail, &one->details) {
		const char *address = strchr(*detail, '=');

		if (address && to->len < MAX_ADDRESSES &&
		    !strings_have(to, address + 1))
			strings_add(to, xstrdup(address + 1));
	}
}

static void add_reported(const struct circumstance *one,
			 struct account *account)
{
	if (one->earlier || one->since_ms < account->first_ms)
		return;
	vec_for_each(row, &account->reported)
		if (!strcmp(row->device, one->device) &&
		    !strcmp(row->version, one->name))
			return;
	*vec_push(&account->reported) =
		(struct reported){ xstrdup(one->device), xstrdup(one->name),
				   one->since_ms };
}

static void take(struct usage *usage, const struct circumstance *one,
		 struct account *account)
{
	struct port_account *port =
		account_find_port(account, one->device, one->port);

	if (circumstance_is(one, CIRCUMSTANCE_HOLDER) && port) {
		const struct circumstance *was =
			circumstances_find(&usage->holders, one);
		struct circumstance first = *one;

		/* A recorder that starts again sees the same process anew. */
		first.since_ms = was ? was->since_ms : one->since_ms;
		first.earlier = was ? was->earlier : one->earlier;
		circumstances_put(&usage->holders, &first);
	} else if (circumstance_is(one, CIRCUMSTANCE_ADDRESSES)) {
		if (port || !*one->device)
			add_addresses(one, port ? &port->addresses :
						  &account->addresses);
	} else if (circumstance_is(one, CIRCUMSTANCE_EFA_VERSION) && port) {
		add_reported(one, account);
	} else if (circumstance_is(one, CIRCUMSTANCE_UNSEEN)) {
		add_limit(account, xasprintf("the recorder could not see %s",
					     one->name));
	}
}

void usage_add(struct usage *usage, const struct sample *sample,
	       struct account *account)
{
	struct circumstances *holders = &usage->holders;
	bool changed = sample->circumstances_changed || !usage->last_ms;

	for (size_t i = 0; changed && i < holders->len;) {
		struct circumstance *holder = &holders->at[i];

		if (circumstances_find(&sample->circumstances, holder)) {
			i++;
			continue;
		}
		/* One that ended in a gap was last seen before it. */
		add_use(account,
			use_of(holder, events_find(&sample->events, EVENT_GAP) ?
					       usage->last_ms :
					       sample->time_ms));
		circumstances_remove(holders, holder);
	}
	if (changed)
		vec_for_each(one, &sample->circumstances)
			take(usage, one, account);
	usage->recorded |= sample->circumstances.len;
	usage->last_ms = sample->time_ms;
}

static bool is_of_a_port(const struct account *account, const char *address)
{
	vec_for_each(port, &account->ports)
		if (strings_have(&port->addresses, address))
			return true;
	return false;
}

void usage_finish(struct usage *usage, struct account *account)
{
	vec_for_each(holder, &usage->holders)
		add_use(account, use_of(holder, 0));
	circumstances_free(&usage->holders);
	vec_remove_if(address, &account->addresses,
		      is_of_a_port(account, *address), free(*address));
	if (usage->last_ms && !usage->recorded)
		add_limit(
			account,
			xstrdup("its recorder kept no addresses and no processes"));
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* From a history's lasting facts to who used the devices, and to their addresses. */
#include <sys/param.h>

#include "base/text.h"
#include "explain/node/device_users.h"

enum {
	MAX_USERS = 1024,
	/* An answer stays short on a host with an address for each container. */
	MAX_ADDRESSES = 16,
	/* Processes that are alike, and come this soon after another, are one user. */
	JOIN_MS = 60 * 1000,
};

static struct device_user user_of(const struct lasting_fact *holder,
				  uint64_t closed_ms)
{
	struct device_user user = {
		.device = xstrdup(holder->device),
		.command = xstrdup(lasting_fact_detail(holder, "command")),
		.login = xstrdup(lasting_fact_detail(holder, "user") ?:
					 lasting_fact_detail(holder, "uid")),
		.job = xstrdup(lasting_fact_detail(holder, "job")),
		.scheduler = xstrdup(lasting_fact_detail(holder, "scheduler")),
		.pid = strtoull(holder->name, NULL, 10),
		.processes = 1,
		.libraries_seen = !lasting_fact_detail(holder, "libraries"),
		.opened_earlier = holder->earlier,
		.opened_ms = holder->since_ms,
		.closed_ms = closed_ms,
	};

	vec_for_each(detail, &holder->details)
		if (text_after(*detail, LIBRARY_DETAIL) && strchr(*detail, '='))
			strings_add(&user.libraries,
				    xstrdup(*detail + strlen(LIBRARY_DETAIL)));
	strings_sort(&user.libraries);
	return user;
}

static void add_limit(struct node_summary *summary, char *text)
{
	if (strings_have(&summary->limits, text))
		free(text);
	else
		strings_add(&summary->limits, text);
}

static void add_user(struct node_summary *summary, struct device_user user)
{
	vec_for_each(old, &summary->users) {
		if (strcmp(old->device, user.device) ||
		    device_user_compare_software(old, &user) ||
		    (old->closed_ms &&
		     old->closed_ms + JOIN_MS < user.opened_ms))
			continue;
		old->processes++;
		old->opened_earlier |= user.opened_earlier;
		old->opened_ms = MIN(old->opened_ms, user.opened_ms);
		old->closed_ms = old->closed_ms ? user.closed_ms : 0;
		device_user_free(&user);
		return;
	}
	if (summary->users.len == MAX_USERS) {
		device_user_free(summary->users.at);
		memmove(summary->users.at, summary->users.at + 1,
			--summary->users.len * sizeof(user));
		add_limit(
			summary,
			xstrdup("only the last 1024 uses of devices are listed"));
	}
	*vec_push(&summary->users) = user;
}

/* An address that the port lost in the window is kept: an error may still name it. */
static void add_addresses(const struct lasting_fact *one, struct strings *to)
{
	vec_for_each(detail, &one->details) {
		const char *address = strchr(*detail, '=');

		if (address && to->len < MAX_ADDRESSES &&
		    !strings_have(to, address + 1))
			strings_add(to, xstrdup(address + 1));
	}
}

static void add_reported(const struct lasting_fact *one,
			 struct node_summary *summary)
{
	if (one->earlier || one->since_ms < summary->first_ms)
		return;
	vec_for_each(version, &summary->reported)
		if (!strcmp(version->device, one->device) &&
		    !strcmp(version->version, one->name))
			return;
	*vec_push(&summary->reported) =
		(struct reported_version){ xstrdup(one->device),
					   xstrdup(one->name), one->since_ms };
}

static void take(struct user_tracker *users, const struct lasting_fact *one,
		 struct node_summary *summary)
{
	struct port_summary *port =
		node_summary_find_port(summary, one->device, one->port);

	if (lasting_fact_is(one, FACT_HOLDER) && port) {
		const struct lasting_fact *was =
			lasting_facts_find(&users->holders, one);
		struct lasting_fact first = *one;

		/* A recorder that starts again sees the same process anew. */
		first.since_ms = was ? was->since_ms : one->since_ms;
		first.earlier = was ? was->earlier : one->earlier;
		lasting_facts_put(&users->holders, &first);
	} else if (lasting_fact_is(one, FACT_ADDRESSES)) {
		if (port || !*one->device)
			add_addresses(one, port ? &port->addresses :
						  &summary->addresses);
	} else if (lasting_fact_is(one, FACT_EFA_VERSION) && port) {
		add_reported(one, summary);
	} else if (lasting_fact_is(one, FACT_UNSEEN)) {
		add_limit(summary, xasprintf("the recorder could not see %s",
					     one->name));
	}
}

void user_tracker_add(struct user_tracker *users, const struct sample *sample,
		      struct node_summary *summary)
{
	struct lasting_facts *holders = &users->holders;
	bool changed = sample->facts_changed || !users->last_ms;

	for (size_t i = 0; changed && i < holders->len;) {
		struct lasting_fact *holder = &holders->at[i];

		if (lasting_facts_find(&sample->facts, holder)) {
			i++;
			continue;
		}
		/*
		 * A process that ended during a gap is dated by the sample before
		 * the gap.
		 */
		add_user(summary, user_of(holder, events_find(&sample->events,
							      EVENT_GAP) ?
							  users->last_ms :
							  sample->time_ms));
		lasting_facts_remove(holders, holder);
	}
	if (changed)
		vec_for_each(one, &sample->facts)
			take(users, one, summary);
	users->recorded |= sample->facts.len;
	users->last_ms = sample->time_ms;
}

static bool is_of_a_port(const struct node_summary *summary,
			 const char *address)
{
	vec_for_each(port, &summary->ports)
		if (strings_have(&port->addresses, address))
			return true;
	return false;
}

void user_tracker_finish(struct user_tracker *users,
			 struct node_summary *summary)
{
	vec_for_each(holder, &users->holders)
		add_user(summary, user_of(holder, 0));
	lasting_facts_free(&users->holders);
	vec_remove_if(address, &summary->addresses,
		      is_of_a_port(summary, *address), free(*address));
	if (users->last_ms && !users->recorded)
		add_limit(
			summary,
			xstrdup("its recorder kept no addresses and no processes"));
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* From a history's lasting facts to who used the devices, and to their addresses. */
#include "explain/node/device_users.h"

enum {
	MAX_USERS = 1024,
	/* An answer stays short on a host with an address for each container. */
	MAX_ADDRESSES = 256,
};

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
	if (one->earlier || one->since_ms < summary->first_ms ||
	    summary->reported.len == MAX_USERS)
		return;
	vec_for_each(version, &summary->reported)
		if (!strcmp(version->device, one->device) &&
		    !strcmp(version->version, one->name))
			return;
	*vec_push(&summary->reported) =
		(struct reported_version){ xstrdup(one->device),
					   xstrdup(one->name), one->since_ms };
}

static void take(const struct lasting_fact *one, struct node_summary *summary)
{
	struct port_summary *port =
		node_summary_find_port(summary, one->device, one->port);

	if (lasting_fact_is(one, FACT_ADDRESSES) && (port || !*one->device))
		add_addresses(one,
			      port ? &port->addresses : &summary->addresses);
	else if (lasting_fact_is(one, FACT_NETDEVS) && port)
		add_addresses(one, &port->netdevs);
	else if (lasting_fact_is(one, FACT_EFA_VERSION) && port)
		add_reported(one, summary);
	else if (lasting_fact_is(one, FACT_BOOT))
		xreplace(&summary->instance,
			 lasting_fact_detail(one, "instance"));
}

static bool has_device(const void *summary, const char *device)
{
	return node_summary_find_port(summary, device, NUMBER_UNKNOWN);
}

void user_tracker_add(struct user_tracker *users, const struct sample *sample,
		      struct node_summary *summary)
{
	if (sample->facts_changed || !users->uses.last_ms)
		vec_for_each(one, &sample->facts)
			take(one, summary);
	users->uses.most = MAX_USERS;
	uses_add(&users->uses, sample, has_device, summary);
	users->recorded |= sample->facts.len;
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
	uses_finish(&users->uses);
	summary->users = users->uses.found;
	strings_move(&summary->limits, &users->uses.limits);
	vec_remove_if(address, &summary->addresses,
		      is_of_a_port(summary, *address), free(*address));
	if (users->uses.last_ms && !users->recorded)
		strings_add(
			&summary->limits,
			xstrdup("its recorder kept no addresses and no processes"));
}

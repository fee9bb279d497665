// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Lists the lasting facts that one reading of a host shows. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/address.h"
#include "model/names.h"
#include "recorder/survey.h"

static void add_number(struct lasting_fact *one, const char *key,
		       struct number number)
{
	if (number.known)
		strings_add(&one->details,
			    xasprintf("%s=%" PRIu64, key, number.value));
}

static void add_address(struct lasting_fact *one, const char *address)
{
	vec_for_each(detail, &one->details)
		if (!strcmp(strchr(*detail, '=') + 1, address))
			return;
	lasting_fact_add_detail(one, address_type(address), address);
}

static void survey_netdevs(const struct port *port, struct lasting_fact *one)
{
	struct strings netdevs = {};

	port_list_netdevs(port, &netdevs);
	vec_for_each(name, &netdevs)
		lasting_fact_add_detail(one, "name", *name);
	strings_free(&netdevs);
}

static void survey_port(const struct host *host, const struct device *device,
			const struct port *port, struct lasting_facts *all)
{
	const char *netdev = port->netdev ?: port->ipoib_netdev;
	struct number num = number_of(port->num);
	uint64_t lid = port->lid.value;
	struct lasting_fact *one =
		lasting_facts_get(all, FACT_ADDRESSES, device->name, num, "");

	/* 0xffff is what a port has before a subnet manager gives it one. */
	if (lid && lid != UINT16_MAX && port->lmc.value && port->lmc.value < 8)
		strings_add(&one->details,
			    xasprintf("lid=%" PRIu64 "-%" PRIu64, lid,
				      lid + (1 << port->lmc.value) - 1));
	else if (lid && lid != UINT16_MAX)
		add_number(one, "lid", port->lid);
	vec_for_each(gid, &port->gids)
		add_address(one, *gid);
	vec_for_each(ip, &host->ip_addresses)
		if (text_equal(ip->netdev, netdev))
			add_address(one, ip->address);
	if (port_role(port) != PORT_NETWORK)
		lasting_facts_get(all, FACT_ROLE, device->name, num,
				  role_name(number_of(port_role(port))));
	else if (port->netdev)
		survey_netdevs(port, lasting_facts_get(all, FACT_NETDEVS,
						       device->name, num, ""));
}

static void survey_device(const struct host *host, const struct device *device,
			  struct lasting_facts *all)
{
	struct lasting_fact *one;

	vec_for_each(port, &device->ports)
		survey_port(host, device, port, all);
	if (!device->setup)
		return;
	if (device->setup->module) {
		one = lasting_facts_get(all, FACT_DRIVER, device->name,
					NUMBER_UNKNOWN, device->setup->module);
		lasting_fact_add_detail(one, "version", device->setup->version);
		lasting_fact_add_detail(one, "srcversion",
					device->setup->source_version);
	}
	vec_for_each(hop, &device->setup->hops) {
		if (!hop->speed_mts.known || !hop->lanes.known)
			continue;
		one = lasting_facts_get(all, FACT_PCIE_LINK, device->name,
					NUMBER_UNKNOWN, hop->lower);
		add_number(one, "mts", hop->speed_mts);
		add_number(one, "lanes", hop->lanes);
	}
}

static void add_libraries(struct lasting_fact *one, const struct process *kind,
			  const struct device *device)
{
	const struct mapped_library *provider = process_provider(
		kind, device->family ? device->family->provider : NULL);

	if (kind->read != PROCESS_READ)
		lasting_fact_add_detail(one, "libraries", "unseen");
	if (kind->libraries.len) {
		lasting_fact_add_detail(one, LIBRARY_DETAIL "libibverbs",
					kind->libraries.at->release ?: "");
		add_number(one, "patched", kind->libraries.at->patched);
	}
	if (provider) {
		lasting_fact_add_detail(one, "provider", provider->provider);
		lasting_fact_add_detail(one, "provider_release",
					provider->release);
		add_number(one, "provider_patched", provider->patched);
	}
	vec_for_each(library, &kind->stack)
		strings_add(&one->details,
			    xasprintf(LIBRARY_DETAIL "%s=%s", library->family,
				      library->version ?: ""));
}

static void survey_holders(const struct process *kind,
			   const struct holder_group *group,
			   const struct device *device,
			   struct lasting_facts *all)
{
	const char *pid = format_u64(group->pid);
	struct lasting_fact *one = lasting_facts_get(
		all, FACT_HOLDER, device->name, NUMBER_UNKNOWN, pid);

	/* A group outlives its first process, whose pid may come again. */
	for (unsigned int again = 2; one->details.len; again++)
		one = lasting_facts_get(all, FACT_HOLDER, device->name,
					NUMBER_UNKNOWN,
					format_path("%s.%u", pid, again));
	lasting_fact_add_detail(one, "command", kind->command);
	lasting_fact_add_detail(one, "user", kind->user);
	add_number(one, "uid", kind->uid);
	lasting_fact_add_detail(one, "job", kind->job);
	lasting_fact_add_detail(one, "scheduler", kind->scheduler);
	add_number(one, "processes", number_of(group->most));
	add_libraries(one, kind, device);
}

static void survey_efa(const struct efa_extract *efa, struct lasting_facts *all)
{
	struct lasting_fact *one = lasting_facts_get(
		all, FACT_EFA_SENT, efa->device, NUMBER_UNKNOWN, "");

	lasting_fact_add_detail(one, "missing_step", efa->step);
	vec_for_each(version, &efa->sent)
		lasting_fact_add_detail(one, "sent", *version);
	vec_for_each(version, &efa->versions)
		lasting_facts_get(all, FACT_EFA_VERSION, efa->device,
				  NUMBER_UNKNOWN, *version);
	if (!efa->has_counts)
		return;
	one = lasting_facts_get(all, FACT_EFA_OPENS, efa->device,
				NUMBER_UNKNOWN, "");
	add_number(one, "all", number_of(efa->opens.all));
	add_number(one, "unreported", number_of(efa->opens.unreported));
	add_number(one, "invalid", number_of(efa->opens.invalid));
}

static void survey_userspace(const struct host *host, struct lasting_facts *all)
{
	const struct userspace *userspace = &host->userspace;

	vec_for_each(kind, &userspace->kinds) {
		vec_for_each(group, &kind->groups) {
			const struct device *device =
				host_find_device(host, group->device);

			if (device)
				survey_holders(kind, group, device, all);
		}
	}
	vec_for_each(efa, &userspace->efa)
		survey_efa(efa, all);
	vec_for_each(owner, &userspace->left_out)
		lasting_facts_get(all, FACT_LEFT_OUT, "", NUMBER_UNKNOWN,
				  *owner);
	vec_for_each(what, &userspace->unseen)
		lasting_facts_get(all, FACT_UNSEEN, "", NUMBER_UNKNOWN, *what);
	if (host->sources.late & FROM(USERSPACE))
		lasting_facts_get(
			all, FACT_UNSEEN, "", NUMBER_UNKNOWN,
			"who holds the devices, while its search took too long");
}

static void survey_system(const struct host *host, struct lasting_facts *all)
{
	struct lasting_fact *one =
		lasting_facts_get(all, FACT_BOOT, "", NUMBER_UNKNOWN, "");

	lasting_fact_add_detail(one, "id", host->boot_id);
	lasting_fact_add_detail(one, "instance", host->instance_id);
	lasting_fact_add_detail(one, "kernel", host->kernel);
	if (!host->installed.path)
		return;
	one = lasting_facts_get(all, FACT_RDMA_CORE, "", NUMBER_UNKNOWN, "");
	lasting_fact_add_detail(one, "release", host->installed.release);
	add_number(one, "patched", host->installed.patched);
}

/* Its words are left out, since those of a rise change with every sample. */
static void survey_fault(const struct finding *finding,
			 struct lasting_facts *all)
{
	const char *code = finding_code_name(finding->code);
	const char *what = finding->counter ?: finding->subject;
	struct lasting_fact *one = lasting_facts_get(
		all, FACT_FAULT, finding->device ?: "", finding->port,
		what ? format_path("%s %s", code, what) : code);

	if (one->details.len)
		return;
	lasting_fact_add_detail(one, "code", code);
	lasting_fact_add_detail(one, "severity",
				severity_name(finding->severity));
	lasting_fact_add_detail(one, "counter", finding->counter);
	add_number(one, "began", number_if_nonzero(finding->since_ms));
}

void survey_host(const struct host *host, const struct report *verdict,
		 struct lasting_facts *all)
{
	struct lasting_fact *one;

	one = lasting_facts_get(all, FACT_ADDRESSES, "", NUMBER_UNKNOWN, "");
	vec_for_each(ip, &host->ip_addresses)
		add_address(one, ip->address);
	one = lasting_facts_get(all, FACT_VERDICT, "", NUMBER_UNKNOWN, "");
	lasting_fact_add_detail(one, "status", severity_name(verdict->status));
	if (verdict->status != SEVERITY_OK) {
		char *place = finding_place(verdict->findings.at);

		lasting_fact_add_detail(
			one, "finding",
			finding_code_name(verdict->findings.at->code));
		lasting_fact_add_detail(one, "place", *place ? place : NULL);
		free(place);
	}
	vec_for_each(finding, &verdict->findings)
		if (finding->severity > SEVERITY_NOTICE)
			survey_fault(finding, all);
	vec_for_each(device, &host->devices)
		survey_device(host, device, all);
	survey_system(host, all);
	survey_userspace(host, all);
}

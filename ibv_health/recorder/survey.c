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
}

static void survey_device(const struct host *host, const struct device *device,
			  struct lasting_facts *all)
{
	vec_for_each(port, &device->ports)
		survey_port(host, device, port, all);
	if (!device->setup)
		return;
	vec_for_each(hop, &device->setup->hops) {
		struct lasting_fact *one;

		if (!hop->speed_mts.known || !hop->lanes.known)
			continue;
		one = lasting_facts_get(all, FACT_PCIE_LINK, device->name,
					NUMBER_UNKNOWN, hop->lower);
		add_number(one, "mts", hop->speed_mts);
		add_number(one, "lanes", hop->lanes);
	}
}

static void survey_holder(const struct process *process, const char *device,
			  struct lasting_facts *all)
{
	char pid[FORMAT_SIZE];
	struct lasting_fact *one;

	snprintf(pid, sizeof(pid), "%u", process->pid);
	one = lasting_facts_get(all, FACT_HOLDER, device, NUMBER_UNKNOWN, pid);
	lasting_fact_add_detail(one, "command", process->command);
	lasting_fact_add_detail(one, "user", process->user);
	add_number(one, "uid", process->uid);
	lasting_fact_add_detail(one, "job", process->job);
	lasting_fact_add_detail(one, "scheduler", process->scheduler);
	if (process->read != PROCESS_READ)
		lasting_fact_add_detail(one, "libraries", "unseen");
	if (process->libraries.len)
		lasting_fact_add_detail(one, LIBRARY_DETAIL "libibverbs",
					process->libraries.at->release ?: "");
	vec_for_each(library, &process->stack)
		strings_add(&one->details,
			    xasprintf(LIBRARY_DETAIL "%s=%s", library->family,
				      library->version ?: ""));
}

static void survey_userspace(const struct host *host, struct lasting_facts *all)
{
	const struct userspace *userspace = &host->userspace;

	vec_for_each(process, &userspace->openers)
		vec_for_each(device, &process->devices)
			if (host_find_device(host, *device))
				survey_holder(process, *device, all);
	vec_for_each(version, &userspace->efa_versions)
		lasting_facts_get(all, FACT_EFA_VERSION, version->device,
				  NUMBER_UNKNOWN, version->version);
	vec_for_each(what, &userspace->unseen)
		lasting_facts_get(all, FACT_UNSEEN, "", NUMBER_UNKNOWN, *what);
	if (host->sources.late & FROM(USERSPACE))
		lasting_facts_get(
			all, FACT_UNSEEN, "", NUMBER_UNKNOWN,
			"who holds the devices, while a process gave no answer");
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
	survey_userspace(host, all);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which ports "selftest" is about, and what the host says of each. */
#include <sys/param.h>

#include "hostio/hostfs.h"
#include "selftest/ports.h"

typedef VEC(struct selector) selectors;

/* The one that was named; else the first that is up; else the first. */
static const struct port *choose_port(const struct device *device,
				      struct number named)
{
	if (named.known)
		return device_find_port(device, named.value);
	vec_for_each(port, &device->ports)
		if (port_is_up(port))
			return port;
	return device->ports.len ? device->ports.at : NULL;
}

/* libibverbs answers a refusal by waiting for udev, and loses errno. */
static bool check_node(struct selftest *test, const struct device *device)
{
	char *node;
	int err;

	if (!device->uverbs)
		return selftest_stop(test, SELFTEST_FAILED,
				     "it has no uverbs node");
	node = xasprintf(DEV_INFINIBAND "/%s", device->uverbs);
	err = hostfs_access(NULL, node);
	if (err)
		selftest_stop(test, SELFTEST_FAILED, "%s: %s", node,
			      strerror(err));
	free(node);
	return !err;
}

bool selftest_find_end(struct selftest *test, const struct host *host)
{
	struct selftest_end *end = &test->ends[test->end];
	const struct device *device = host_find_device(host, end->device);
	const struct port *port;

	if (!device)
		return selftest_stop(test, SELFTEST_ABSENT,
				     "there is no such RDMA device");
	if (device->read != READ_DONE)
		return selftest_stop(test, SELFTEST_OUT_OF_TIME, "%s",
				     device_read_problem(device));
	port = choose_port(device, end->port);
	if (!port)
		return selftest_stop(test, SELFTEST_ABSENT,
				     "there is no such port");
	end->port = number_of(port->num);
	if (!port_is_nominal(device, port))
		end->rate_mbps = port->rate_mbps;
	snprintf(end->netdev, sizeof(end->netdev), "%s", port->netdev ?: "");
	snprintf(end->board_id, sizeof(end->board_id), "%s",
		 device->board_id ?: "");
	return check_node(test, device);
}

static bool same_port(const struct selftest_end *a,
		      const struct selftest_end *b)
{
	return !strcmp(a->device, b->device) && a->port.value == b->port.value;
}

static int compare_devices(const void *a, const void *b)
{
	const struct selector *x = a, *y = b;

	return strverscmp(x->device, y->device);
}

/* The devices with a network port that match, in natural order. */
static void expand(const struct host *host, const struct selector *glob,
		   selectors *list)
{
	size_t first = list->len;

	vec_for_each(device, &host->devices)
		if (selector_matches(glob, device->name, NUMBER_UNKNOWN) &&
		    device_has_role(device, PORT_NETWORK))
			*vec_push(list) =
				(struct selector){ device->name, glob->port,
						   false };
	if (list->len > first)
		qsort(list->at + first, list->len - first, sizeof(*list->at),
		      compare_devices);
}

/* The names are borrowed. A glob that matches nothing stays, and fails as a missing device. */
static selectors expand_operands(const struct selection *selection,
				 const struct host *host)
{
	selectors list = {};

	vec_for_each(only, &selection->only) {
		size_t before = list.len;

		if (only->is_glob)
			expand(host, only, &list);
		if (list.len == before)
			*vec_push(&list) = *only;
	}
	return list;
}

char *selftest_name_ends(const struct selection *selection,
			 const struct host *host, struct selftest *test)
{
	selectors wanted = expand_operands(selection, host);
	char *error = NULL;

	test->loopback = wanted.len < 2;
	if (wanted.len > 2)
		error = xasprintf(
			"on one host selftest takes one port or two, not %zu",
			wanted.len);
	else if (!wanted.len && host->devices.len > 1)
		error = xasprintf(
			"there are %zu devices: name the one to test, such as %s",
			host->devices.len, host->devices.at->name);
	else if (!wanted.len && host->devices.len)
		vec_push(&wanted)->device = host->devices.at->name;
	for (size_t i = 0; wanted.len && i < 2; i++) {
		const struct selector *end = &wanted.at[MIN(i, wanted.len - 1)];

		snprintf(test->ends[i].device, sizeof(test->ends[i].device),
			 "%s", end->device);
		test->ends[i].port = end->port;
	}
	vec_free(&wanted);
	return error;
}

bool selftest_find_ends(const struct host *host, struct selftest *test)
{
	if (!*test->ends[0].device)
		return selftest_stop(test, SELFTEST_ABSENT,
				     "there is no RDMA device");
	for (test->end = 0; test->end < 2; test->end++)
		if (!selftest_find_end(test, host))
			return false;
	test->end = 0;
	test->loopback = same_port(&test->ends[0], &test->ends[1]);
	return true;
}

/* It counts those that do not fit, too. */
static void add_port(struct rails_terms *terms, const char *device,
		     struct number num)
{
	struct rail_port *port;

	if (terms->port_count++ >= RAILS_MAX)
		return;
	port = &terms->ports[terms->port_count - 1];
	snprintf(port->device, sizeof(port->device), "%s", device);
	port->num = num;
}

/* Where the configuration names the ports that are needed, the others may lack a cable. */
static bool is_idle_spare(const struct run_config *config,
			  const struct device *device, const struct port *port)
{
	return !config->selection.only.len && config->policy.ports.len &&
	       !port_is_up(port) &&
	       !policy_for_port(&config->policy, device->name, port->num).device;
}

/* A device that is absent, or whose ports are unknown, keeps its place and fails there. */
static void add_selected(const struct run_config *config,
			 const struct host *host, const struct selector *only,
			 struct rails_terms *terms)
{
	const struct device *device = host_find_device(host, only->device);

	if (!device || !device->ports.len || only->port.known) {
		add_port(terms, only->device, only->port);
		return;
	}
	vec_for_each(port, &device->ports)
		if (port_role(port) == PORT_NETWORK &&
		    !is_idle_spare(config, device, port))
			add_port(terms, device->name, number_of(port->num));
}

bool selftest_list_ports(const struct run_config *config,
			 const struct host *host, struct rails_terms *terms)
{
	const struct selector all = { .device = (char[]){ "*" },
				      .is_glob = true };
	selectors list = expand_operands(&config->selection, host);

	terms->ports_are_named = list.len;
	if (!list.len)
		expand(host, &all, &list);
	vec_for_each(only, &list)
		add_selected(config, host, only, terms);
	vec_free(&list);
	return terms->port_count <= RAILS_MAX;
}

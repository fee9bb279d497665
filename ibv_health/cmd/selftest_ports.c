// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which ports "selftest" is about, and what the host says of each. */
#include <sys/param.h>

#include "cmd/selftest_ports.h"
#include "hostio/hostfs.h"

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

bool selftest_find_ends(const struct cli *cli, const struct host *host,
			struct selftest *test)
{
	struct selector wanted[2] = {};
	size_t named = cli->selection.only.len;

	test->loopback = named < 2;
	if (!named && host->devices.len > 1)
		cli_usage_error(
			cli,
			"there are %zu devices: name the one to test, such as %s",
			host->devices.len, host->devices.at->name);
	if (!named && !host->devices.len)
		return selftest_stop(test, SELFTEST_ABSENT,
				     "there is no RDMA device");
	for (size_t i = 0; i < 2; i++) {
		if (named)
			wanted[i] = cli->selection.only.at[MIN(i, named - 1)];
		else
			wanted[i].device = host->devices.at->name;
		snprintf(test->ends[i].device, sizeof(test->ends[i].device),
			 "%s", wanted[i].device);
		test->ends[i].port = wanted[i].port;
	}
	for (test->end = 0; test->end < 2; test->end++)
		if (!selftest_find_end(test, host))
			return false;
	test->end = 0;
	test->loopback = same_port(&test->ends[0], &test->ends[1]);
	return true;
}

static void add_port(const struct cli *cli, struct rails_terms *terms,
		     const char *device, struct number num)
{
	struct rail_port *port;

	if (terms->port_count == RAILS_MAX)
		cli_usage_error(cli,
				"one test takes at most %d ports: name fewer",
				RAILS_MAX);
	port = &terms->ports[terms->port_count++];
	snprintf(port->device, sizeof(port->device), "%s", device);
	port->num = num;
}

static bool is_tested_by_default(const struct device *device,
				 const struct port *port)
{
	return !device->is_smi;
}

/* One whose ports are unknown keeps its place, and fails there. */
static void add_device(const struct cli *cli, struct rails_terms *terms,
		       const struct device *device)
{
	if (!device->ports.len)
		add_port(cli, terms, device->name, NUMBER_UNKNOWN);
	vec_for_each(port, &device->ports)
		if (terms->ports_are_named ||
		    is_tested_by_default(device, port))
			add_port(cli, terms, device->name,
				 number_of(port->num));
}

static void add_operands(const struct cli *cli, const struct host *host,
			 struct rails_terms *terms)
{
	vec_for_each(only, &cli->selection.only) {
		const struct device *device =
			host_find_device(host, only->device);

		if (device && !only->port.known)
			add_device(cli, terms, device);
		else
			add_port(cli, terms, only->device, only->port);
	}
}

static int compare_ports(const void *a, const void *b)
{
	const struct rail_port *x = a, *y = b;

	return strverscmp(x->device, y->device) ?:
		       ORDER(x->num.value, y->num.value);
}

void selftest_list_ports(const struct cli *cli, const struct host *host,
			 struct rails_terms *terms)
{
	terms->ports_are_named = cli->selection.only.len;
	if (terms->ports_are_named) {
		add_operands(cli, host, terms);
		return;
	}
	vec_for_each(device, &host->devices)
		add_device(cli, terms, device);
	qsort(terms->ports, terms->port_count, sizeof(*terms->ports),
	      compare_ports);
}

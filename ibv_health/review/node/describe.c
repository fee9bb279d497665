// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* From one reading of a host, and its verdict, to what review compares. */
#include <arpa/inet.h>
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/address.h"
#include "review/node/describe.h"
#include "rules/gpu.h"

#define MAX_MESSAGE 300

static char *text_if_any(const char *text)
{
	return text && *text ? xstrdup(text) : NULL;
}

static char *decimal(struct number number)
{
	return number.known ? xstrdup(format_u64(number.value)) : NULL;
}

static char *hexadecimal(struct number number)
{
	return number.known ? xasprintf("0x%02" PRIx64, number.value) : NULL;
}

/* The kernel's own driver changes with the kernel, which is compared by itself. */
static char *describe_driver(const struct device_setup *setup)
{
	if (!setup->module)
		return NULL;
	return xasprintf("%s %s", setup->module,
			 setup->version ?:
				 setup->out_of_tree.value ?
				 setup->source_version ?: "out of tree" :
				 "of the kernel");
}

/* Whether a job has reported yet says nothing of how the node is set up. */
static char *describe_efa_report(const struct efa_table *table)
{
	enum efa_step step = efa_missing_step(table);

	if (table->read == EFA_NOT_EFA || step == EFA_STEP_UNKNOWN)
		return NULL;
	return xstrdup(step == EFA_STEP_NONE || step == EFA_STEP_NO_REPORT ?
			       "enabled" :
			       efa_step_name(step));
}

static char *describe_narrowest_hop(const struct device_setup *setup)
{
	const struct pcie_hop *least = NULL;

	vec_for_each(hop, &setup->hops)
		if (hop->speed_mts.known && hop->lanes.known &&
		    (!least ||
		     hop->speed_mts.value * hop->lanes.value <
			     least->speed_mts.value * least->lanes.value))
			least = hop;
	return least ? xasprintf("%g GT/s x%" PRIu64,
				 least->speed_mts.value / 1e3,
				 least->lanes.value) :
		       NULL;
}

static char *describe_acs(const struct host *host, const struct device *device)
{
	const char *state = NULL;

	vec_for_each(bridge, &host->gpudirect.bridges) {
		if (!bridge->control.known ||
		    gpu_bridge_serves(host, bridge->path) != device)
			continue;
		if (bridge->control.value & ACS_UPSTREAM)
			return xstrdup("redirects");
		state = "off";
	}
	return xstrdup(state);
}

/* Most fabrics keep the default prefix, so their managers tell them apart. */
static char *describe_subnet(const struct port *port)
{
	uint64_t route = port->setup.subnet.value, prefix;
	char network[INET_ADDRSTRLEN];

	if (port_is_infiniband(port) && port->sm_lid.value && port->gids.len &&
	    address_split_gid(*port->gids.at, &prefix, &(uint64_t){ 0 }))
		return xasprintf("0x%016" PRIx64 " with SM LID %" PRIu64,
				 prefix, port->sm_lid.value);
	if (!port->setup.subnet.known)
		return NULL;
	inet_ntop(AF_INET, &(struct in_addr){ route >> 32 }, network,
		  sizeof(network));
	return xasprintf("%s/%d", network, __builtin_popcount((uint32_t)route));
}

static void describe_adapter(const struct host *host,
			     const struct device *device,
			     struct reviewed_port *own)
{
	const struct device_setup *setup = device->setup;
	char **values = own->values;

	values[PROPERTY_FIRMWARE] = text_if_any(device->firmware);
	values[PROPERTY_PCI_ADDRESS] = text_if_any(device->parent);
	values[PROPERTY_ACS] = describe_acs(host, device);
	if (device->function && device->driver)
		values[PROPERTY_IOMMU] = xstrdup(device->iommu ?: "off");
	if (!setup)
		return;
	own->serial = text_if_any(setup->serial);
	values[PROPERTY_DRIVER] = describe_driver(setup);
	values[PROPERTY_EFA_REPORT] = describe_efa_report(&setup->efa);
	values[PROPERTY_PCIE_LINK] = describe_narrowest_hop(setup);
}

/* A port that is down shows its driver's defaults. */
static void describe_link(const struct device *device, const struct port *port,
			  struct reviewed_port *own)
{
	bool is_infiniband = port_is_infiniband(port);
	char **values = own->values;

	own->lid = port->lid.value;
	if (port->rate_mbps.known && !port_is_nominal(device, port))
		values[PROPERTY_RATE] = xasprintf(
			"%s Gb/s", format_gbps(port->rate_mbps.value));
	values[PROPERTY_MTU] =
		decimal(port->netdev ? port->netdev_mtu : port->mtu_bytes);
	if (is_infiniband)
		values[PROPERTY_IPOIB_MTU] = decimal(port->netdev_mtu);
	values[PROPERTY_GID_INDEX] = decimal(port->setup.gid_index);
	if (!is_infiniband)
		values[PROPERTY_PFC] = hexadecimal(port->pfc_mask);
	values[PROPERTY_PKEY] = hexadecimal(port->pkey);
	values[PROPERTY_SUBNET] = describe_subnet(port);
}

static void describe_port(const struct host *host, const struct device *device,
			  const struct port *port, struct reviewed_port *own)
{
	struct likeness likeness = likeness_of(device, port);

	own->device = xstrdup(device->name);
	own->num = port->num;
	own->family = text_if_any(likeness.driver);
	own->link_layer = text_if_any(likeness.link_layer);
	own->values[PROPERTY_BOARD] = text_if_any(likeness.board);
	own->guid = port->guid.value;
	own->is_up = port_is_up(port);
	port_list_netdevs(port, &own->netdevs);
	describe_adapter(host, device, own);
	if (own->is_up)
		describe_link(device, port, own);
}

static void describe_verdict(const struct report *report,
			     struct reviewed_node *node)
{
	char *line;

	node->status = report->status;
	if (report->status == SEVERITY_OK)
		return;
	line = finding_line(report->findings.at);
	node->finding = xstrdup(finding_code_name(report->findings.at->code));
	node->message = xstrndup(line, MAX_MESSAGE);
	free(line);
	vec_for_each(finding, &report->findings)
		node->more += finding > report->findings.at &&
			      finding->severity > SEVERITY_NOTICE;
}

static int compare_reviewed_ports(const void *a, const void *b)
{
	const struct reviewed_port *x = a, *y = b;

	return strverscmp(x->device, y->device) ?: ORDER(x->num, y->num);
}

void describe_node(const struct host *host, const struct report *report,
		   struct reviewed_node *node)
{
	const struct mapped_library *library = &host->installed;
	bool is_counted = !host->problems.len;

	node->host = xstrdup(host->name ?: "(unnamed)");
	node->time_ms = host->wall_ms;
	node->product = text_if_any(host->product);
	node->gpu = text_if_any(host->gpu_model);
	describe_verdict(report, node);
	vec_for_each(device, &host->devices) {
		is_counted &= device->port_count.known;
		vec_for_each(port, &device->ports)
			if (port_role(port) == PORT_NETWORK)
				describe_port(host, device, port,
					      vec_push(&node->ports));
	}
	vec_sort(&node->ports, compare_reviewed_ports);
	node->values[PROPERTY_KERNEL] = text_if_any(host->kernel);
	node->values[PROPERTY_PORTS] =
		decimal((struct number){ is_counted, node->ports.len });
	if (library->release)
		node->values[PROPERTY_RDMA_CORE] =
			xasprintf("%s%s", library->release,
				  library->patched.value ? " (patched)" : "");
	else if (!library->path && host->whole && !host->in_container &&
		 (host->sources.read & FROM(INSTALLED)))
		node->values[PROPERTY_RDMA_CORE] = xstrdup("none");
}

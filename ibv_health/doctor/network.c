// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Doctor's steps for the ports: RoCE, InfiniBand, and what a namespace hides. */
#include <inttypes.h>

#include "base/text.h"
#include "doctor/steps.h"
#include "model/likeness.h"

enum {
	MIN_MTU = 256,
	DEFAULT_MTU = 1024, /* on a netdev of 1500 */
	MAX_MTU = 4096,
	/* What the kernel sets aside for headers in a netdev's MTU. */
	ROCE_HEADERS = 96,
	FULL_MEMBER = 0x8000,
};

struct roce_port {
	const struct device *device;
	const struct port *port;
	const struct port_setup *setup;
	uint64_t mtu_bytes; /* 0 if it is unknown, or the port is not up */
};

struct roce_ports {
	struct roce_port *at;
	size_t len, cap;
};

enum step_reach step_ports(const struct rule_input *input, FILE *detail)
{
	const struct report *report = input->report;

	vec_for_each(finding, &report->findings)
		if (finding->code == FINDING_TOO_FEW_PORTS)
			finding_advise(finding, "See the other findings.");
	if (!report->ports)
		return step_has_none(input, detail, "port");
	/* With none good and no finding here, the fault is a whole device's. */
	return step_says(detail,
			 report->good_ports ? REACH_CHECKED : REACH_NOT_CHECKED,
			 "%u of %u port%s good", report->good_ports,
			 report->ports, plural(report->ports));
}

/* From the netdev's MTU where the device was not opened. */
static uint64_t path_mtu(const struct port *port, const struct driver *driver)
{
	uint64_t headers = driver && driver->roce_headers ?
				   driver->roce_headers :
				   ROCE_HEADERS;

	/* A VF takes the MTU of the job that is given it. */
	if (!port_is_up(port) || port_role(port) != PORT_NETWORK)
		return 0;
	if (port->mtu_bytes.known)
		return port->mtu_bytes.value;
	for (uint64_t mtu = MAX_MTU; mtu >= MIN_MTU; mtu /= 2)
		if (port->netdev_mtu.value >= mtu + headers)
			return mtu;
	return 0;
}

static void list_roce_ports(const struct rule_input *input,
			    struct roce_ports *ports)
{
	for_each_examined(device, input)
		vec_for_each(port, &device->ports)
			if (port_is_roce(device, port) &&
			    port_role(port) <= PORT_VIRTUAL)
				*vec_push(ports) = (struct roce_port){
					device, port, &port->setup,
					path_mtu(port, device->family)
				};
}

/* A container is often given one of the host's netdevs, and sees every port. */
static void report_netdev(const struct rule_input *input,
			  const struct roce_port *roce, bool another_is_here)
{
	struct finding *finding = ADD_FOR_PORT(
		input, NETDEV_MISSING, roce->device, roce->port,
		"its netdev %s is not in this network namespace, so its addresses cannot be used here",
		roce->port->netdev);

	if (another_is_here)
		finding->severity = SEVERITY_NOTICE;
}

static void report_gid(const struct rule_input *input,
		       const struct roce_port *roce)
{
	const char *netdev = roce->port->netdev ?: "NETDEV";
	bool link_local = roce->setup->gid == GID_LINK_LOCAL;
	struct finding *finding = ADD_FOR_PORT(
		input, GID_MISSING, roce->device, roce->port,
		link_local ?
			"%s has only a link-local address, so it reaches no other subnet" :
			"no GID is backed by an address: %s has none, so queue pairs cannot connect",
		roce->port->netdev ?: "its netdev");

	finding_advise(finding, "Run: ip address add ADDRESS/PREFIX dev %s",
		       netdev);
	/* A virtual function may be waiting to be handed to a job. */
	if (link_local || port_role(roce->port) == PORT_VIRTUAL)
		finding->severity = SEVERITY_NOTICE;
}

static int compare_adapters(const struct roce_port *x,
			    const struct roce_port *y)
{
	return likeness_compare(likeness_of(x->device, x->port),
				likeness_of(y->device, y->port));
}

/* By kind of adapter, and in each the port with the largest MTU first. */
static int compare_mtus(const void *a, const void *b)
{
	const struct roce_port *x = a, *y = b;

	return compare_adapters(x, y)				    ?:
		       ORDER(y->mtu_bytes, x->mtu_bytes)	    ?:
		       strverscmp(x->device->name, y->device->name) ?:
		       (int)(x->port->num - y->port->num);
}

static struct finding *report_mtu(const struct rule_input *input,
				  const struct roce_port *small,
				  const struct roce_port *large)
{
	struct finding *finding =
		ADD_FOR_PORT(input, MTU_MISMATCH, small->device, small->port,
			     "MTU %" PRIu64 ", but %s/%u has %" PRIu64
			     ": large messages between such ports fail",
			     small->mtu_bytes, large->device->name,
			     large->port->num, large->mtu_bytes);

	finding_advise(
		finding,
		"If both are on one network, run: ip link set %s mtu %" PRIu64,
		small->port->netdev ?: "NETDEV",
		large->port->netdev_mtu.value ?:
						large->mtu_bytes + ROCE_HEADERS);
	return finding;
}

/* Adapters of different kinds are usually on different networks. */
static void judge_mtus(const struct rule_input *input, struct roce_ports *ports)
{
	const struct roce_port *largest = NULL, *of_kind = NULL;

	vec_sort(ports, compare_mtus);
	vec_for_each(roce, ports)
		if (!largest || roce->mtu_bytes > largest->mtu_bytes)
			largest = roce;
	vec_for_each(roce, ports) {
		if (!of_kind || compare_adapters(roce, of_kind))
			of_kind = roce;
		if (!roce->mtu_bytes || roce->setup->netdev == ABSENT)
			continue;
		if (roce->mtu_bytes < of_kind->mtu_bytes)
			report_mtu(input, roce, of_kind);
		else if (roce->mtu_bytes < largest->mtu_bytes)
			report_mtu(input, roce, largest)->severity =
				SEVERITY_NOTICE;
	}
}

/* Beside InfiniBand, Ethernet ports are for storage or management, and no rails. */
static void judge_default_mtu(const struct rule_input *input,
			      const struct roce_ports *ports)
{
	size_t rails = 0;

	for_each_examined(device, input)
		vec_for_each(port, &device->ports)
			if (port_is_up(port) &&
			    port_role(port) == PORT_NETWORK &&
			    port_is_infiniband(port))
				return;
	vec_for_each(roce, ports) {
		if (!roce->mtu_bytes || !roce->device->parent)
			continue;
		if (roce->mtu_bytes > DEFAULT_MTU)
			return;
		rails++;
	}
	if (rails)
		report_add(
			input->report, FINDING_MTU_SMALL, NULL, NUMBER_UNKNOWN,
			"no RoCE port has an MTU above %d, as with Ethernet's default of 1500; %d carries more",
			DEFAULT_MTU, MAX_MTU);
}

typedef struct number setting_fn(const struct roce_port *roce);

static struct number gid_index_of(const struct roce_port *roce)
{
	return roce->setup->gid_index;
}

static struct number pfc_of(const struct roce_port *roce)
{
	return roce->port->pfc_mask;
}

static bool are_alike(const struct roce_port *a, const struct roce_port *b)
{
	return !compare_adapters(a, b) && port_is_up(b->port) &&
	       port_role(b->port) == PORT_NETWORK &&
	       number_same(a->port->rate_mbps, b->port->rate_mbps);
}

/* A like port with the commonest setting, if this one has another. */
static const struct roce_port *find_usual(const struct roce_ports *ports,
					  const struct roce_port *roce,
					  setting_fn *setting)
{
	const struct roce_port *usual = NULL;
	size_t most = 0;

	if (!setting(roce).known || !are_alike(roce, roce))
		return NULL;
	vec_for_each(one, ports) {
		size_t count = 0;

		if (!setting(one).known || !are_alike(roce, one) ||
		    (usual && number_same(setting(one), setting(usual))))
			continue;
		vec_for_each(other, ports)
			count += are_alike(roce, other) &&
				 number_same(setting(one), setting(other));
		usual = count > most ? one : usual;
		most = count > most ? count : most;
	}
	return usual && !number_same(setting(usual), setting(roce)) ? usual :
								      NULL;
}

static void judge_addresses(const struct rule_input *input,
			    const struct roce_ports *ports,
			    const struct roce_port *roce)
{
	const struct roce_port *usual = find_usual(ports, roce, gid_index_of);

	if (usual)
		ADD_FOR_PORT(
			input, GID_INDEX_DIFFERS, roce->device, roce->port,
			"its IPv4 address for RoCE v2 is at GID index %" PRIu64
			", but that of %s/%u at %" PRIu64,
			roce->setup->gid_index.value, usual->device->name,
			usual->port->num, usual->setup->gid_index.value);
	if (!roce->setup->subnet.known || !roce->setup->answers_any_arp)
		return;
	vec_for_each(other, ports) {
		if (!number_same(other->setup->subnet, roce->setup->subnet) ||
		    text_equal(other->port->netdev, roce->port->netdev))
			continue;
		ADD_FOR_PORT(
			input, ARP_AMBIGUOUS, roce->device, roce->port,
			"%s is in one subnet with %s and answers ARP for it, so a peer may send to the wrong adapter",
			roce->port->netdev, other->port->netdev);
		return;
	}
}

static void report_pfc(const struct rule_input *input,
		       const struct roce_port *roce,
		       const struct roce_port *usual)
{
	const struct port *port = roce->port;
	struct strbuf priorities;
	FILE *out = strbuf_open(&priorities);

	for (int i = 0; i < CHAR_BIT; i++)
		if (usual->port->pfc_mask.value >> i & 1)
			fprintf(out, " %d:on", i);
	finding_advise(
		ADD_FOR_PORT(input, PFC_DIFFERS, roce->device, port,
			     "its priorities with flow control are 0x%02" PRIx64
			     ", but those of %s/%u are 0x%02" PRIx64,
			     port->pfc_mask.value, usual->device->name,
			     usual->port->num, usual->port->pfc_mask.value),
		"If both are on one network, run: dcb pfc set dev %s prio-pfc all:off%s",
		port->members.len ?
			port->members.at[port->members.len - 1].netdev :
			port->netdev,
		strbuf_close(&priorities));
	free(priorities.text);
}

enum step_reach step_ethernet(const struct rule_input *input, FILE *detail)
{
	struct roce_ports ports = {};
	size_t read = 0, count;

	list_roce_ports(input, &ports);
	vec_for_each(roce, &ports) {
		const struct roce_port *usual =
			find_usual(&ports, roce, pfc_of);

		if (usual)
			report_pfc(input, roce, usual);
	}
	count = ports.len;
	vec_free(&ports);
	for_each_examined(device, input)
		vec_for_each(port, &device->ports)
			read += (port->sources.read & FROM(ETHERNET)) &&
				text_equal(port->link_layer,
					   LINK_LAYER_ETHERNET);
	if (!count && !read)
		return step_has_none(input, detail, "Ethernet port");
	return step_says(
		detail, read ? REACH_CHECKED : REACH_NOT_CHECKED,
		"%zu port%s with a netdev's statistics, whose rises check judges",
		read, plural(read));
}

enum step_reach step_roce(const struct rule_input *input, FILE *detail)
{
	size_t count, up = 0, known = 0, addressed = 0;
	struct roce_ports ports = {};
	bool any_here = false;

	list_roce_ports(input, &ports);
	vec_for_each(roce, &ports)
		any_here |= roce->setup->netdev == PRESENT;
	vec_for_each(roce, &ports) {
		enum gid_backing gid = roce->setup->gid;

		if (!port_is_up(roce->port))
			continue;
		up++;
		known += gid != GID_UNKNOWN;
		if (roce->setup->netdev == ABSENT) {
			report_netdev(input, roce, any_here);
			continue;
		}
		addressed += gid == GID_ADDRESS || gid == GID_LINK_LOCAL;
		if (gid == GID_NO_ADDRESS || gid == GID_LINK_LOCAL)
			report_gid(input, roce);
	}
	vec_for_each(roce, &ports)
		judge_addresses(input, &ports, roce);
	judge_mtus(input, &ports);
	judge_default_mtu(input, &ports);
	count = ports.len;
	vec_free(&ports);

	if (!count)
		return step_has_none(input, detail, "RoCE port");
	fprintf(detail, "%zu of %zu port%s up", up, count, plural(count));
	if (known)
		return step_says(detail, REACH_CHECKED,
				 ", %zu with an address here", addressed);
	return step_says(detail, REACH_NOT_CHECKED, "%s",
			 up ? ", but no GID table could be read" : "");
}

static void advise_subnet_manager(const struct rule_input *input)
{
	vec_for_each(finding, &input->report->findings) {
		const struct device *device =
			finding->code == FINDING_PORT_NOT_ACTIVE ?
				host_find_device(input->host, finding->device) :
				NULL;
		const struct port *port =
			device ? device_find_port(device, finding->port.value) :
				 NULL;

		if (port && port_is_infiniband(port) &&
		    !number_is(port->state, IBV_PORT_DOWN))
			finding_advise(
				finding,
				"The cable works, but no subnet manager has configured the port. Look for one with sminfo; if there is none, run: systemctl start opensm");
	}
}

enum step_reach step_infiniband(const struct rule_input *input, FILE *detail)
{
	size_t count = 0, known = 0, managed = 0;

	advise_subnet_manager(input);
	for_each_examined(device, input) {
		vec_for_each(port, &device->ports) {
			/* SCIF may call itself InfiniBand, and has no subnet. */
			if (!port_is_infiniband(port) ||
			    text_after(device->name, "scif"))
				continue;
			count++;
			known += port->lid.known && port->sm_lid.known;
			if (!port_is_up(port) || !port->lid.value)
				continue;
			managed += port->sm_lid.value != 0;
			if (port->pkey.known &&
			    !(port->pkey.value & FULL_MEMBER))
				ADD_FOR_PORT(
					input, PKEY_LIMITED, device, port,
					"its first P_Key, 0x%04" PRIx64
					", is of limited membership, and two such ports cannot talk",
					port->pkey.value);
			if (number_is(port->sm_lid, 0))
				ADD_FOR_PORT(
					input, SM_MISSING, device, port,
					"Active, but it knows no subnet manager: its SM LID is 0");
		}
	}
	if (!count)
		return step_has_none(input, detail, "InfiniBand port");
	if (!known)
		return step_says(detail, REACH_NOT_CHECKED,
				 "no port's LIDs could be read");
	return step_says(detail, REACH_CHECKED,
			 "%zu of %zu port%s with a LID and a subnet manager",
			 managed, count, plural(count));
}

enum step_reach step_namespace(const struct rule_input *input, FILE *detail)
{
	const struct host *host = input->host;
	size_t counters[PRESENT + 1] = {}, netdevs = 0;
	size_t devices = 0, at = 0;

	if (!host->whole)
		return step_says(detail, REACH_NOT_CHECKED,
				 "what a copy lacks may just not be copied");
	for (const char *name; (name = next_hidden_device(input, &at));
	     devices++)
		ADD_FOR_HOST(input, NAMESPACE_HIDES,
			     "the device %s is in another network namespace",
			     name);
	for_each_examined(device, input) {
		counters[device->setup->counters]++;
		vec_for_each(port, &device->ports)
			netdevs += port->setup.netdev == ABSENT;
	}
	/* A namespace hides them for every device, and a driver for its own. */
	if (counters[PRESENT])
		counters[ABSENT] = 0;
	if (counters[ABSENT])
		ADD_FOR_HOST(
			input, NAMESPACE_HIDES,
			"sysfs has no counters in this network namespace, and netlink gives only the driver's own");

	fputs(host->in_container ? "in a container; " : "", detail);
	if (!devices && !netdevs && !counters[ABSENT])
		return step_says(detail, REACH_CHECKED, "nothing is hidden");
	return step_says(
		detail, REACH_CHECKED,
		"hidden are %zu device%s, %zu netdev%s and %s counters",
		devices, plural(devices), netdevs, plural(netdevs),
		counters[ABSENT] ? "the" : "no");
}

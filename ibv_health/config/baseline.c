// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Writes a configuration that describes a known-good node. */
#include <ctype.h>
#include <inttypes.h>

#include "base/diag.h"
#include "base/parse.h"
#include "base/text.h"
#include "config/baseline.h"
#include "model/names.h"
#include "render/problems.h"
#include "rules/baseline.h"
#include "rules/port.h"
#include "rules/siblings.h"

/* With its brackets and one more comma, it fits a line of the configuration. */
#define MAX_TITLE 160

/* Whether the configuration would give it back as it is. */
static bool can_be_written(const char *text, const char *forbidden)
{
	size_t len = strlen(text);

	for (size_t i = 0; i < len; i++)
		if (!isprint((unsigned char)text[i]) ||
		    strchr(forbidden, text[i]))
			return false;
	return len && len <= 150 && text[0] != ' ' && text[len - 1] != ' ';
}

static enum port_fault fault_of(const struct device *device,
				const struct port *port)
{
	const struct minimums none = {};
	struct report unused = {};
	enum port_fault fault = judge_port(NULL, device, port, &none, &unused);

	report_free(&unused);
	if (!fault && !(port->link_layer && (port->rate_mbps.known ||
					     port_is_nominal(device, port))))
		diag("%s/%u: its rate or link layer is unknown, and will not be checked",
		     device->name, port->num);
	return fault;
}

static void print_number(FILE *out, const char *key, struct number number)
{
	if (number.value)
		fprintf(out, "%s = %" PRIu64 "\n", key, number.value);
}

static void print_text(FILE *out, const char *key, const char *text)
{
	if (text && can_be_written(text, "#;\"'"))
		fprintf(out, "%s = %s\n", key, text);
}

static void print_settings(FILE *out, const struct port *port)
{
	char *members = bond_member_list(port);

	print_number(out, "mtu", port->mtu_bytes);
	print_number(out, "netdev_mtu", port->netdev_mtu);
	print_text(out, "bond_members", members);
	if (port->pkey.value)
		fprintf(out, "pkey = 0x%04" PRIx64 "\n", port->pkey.value);
	if (!text_equal(port->ipoib, "absent"))
		print_text(out, "ipoib", port->ipoib);
	free(members);
}

static void print_adapter(FILE *out, const struct device *device)
{
	const struct pcie_hop *link = device_pcie_link(device);

	fprintf(out, "\n[device %s]\n", device->name);
	print_text(out, "firmware", device->firmware);
	if (device->setup && device->setup->pci_path)
		print_text(out, "pci_address", device->parent);
	if (link->speed_mts.value)
		print_text(out, "pcie_speed",
			   format_gbps(link->speed_mts.value));
	print_number(out, "pcie_lanes", link->lanes);
}

static void print_port(FILE *out, const struct device *device,
		       const struct port *port)
{
	const char *layer = port->link_layer ?
				    link_layer_from_name(port->link_layer) :
				    NULL;

	if (layer)
		fprintf(out, "link_layer = %s\n",
			strcmp(layer, LINK_LAYER_UNKNOWN) ? layer : "EFA");
	print_settings(out, port);
	if (port_is_nominal(device, port))
		return;
	if (port->rate_mbps.value)
		fprintf(out, "min_rate = %s\n",
			format_gbps(port->rate_mbps.value));
	/* The kernel makes up the width of these. */
	if (!port->bond && !port->netdev_mbps.known)
		print_number(out, "min_lanes", port->lanes);
}

/* The ports that have the same keys. */
struct port_section {
	char *title, *keys;
};

struct port_sections {
	struct port_section *at;
	size_t len, cap;
};

/* A title lists its ports by name, so that check misses each one that goes. */
static void add_port(struct port_sections *sections,
		     const struct device *device, const struct port *port)
{
	const char *name = format_path("%s/%u", device->name, port->num);
	struct strbuf keys;

	print_port(strbuf_open(&keys), device, port);
	strbuf_close(&keys);
	vec_for_each(section, sections) {
		if (strcmp(section->keys, keys.text) ||
		    strlen(section->title) + strlen(name) > MAX_TITLE)
			continue;
		xreplace(&section->title,
			 format_path("%s, %s", section->title, name));
		free(keys.text);
		return;
	}
	*vec_push(sections) = (struct port_section){ xstrdup(name), keys.text };
}

static void tell_if_odd(const struct host *host, const struct device *device,
			const struct port *port)
{
	struct report report = {};
	const struct finding *odd =
		judge_against_likes(host, device, port, &report);

	if (odd)
		diag("%s/%u differs: %s; the baseline accepts that",
		     device->name, port->num, odd->message);
	report_free(&report);
}

/* Returns the ports that it wrote, or -1 if the device was not read in full. */
static int print_device(FILE *out, const struct host *host,
			const struct device *device,
			struct port_sections *sections)
{
	int written = 0;

	if (!device_has_role(device, PORT_NETWORK))
		return 0;
	if (device->read != READ_DONE || device->sources.late ||
	    !device->port_count.known || device->ports_incomplete)
		return -1;
	if (!can_be_written(device->name, "/#;*?[:")) {
		diag("a configuration cannot name '%s'; leave it out with --exclude",
		     device->name);
		return -1;
	}
	vec_for_each(port, &device->ports) {
		enum port_fault fault;

		if (port_role(port) != PORT_NETWORK)
			continue;
		fault = fault_of(device, port);
		if (fault == FAULT_UNREAD)
			return -1;
		vec_for_each(member, &port->members)
			if (!number_is(member->working, true))
				diag("%s/%u: the member %s of its bond does not work, which lowers the rate that is written",
				     device->name, port->num, member->netdev);
		if (fault) {
			const char *why = fault == FAULT_NO_ROCE ?
						  "cannot do RoCE" :
						  "is not up";

			fprintf(out, "\n# %s/%u %s, so it is spare.\n",
				device->name, port->num, why);
			diag("%s/%u %s, and is left out", device->name,
			     port->num, why);
			continue;
		}
		if (!written++)
			print_adapter(out, device);
		tell_if_odd(host, device, port);
		add_port(sections, device, port);
	}
	return written;
}

static void print_idle_functions(FILE *out, const struct host *host)
{
	vec_for_each(function, &host->pci) {
		if (function->has_device || function->excused)
			continue;
		print_text(out, "exclude", function->address);
		diag("PCI function %s has no RDMA device, and is left out",
		     function->address);
	}
}

static void print_match(FILE *out, const struct host *host)
{
	if (!host->product || !can_be_written(host->product, "#;\"'"))
		return;
	fputs("\n[match]\n", out);
	print_text(out, "product", host->product);
}

bool baseline_print(const struct selection *selection, struct host *host)
{
	bool complete = !host->problems.len && !host->text_errors.len &&
			!host->unanswered && !host->sources.late;
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);
	struct port_sections sections = {};
	int ports = 0;

	fprintf(out,
		"# What a good node has; see ibv_health.conf(5).\n[general]\nversion = %d\n",
		CONFIG_VERSION);
	vec_for_each(glob, &selection->exclude)
		print_text(out, "exclude", *glob);
	print_idle_functions(out, host);
	print_match(out, host);
	host_order_for_table(host);
	vec_for_each(device, &host->devices) {
		int written = print_device(out, host, device, &sections);

		complete &= written >= 0;
		ports += written > 0 ? written : 0;
	}
	vec_for_each(section, &sections) {
		fprintf(out, "\n[port %s]\n%s", section->title, section->keys);
		free(section->title);
		free(section->keys);
	}
	vec_free(&sections);
	strbuf_close(&buf);

	if (!complete) {
		print_host_problems(host);
		diag("no baseline: a known-good node must be readable in full");
	} else if (!ports) {
		diag("no baseline: this node has no port that is up");
	} else {
		fputs(buf.text, stdout);
	}
	free(buf.text);
	return complete && ports;
}

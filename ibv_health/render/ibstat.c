// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibstat's text, with ??? for what could not be read. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/names.h"
#include "render/ibstat.h"

#define UNKNOWN "???"

enum shape {
	DECIMAL,
	MASK,
	GUID
};

static void put_text(FILE *out, const char *indent, const char *label,
		     const char *text)
{
	fprintf(out, "%s%s: ", indent, label);
	text_print(out, text ?: UNKNOWN);
	fputc('\n', out);
}

static void put_number(FILE *out, const char *indent, const char *label,
		       struct number number, enum shape shape)
{
	if (!number.known)
		put_text(out, indent, label, NULL);
	else if (shape != DECIMAL)
		fprintf(out, "%s%s: 0x%0*" PRIx64 "\n", indent, label,
			shape == GUID ? 16 : 8, number.value);
	else
		fprintf(out, "%s%s: %d\n", indent, label, (int)number.value);
}

/* Whole gigabits, but for 1X SDR; and FDR10 is told apart from QDR. */
static void put_rate(FILE *out, const char *indent, const struct port *port)
{
	uint64_t gbps = port->rate_mbps.value / 1000;

	if (!port->rate_mbps.known)
		put_text(out, indent, "Rate", NULL);
	else if (port->speed && !strcasecmp(port->speed, "FDR10"))
		fprintf(out, "%sRate: %" PRIu64 " (FDR10)\n", indent, gbps);
	else
		put_text(out, indent, "Rate",
			 gbps == 2 ? "2.5" : format_u64(gbps));
	if (port->effective_mbps.known)
		fprintf(out, "%sEffective speed: %g\n", indent,
			port->effective_mbps.value / 1000.0);
}

static void put_port(FILE *out, const struct port *port, bool alone)
{
	const char *indent = alone ? "" : "\t\t";

	fprintf(out, "%sPort %u:\n", alone ? "" : "\t", port->num);
	/* ibstat has no word for the states above Active. */
	put_text(out, indent, "State",
		 port->state.value <= IBV_PORT_ACTIVE ?
			 state_name(port->state) :
			 NULL);
	put_text(out, indent, "Physical state",
		 phys_state_name(port->phys_state));
	put_rate(out, indent, port);
	put_number(out, indent, "Base lid", port->lid, DECIMAL);
	put_number(out, indent, "LMC", port->lmc, DECIMAL);
	put_number(out, indent, "SM lid", port->sm_lid, DECIMAL);
	put_number(out, indent, "Capability mask", port->cap_mask, MASK);
	put_number(out, indent, "Port GUID", port->guid, GUID);
	put_text(out, indent, "Link layer", port->link_layer);
}

/* Every kind of adapter is a "CA", which is what scripts look for. */
static const char *heading_word(const struct device *device)
{
	if (!device->node_type.known)
		return UNKNOWN;
	if (number_is(device->node_type, IBV_NODE_SWITCH) ||
	    number_is(device->node_type, IBV_NODE_ROUTER))
		return node_type_name(device->node_type);
	return "CA";
}

static void put_heading(FILE *out, const struct device *device, bool colon)
{
	fprintf(out, "%s%s '", heading_word(device), colon ? ":" : "");
	text_print(out, device->name);
	fputs("'\n", out);
}

static void put_identity(FILE *out, const struct device *device)
{
	put_heading(out, device, false);
	put_text(out, "\t", format_path("%s type", heading_word(device)),
		 device->type);
	put_number(out, "\t", "Number of ports", device->port_count, DECIMAL);
	put_text(out, "\t", "Firmware version", device->firmware);
	put_text(out, "\t", "Hardware version", device->hardware);
	put_number(out, "\t", "Node GUID", device->node_guid, GUID);
	put_number(out, "\t", "System image GUID", device->system_guid, GUID);
}

static void put_guids(FILE *out, const struct device *device)
{
	if (!device->port_count.known)
		fputs(UNKNOWN "\n", out);
	vec_for_each(port, &device->ports) {
		if (!port->guid.known)
			fputs(UNKNOWN "\n", out);
		else if (port->guid.value)
			fprintf(out, "0x%016" PRIx64 "\n", port->guid.value);
	}
}

static void put_device(FILE *out, const struct device *device,
		       enum ibstat_view view)
{
	switch (view) {
	case IBSTAT_GUIDS:
		put_guids(out, device);
		return;
	case IBSTAT_NAMES:
		text_print(out, device->name);
		fputc('\n', out);
		return;
	case IBSTAT_SHORT:
		put_identity(out, device);
		return;
	case IBSTAT_ONE_PORT:
		if (device->ports.len || !device->port_count.known)
			put_heading(out, device, true);
		break;
	case IBSTAT_FULL:
		put_identity(out, device);
		break;
	}
	vec_for_each(port, &device->ports)
		put_port(out, port, view == IBSTAT_ONE_PORT);
}

void ibstat_print(FILE *out, const struct host *host, enum ibstat_view view)
{
	vec_for_each(device, &host->devices)
		put_device(out, device, view);
}

void ibstat_print_hosts(FILE *out, const struct hosts *hosts,
			enum ibstat_view view)
{
	if (hosts->len == 1) {
		ibstat_print(out, hosts->at, view);
		return;
	}
	vec_for_each(host, hosts) {
		struct strbuf buf;
		char *rest, *line;

		ibstat_print(strbuf_open(&buf), host, view);
		rest = strbuf_close(&buf);
		while ((line = strsep(&rest, "\n")) && rest) {
			text_print(out, host->name ?: UNKNOWN);
			fprintf(out, ": %s\n", line);
		}
		free(buf.text);
	}
}

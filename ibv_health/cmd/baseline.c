// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health baseline: a configuration that describes this known-good node. */
#include <ctype.h>
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "model/names.h"
#include "rules/port.h"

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
	enum port_fault fault = judge_port(device, port, &none, &unused);

	report_free(&unused);
	if (!fault && !(port->link_layer && (port->rate_mbps.known ||
					     port_is_nominal(device, port))))
		diag("%s/%u: its rate or link layer is unknown, and will not be checked",
		     device->name, port->num);
	return fault;
}

static void print_port(FILE *out, const struct device *device,
		       const struct port *port)
{
	const char *layer = port->link_layer ?
				    link_layer_from_name(port->link_layer) :
				    NULL;

	fprintf(out, "\n[port %s/%u]\n", device->name, port->num);
	if (layer)
		fprintf(out, "link_layer = %s\n",
			strcmp(layer, LINK_LAYER_UNKNOWN) ? layer : "EFA");
	if (port_is_nominal(device, port))
		return;
	if (port->rate_mbps.value)
		fprintf(out, "min_rate = %s\n",
			format_gbps(port->rate_mbps.value));
	if (port->lanes.known)
		fprintf(out, "min_lanes = %" PRIu64 "\n", port->lanes.value);
}

/* Returns the ports that it wrote, or -1 if the device was not read in full. */
static int print_device(FILE *out, const struct device *device)
{
	int written = 0;

	if (device->read != READ_DONE || !device->port_count.known ||
	    device->ports_incomplete)
		return -1;
	if (!can_be_written(device->name, "/#;")) {
		diag("a configuration cannot name '%s'; leave it out with --exclude",
		     device->name);
		return -1;
	}
	vec_for_each(port, &device->ports) {
		enum port_fault fault = fault_of(device, port);

		if (fault == FAULT_UNREAD)
			return -1;
		if (fault) {
			fprintf(out, "\n# %s/%u is not up, so it is spare.\n",
				device->name, port->num);
			diag("%s/%u is not up, and is left out", device->name,
			     port->num);
			continue;
		}
		if (!written++) {
			fprintf(out, "\n[device %s]\n", device->name);
			if (device->firmware &&
			    can_be_written(device->firmware, "#;\"'"))
				fprintf(out, "firmware = %s\n",
					device->firmware);
		}
		print_port(out, device, port);
	}
	return written;
}

static int print_baseline(const struct cli *cli, const struct host *host)
{
	bool complete = !host->problems.len && !host->text_errors.len &&
			!host->unanswered && !host->sources.late;
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);
	int ports = 0;

	fprintf(out,
		"# What a good node has; see ibv_health.conf(5).\n[general]\nversion = %d\n",
		CONFIG_VERSION);
	vec_for_each(glob, &cli->selection.exclude)
		if (can_be_written(*glob, "#;\"'"))
			fprintf(out, "exclude = %s\n", *glob);
	vec_for_each(device, &host->devices) {
		int written = device->is_smi ? 0 : print_device(out, device);

		complete &= written >= 0;
		ports += written > 0 ? written : 0;
	}
	strbuf_close(&buf);

	if (!complete) {
		hosts_report_problems(host);
		diag("no baseline: a known-good node must be readable in full");
	} else if (!ports) {
		diag("no baseline: this node has no port that is up");
	} else {
		fputs(buf.text, stdout);
	}
	free(buf.text);
	return !complete || !ports;
}

static int run(struct cli *cli)
{
	struct hosts hosts = {};
	int status = 1;

	cli_parse(cli, NULL);
	if (!hosts_read(cli, FROM_LISTING | FROM_TOPOLOGY, &hosts))
		return 1;
	if (hosts.len > 1)
		diag("a baseline describes one host, but the text holds %zu",
		     hosts.len);
	else if (!hosts_report_missing(cli, hosts.at))
		status = print_baseline(cli, hosts.at);
	hosts_free(&hosts);
	return status;
}

const struct command cmd_baseline = {
	.name = "baseline",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Print a configuration that describes this good node",
	.flags = COMMAND_SELECTS | COMMAND_FROM_IBSTAT,
	.run = run,
};

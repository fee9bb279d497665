// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health count: how many ports match? */
#include "base/text.h"
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "model/json.h"
#include "render/problems.h"

struct filter {
	uint64_t rate_mbps;
	struct number state, phys_state, role;
	const char *link_layer;
};

struct port_count {
	uint64_t matching;
	uint64_t unknown; /* ports and devices that might match */
};

/* In rising order: a port's answer is the lowest of its values' answers. */
enum fit {
	NO,
	MAYBE,
	YES
};

static enum fit narrow(enum fit so_far, bool asked, bool known, bool matches)
{
	enum fit answer = !asked ? YES : !known ? MAYBE : matches ? YES : NO;

	return answer < so_far ? answer : so_far;
}

static enum fit match(const struct filter *filter, const struct device *device,
		      const struct port *port)
{
	/* As in check, EFA's constant rate is not held against it. */
	bool rated = filter->rate_mbps && !port_is_nominal(device, port);
	enum fit answer = YES;

	answer = narrow(answer, filter->state.known, port->state.known,
			port->state.value == filter->state.value);
	answer =
		narrow(answer, filter->phys_state.known, port->phys_state.known,
		       port->phys_state.value == filter->phys_state.value);
	answer = narrow(answer, filter->role.known, true,
			port_role(port) == filter->role.value);
	answer = narrow(answer, filter->link_layer, port->link_layer,
			text_equal(port->link_layer, filter->link_layer));
	answer = narrow(answer, rated, port->rate_mbps.known,
			port->rate_mbps.value >= filter->rate_mbps);
	if (answer == YES && filter->rate_mbps && !rated)
		diag("%s/%u: counted, but a minimum rate cannot be checked on EFA",
		     device->name, port->num);
	return answer;
}

static struct port_count count_ports(const struct filter *filter,
				     const struct host *host)
{
	struct port_count tally = { .unknown = host->problems.len +
					       host->text_errors.len +
					       !!host->unanswered };

	vec_for_each(device, &host->devices) {
		if (device->is_smi &&
		    !number_is(filter->role, PORT_MANAGEMENT) &&
		    !device_has_role(device, PORT_NETWORK))
			continue;
		tally.unknown +=
			!device->port_count.known || device->ports_incomplete;
		vec_for_each(port, &device->ports) {
			enum fit answer = match(filter, device, port);

			tally.matching += answer == YES;
			tally.unknown += answer == MAYBE;
		}
	}
	return tally;
}

static void print_tally(const struct cli *cli, const struct host *host,
			struct port_count tally, bool many)
{
	if (cli->format == FORMAT_JSON) {
		struct json_object *document = json_document();

		json_put_text(document, "host", host->name);
		json_put_number(document, "count", number_of(tally.matching));
		json_put_bool(document, "complete", !tally.unknown);
		json_print_line(stdout, document);
		return;
	}
	if (many) {
		text_print(stdout, host->name ?: "(no name)");
		fputs(": ", stdout);
	}
	printf("%llu\n", (unsigned long long)tally.matching);
}

static int run(struct cli *cli)
{
	struct filter filter = { .role = number_of(PORT_NETWORK) };
	const struct cli_option options[] = {
		{ "min-rate", "GBPS", "at least this fast", SETTING_RATE,
		  &filter.rate_mbps },
		{ "state", "NAME", "in this state, such as Active",
		  SETTING_STATE, &filter.state },
		{ "phys-state", "NAME",
		  "in this physical state, such as LinkUp", SETTING_PHYS_STATE,
		  &filter.phys_state },
		{ "link-layer", "NAME", "on InfiniBand, Ethernet or EFA",
		  SETTING_LINK_LAYER, &filter.link_layer },
		{ "role", "NAME", "network (the default), another role, or all",
		  SETTING_ROLE, &filter.role },
		{},
	};
	struct hosts hosts = {};
	int status = 0;

	cli_parse(cli, options);
	if (!hosts_read(cli, FROM_LINKS | FROM_TOPOLOGY | FROM(HOST_NAME),
			&hosts))
		return 1;
	vec_for_each(host, &hosts) {
		struct port_count tally = count_ports(&filter, host);

		if (tally.unknown) {
			print_host_problems(host);
			diag("the count is a lower bound: not every port could be read");
		}
		if (print_missing_devices(&cli->config.selection, host) ||
		    tally.unknown)
			status = 1;
		print_tally(cli, host, tally, hosts.len > 1);
	}
	hosts_free(&hosts);
	return status;
}

const struct command cmd_count = {
	.name = "count",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Print the number of ports that match",
	.formats = FORMAT(JSON),
	.flags = COMMAND_SELECTS | COMMAND_FROM_IBSTAT,
	.run = run,
};

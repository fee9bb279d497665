// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Names the switch port in the findings about a port. */
#include "topology/far_end.h"
#include "topology/findings.h"

static bool wants_far_end(const struct finding *finding)
{
	return finding->severity > SEVERITY_NOTICE && finding->device &&
	       finding->port.known;
}

bool report_wants_topology(const struct report *report)
{
	vec_for_each(finding, &report->findings)
		if (wants_far_end(finding))
			return true;
	return false;
}

static void name_far_end(struct finding *finding, const struct far_ends *ends)
{
	char member[MEMBER_SIZE] = "", *words = far_ends_describe(ends),
	     *advice = finding->advice;
	const struct far_end *end = far_ends_pick(
		ends,
		finding->counter && counter_member(finding->counter, member) ?
			member :
			finding->subject);

	finding->advice = xasprintf("%s%sIts far end is %s.", advice ?: "",
				    advice ? " " : "", words);
	if (end) {
		finding->switch_name = xstrdup(end->cable->switch_name);
		finding->switch_port = xstrdup(end->cable->switch_port);
		finding->switch_doubt = end->doubt;
	}
	free(advice);
	free(words);
}

void report_add_far_ends(struct report *report, const struct host *host,
			 const struct topology *topology)
{
	vec_for_each(finding, &report->findings) {
		const struct device *device =
			wants_far_end(finding) ?
				host_find_device(host, finding->device) :
				NULL;
		const struct port *port =
			device ? device_find_port(device, finding->port.value) :
				 NULL;
		struct strings netdevs = {};
		struct far_ends ends = {};

		if (!port || port_is_nominal(device, port))
			continue;
		port_list_netdevs(port, &netdevs);
		far_ends_find(
			topology,
			&(struct near_end){
				.host = host->name,
				.device = device->name,
				.guid = port->guid.value,
				.lid = port_is_up(port) ? port->lid.value : 0,
				.netdevs = &netdevs },
			&ends);
		name_far_end(finding, &ends);
		vec_free(&ends);
		strings_free(&netdevs);
	}
}

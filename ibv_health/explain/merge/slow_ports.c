// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Ports that can carry less than the same rail on the job's other nodes. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/percentile.h"
#include "explain/merge/slow_ports.h"
#include "model/finding.h"

/* A PCIe link with this much of the port's rate holds nothing back. */
#define PCIE_HEADROOM 1.25

struct usual_speeds {
	uint64_t rate_mbps, pcie_mbps;
	bool faults_count; /* fewer than half of the rail have one, or there is nothing to compare */
};

static uint64_t pcie_mbps(const struct port_summary *port)
{
	return port->pcie_mts * port->pcie_lanes;
}

static const struct stood_fault *slowing_fault(const struct job_port *it)
{
	vec_for_each(fault, &it->place.summary->faults) {
		enum finding_code code;

		if (fault->device &&
		    places_overlap(&it->place,
				   &(struct place){ it->place.summary,
						    fault->device,
						    fault->port }) &&
		    (!fault->end_ms ||
		     fault->end_ms > it->port->traffic.started_ms) &&
		    (!it->port->traffic.stopped_ms ||
		     fault->since_ms < it->port->traffic.stopped_ms) &&
		    finding_code_from_name(fault->code, &code) &&
		    (code == FINDING_RATE_LOW || code == FINDING_WIDTH_LOW ||
		     code == FINDING_PORT_DIFFERS ||
		     code == FINDING_PCIE_DEGRADED ||
		     code == FINDING_BOND_DEGRADED))
			return fault;
	}
	return NULL;
}

static struct usual_speeds find_usual(const struct job_rail *rail)
{
	struct values rates = {}, links = {};
	size_t faults = 0;

	vec_for_each(it, rail) {
		if (it->port->rate_mbps)
			*vec_push(&rates) = it->port->rate_mbps;
		if (pcie_mbps(it->port))
			*vec_push(&links) = pcie_mbps(it->port);
		faults += !!slowing_fault(it);
	}
	return (struct usual_speeds){ take_percentile(&rates, 50),
				      take_percentile(&links, 50),
				      rail->len == 1 ||
					      2 * faults <= rail->len };
}

/* Makes the evidence, or NULL if it is not slow. */
static char *describe(const struct job_port *it,
		      const struct usual_speeds *usual, const char **doubt)
{
	const struct stood_fault *fault =
		usual->faults_count ? slowing_fault(it) : NULL;
	const struct port_summary *port = it->port;
	bool pcie_is_ample = port->rate_mbps &&
			     (double)pcie_mbps(port) >=
				     PCIE_HEADROOM * (double)port->rate_mbps;
	enum severity severity;

	if (port->rate_mbps && port->rate_mbps < usual->rate_mbps)
		return xasprintf(
			"it ran at %s Gb/s, and the same rail of the other nodes at %s",
			format_gbps(port->rate_mbps),
			format_gbps(usual->rate_mbps));
	if (pcie_mbps(port) && pcie_mbps(port) < usual->pcie_mbps) {
		*doubt = pcie_is_ample ?
				 "that is still more than its port needs" :
				 NULL;
		return xasprintf(
			"its PCIe link ran at %s GT/s x%" PRIu64
			", which is %.0f%% of the same rail's on the other nodes",
			format_gbps(port->pcie_mts), port->pcie_lanes,
			100.0 * (double)pcie_mbps(port) /
				(double)usual->pcie_mbps);
	}
	if (!fault)
		return NULL;
	if (!severity_from_name(fault->severity, &severity) ||
	    severity != SEVERITY_CRITICAL)
		*doubt = "no other node's rate shows that it held the job back";
	return xasprintf("it had the fault %s, %s", fault->code,
			 fault->severity);
}

static void judge_rail(struct explanation *explanation,
		       const struct job_rail *rail, const char *common_doubt)
{
	struct usual_speeds usual = find_usual(rail);
	struct suspect *suspect = NULL;
	size_t slow = 0;
	bool are_many;

	vec_for_each(it, rail) {
		char *text = describe(it, &usual, &(const char *){ NULL });

		slow += !!text;
		free(text);
	}
	are_many = slow > 2 && 4 * slow > rail->len;
	vec_for_each(it, rail) {
		const char *doubt = NULL;
		char *text = describe(it, &usual, &doubt);

		if (!text || explanation_find_cause(explanation, &it->place)) {
			free(text);
			continue;
		}
		if (are_many && suspect) {
			*vec_push(&suspect->places) = it->place;
		} else {
			suspect = explanation_add_suspect(
				explanation, CAUSE_SLOW_PORT, WEIGHT_SLOW,
				&it->place,
				it->port->traffic.started_ms ?:
					it->place.summary->first_ms);
			suspect->is_stale = true;
			suspect_add_evidence(suspect, 0, "%s", text);
			doubt = are_many ?
					"so many are slower that they may be another kind of node" :
				doubt ?:
					common_doubt;
			if (doubt)
				suspect_doubt(suspect, doubt);
		}
		free(text);
	}
}

void suspects_from_speeds(struct explanation *explanation,
			  const struct job_rails *rails, bool job_failed)
{
	const char *doubt =
		job_failed ? "a slow port does not explain timeouts" : NULL;

	vec_for_each(rail, rails)
		judge_rail(explanation, rail,
			   explanation->had_traffic ?
				   doubt :
				   "no traffic is on record");
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What a topology adds: the host of a LID, and the suspects' switches. */
#include "base/parse.h"
#include "base/text.h"
#include "explain/merge/places.h"
#include "explain/merge/switches.h"
#include "model/address.h"

/* Each costs a search of every cable, and the earliest errors decide. */
#define MAX_LIDS 2048

/* Its LID is the one that a listing has, if the port had that too in the window. */
static struct near_end near_end_of(const struct topology *topology,
				   const struct node_summary *summary,
				   const struct port_summary *port)
{
	struct near_end near = { .host = summary->host,
				 .device = port->device,
				 .netdevs = &port->netdevs };
	const struct cable *cable;

	vec_for_each(address, &port->addresses)
		if (!near.guid)
			address_split_gid(*address, &(uint64_t){ 0 },
					  &near.guid);
	cable = topology_find_guid(topology, near.guid);
	vec_for_each(address, &port->addresses) {
		if (cable && address_matches(*address, format_u64(cable->lid)))
			near.lid = cable->lid;
		else if (!near.lid && !strcmp(address_type(*address), "lid"))
			near.lid = strtoul(*address, NULL, 10);
	}
	return near;
}

static void find_far_ends(const struct explanation *explanation,
			  const struct place *place, struct far_ends *ends)
{
	const struct port_summary *port = place_port(place);
	const char *host = place->summary->host;
	struct near_end near = { .host = host, .device = place->device };

	if (port)
		near = near_end_of(explanation->topology, place->summary, port);
	vec_for_each(it, &explanation->named_cables) {
		const struct cable *cable = *it;

		if (!port &&
		    (cable->host ?
			     host_names_match(cable->host, host) &&
				     (!place->device ||
				      text_equal(cable->name, place->device)) :
			     !strcmp(host, format_u64(cable->lid))))
			near.guid = cable->guid;
	}
	if (near.guid || near.device)
		far_ends_find(explanation->topology, &near, ends);
}

static bool records_have_other_lids(const struct explanation *explanation)
{
	vec_for_each(summary, explanation->summaries) {
		vec_for_each(port, &summary->ports) {
			struct near_end near = near_end_of(
				explanation->topology, summary, port);
			const struct cable *cable = topology_find_guid(
				explanation->topology, near.guid);

			if (cable && cable->lid && near.lid &&
			    cable->lid != near.lid)
				return true;
		}
	}
	return false;
}

/* Sets the cable of a local end. False if it is a port that no listing has. */
static bool find_own_cable(const struct explanation *explanation,
			   const struct log_end *local,
			   const struct cable **cable)
{
	struct places places = {};
	struct far_ends ends = {};
	bool is_foreign;

	if (!local || !*local->device)
		return true;
	places_of_end(explanation, local, &places);
	if (places.len == 1 && place_port(places.at))
		find_far_ends(explanation, places.at, &ends);
	*cable = ends.len ? ends.at->cable :
			    topology_find_described(explanation->topology,
						    local->host, local->device);
	is_foreign = ends.len && !*cable;
	/* The listing knows this host by its description, and lacks that device. */
	vec_for_each(other, &explanation->topology->cables)
		is_foreign |= !*cable && other->guid && other->name &&
			      host_names_match(other->host, local->host);
	vec_free(&places);
	vec_free(&ends);
	return !is_foreign;
}

void switches_name_lid(struct explanation *explanation, struct log_end *end,
		       const struct log_end *local)
{
	const struct cable *own = NULL, *cable = NULL;
	struct places places = {};
	uint64_t lid;

	if (!explanation->topology || explanation->has_stale_lids ||
	    *end->host || !parse_u64(end->address, &lid))
		return;
	places_of_end(explanation, end, &places);
	if (!places.len && find_own_cable(explanation, local, &own))
		cable = topology_find_lid(explanation->topology, lid, own);
	vec_free(&places);
	if (!cable)
		return;
	*vec_push(&explanation->named_cables) = cable;
	snprintf(end->host, sizeof(end->host), "%s", cable->host ?: "");
	snprintf(end->device, sizeof(end->device), "%s", cable->name ?: "");
}

void switches_name_lids(struct explanation *explanation)
{
	if (!explanation->topology)
		return;
	explanation->has_stale_lids = records_have_other_lids(explanation);
	for (size_t i = 0; explanation->log &&
			   i < explanation->log->errors.len && i < MAX_LIDS;
	     i++) {
		struct log_error *error = explanation->log->errors.at[i];

		switches_name_lid(explanation, &error->remote, &error->local);
	}
}

static void name_switch_port(const struct explanation *explanation,
			     struct suspect *suspect,
			     const struct far_ends *ends)
{
	const struct far_end *end = far_ends_pick(ends, NULL);
	char *words = far_ends_describe(ends);

	suspect_add_evidence(suspect, 0, "its far end is %s", words);
	free(words);
	if (!end)
		return;
	suspect->far_end = *end;
	vec_for_each(cable, &explanation->named_cables) {
		if (*cable != end->cable)
			continue;
		suspect_add_evidence(
			suspect, 0,
			"only that topology says that LID %u is its own",
			end->cable->lid);
		break;
	}
}

static int compare_switches(const void *a, const void *b)
{
	return strcmp(((const struct far_end *)a)->cable->switch_id,
		      ((const struct far_end *)b)->cable->switch_id);
}

static void name_shared_switch(struct suspect *suspect, struct far_ends *ends)
{
	size_t most = 0, switches = 0, known;
	const struct far_end *best = NULL;

	vec_remove_if(end, ends, !end->cable, (void)0);
	vec_sort(ends, compare_switches);
	vec_for_each_run(first, end, ends, !compare_switches(first, end)) {
		switches++;
		if ((size_t)(end - first) > most) {
			most = end - first;
			best = first;
		}
	}
	known = ends->len;
	if (!best) {
		suspect_add_evidence(suspect, 0,
				     "none of them is in the topology");
	} else if (2 * most <= known || 2 * most <= suspect->places.len) {
		suspect_add_evidence(
			suspect, 0,
			"the topology has %zu of their cables, on %zu switch%s; none has most of them",
			known, switches, switches == 1 ? "" : "es");
	} else {
		suspect->far_end = *best;
		suspect_add_evidence(
			suspect, 0,
			"%zu of them are on the switch %s, by a topology of %s%s%s",
			most, best->cable->switch_name, far_end_date(best),
			best->doubt ? "; but " : "", best->doubt ?: "");
	}
}

static bool is_about_cable(enum cause cause)
{
	return cause != CAUSE_PCIE && cause != CAUSE_ADAPTER &&
	       cause != CAUSE_HOST;
}

void switches_name_far_ends(struct explanation *explanation)
{
	vec_for_each(suspect, &explanation->suspects) {
		struct far_ends ends = {};

		if (!explanation->topology || !is_about_cable(suspect->cause))
			continue;
		vec_for_each(place, &suspect->places)
			find_far_ends(explanation, place, &ends);
		if (ends.len && suspect->places.len == 1)
			name_switch_port(explanation, suspect, &ends);
		else if (ends.len)
			name_shared_switch(suspect, &ends);
		vec_free(&ends);
	}
}

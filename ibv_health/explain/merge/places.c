// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* From the names and addresses in a job's errors to hosts and ports. */
#include "base/text.h"
#include "explain/merge/places.h"
#include "model/address.h"

static bool has_address(const struct strings *addresses, const char *address)
{
	vec_for_each(it, addresses)
		if (address_matches(*it, address))
			return true;
	return false;
}

/* A host that merely has the address counts only if no port does. */
static void find_address(const struct node_summaries *summaries,
			 const char *address, bool names_port,
			 struct places *places)
{
	if (!*address || places->len)
		return;
	vec_for_each(summary, summaries) {
		vec_for_each(port, &summary->ports) {
			if (!has_address(&port->addresses, address))
				continue;
			if (names_port)
				*vec_push(places) =
					(struct place){ summary, port->device,
							port->port };
			else if (!places->len ||
				 places->at[places->len - 1].summary != summary)
				vec_push(places)->summary = summary;
		}
	}
	if (places->len)
		return;
	vec_for_each(summary, summaries)
		if (has_address(&summary->addresses, address))
			vec_push(places)->summary = summary;
}

static bool same(const char *a, const char *b)
{
	return *a && !strcmp(a, b);
}

static bool is_same_host(const struct log_end *known, const struct log_end *end)
{
	return *known->host && (same(known->address, end->address) ||
				same(known->instance, end->instance) ||
				same(known->host_address, end->host_address) ||
				same(known->address, end->host_address));
}

/* A host's own lines may tell that an address is its. */
static const char *host_name(const struct job_log *log,
			     const struct log_end *end)
{
	if (*end->host || !log)
		return end->host;
	vec_for_each(line, &log->hosts)
		if (is_same_host(&(*line)->local, end))
			return (*line)->local.host;
	vec_for_each(line, &log->errors)
		if (is_same_host(&(*line)->local, end))
			return (*line)->local.host;
	return "";
}

static void narrow(struct place *place, const struct log_end *end)
{
	const struct port_summary *port = node_summary_find_port(
		place->summary, end->device, number_if_nonzero(end->port));

	if (place->device || !*end->device)
		return;
	place->device = port ? port->device : end->device;
	place->port = port ? port->port : number_if_nonzero(end->port);
}

void places_of_end(const struct explanation *explanation,
		   const struct log_end *end, struct places *places)
{
	const struct node_summaries *summaries = explanation->summaries;
	const char *host = host_name(explanation->log, end);
	struct places hosts = {};

	vec_for_each(summary, summaries)
		if ((*host && host_names_match(summary->host, host)) ||
		    text_equal(summary->instance, end->instance))
			vec_push(&hosts)->summary = summary;
	find_address(summaries, end->address, true, places);
	/* LIDs and link-local addresses repeat from subnet to subnet. */
	if (hosts.len)
		vec_remove_if(place, places,
			      place->summary != hosts.at->summary, (void)0);
	if (!places->len)
		vec_for_each(place, &hosts)
			*vec_push(places) = *place;
	find_address(summaries, end->host_address, false, places);
	vec_for_each(place, places)
		narrow(place, end);
	vec_free(&hosts);
}

static const struct node_summary *get_stranger(struct explanation *explanation,
					       const struct log_end *end)
{
	const char *host = host_name(explanation->log, end);
	/* Only the side channel's address is the same for all of a host's ports. */
	const char *name = *host	      ? host :
			   *end->host_address ? end->host_address :
			   *end->instance     ? end->instance :
						end->address;
	struct node_summary *stranger;

	vec_for_each(known, &explanation->strangers)
		if (*host ? host_names_match((*known)->host, name) :
			    !strcmp((*known)->host, name))
			return *known;
	stranger = *vec_push(&explanation->strangers) =
		xcalloc(1, sizeof(*stranger));
	stranger->host = xstrdup(name);
	stranger->no_data = xstrdup("only the log names it");
	stranger->is_address = !*host;
	return stranger;
}

struct place place_of_end(struct explanation *explanation,
			  const struct log_end *end, const char *other_device)
{
	struct places places = {};
	struct place place = {};

	if (!*log_end_name(end))
		return place;
	places_of_end(explanation, end, &places);
	if (places.len > 1)
		vec_remove_if(it, &places,
			      !text_equal(it->device, other_device), (void)0);
	if (places.len == 1)
		place = *places.at;
	else
		place.summary = get_stranger(explanation, end);
	vec_free(&places);
	narrow(&place, end);
	if (!place.device && place.summary->ports.len == 1)
		place = (struct place){ place.summary,
					place.summary->ports.at->device,
					place.summary->ports.at->port };
	return place;
}

const struct port_summary *place_port(const struct place *place)
{
	return node_summary_find_port(place->summary, place->device,
				      place->port);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Looking things up in a node's summary, and freeing it. */
#include <sys/param.h>

#include "explain/node_summary.h"

struct symptom *symptoms_add(struct symptoms *symptoms, enum cause cause,
			     unsigned int weight, const char *device,
			     struct number port, uint64_t time_ms)
{
	struct symptom *symptom = vec_push(symptoms);

	*symptom = (struct symptom){ .cause = cause,
				     .weight = weight,
				     .device = xstrdup(device),
				     .port = port,
				     .from_ms = time_ms,
				     .time_ms = time_ms };
	return symptom;
}

void symptom_free(struct symptom *symptom)
{
	free(symptom->device);
	free(symptom->counter);
	free(symptom->text);
}

void symptoms_free(struct symptoms *symptoms)
{
	vec_for_each(symptom, symptoms)
		symptom_free(symptom);
	vec_free(symptoms);
}

struct port_summary *node_summary_find_port(const struct node_summary *summary,
					    const char *device,
					    struct number port)
{
	vec_for_each(one, &summary->ports)
		if (device && !strcmp(one->device, device) &&
		    (!port.known || number_same(one->port, port)))
			return one;
	return NULL;
}

void node_summary_drop_data(struct node_summary *summary, char *why)
{
	struct node_summary none = { .host = xstrdup(summary->host),
				     .no_data = why,
				     .since_ms = summary->since_ms,
				     .until_ms = summary->until_ms,
				     .due_ms = summary->due_ms };

	node_summary_free(summary);
	*summary = none;
}

static void port_free(struct port_summary *port)
{
	free(port->device);
	strings_free(&port->addresses);
	strings_free(&port->netdevs);
}

static void fault_free(struct stood_fault *fault)
{
	free(fault->code);
	free(fault->severity);
	free(fault->device);
}

static void version_free(struct reported_version *version)
{
	free(version->device);
	free(version->version);
}

void node_summary_free(struct node_summary *summary)
{
	free(summary->host);
	free(summary->no_data);
	free(summary->peer);
	free(summary->job);
	free(summary->instance);
	strings_free(&summary->addresses);
	vec_for_each(port, &summary->ports)
		port_free(port);
	vec_free(&summary->ports);
	symptoms_free(&summary->symptoms);
	vec_for_each(fault, &summary->faults)
		fault_free(fault);
	vec_free(&summary->faults);
	device_users_free(&summary->users);
	vec_for_each(version, &summary->reported)
		version_free(version);
	vec_free(&summary->reported);
	strings_free(&summary->limits);
}

void node_summaries_free(struct node_summaries *summaries)
{
	vec_for_each(summary, summaries)
		node_summary_free(summary);
	vec_free(summaries);
}

static int compare_recency(const void *a, const void *b)
{
	const struct device_user *x = a, *y = b;

	return ORDER(y->closed_ms ?: UINT64_MAX, x->closed_ms ?: UINT64_MAX) ?:
		       ORDER(y->opened_ms, x->opened_ms);
}

static int compare_weights(const void *a, const void *b)
{
	const struct symptom *x = a, *y = b;

	return ORDER(y->weight, x->weight) ?: ORDER(y->time_ms, x->time_ms);
}

static int compare_levels(const void *a, const void *b)
{
	const struct port_summary *x = a, *y = b;

	return ORDER(y->traffic.level, x->traffic.level) ?:
		       strverscmp(x->device, y->device);
}

#define HALVE(vec, dispose)                                    \
	for (size_t half = (vec)->len / 2; (vec)->len > half;) \
	dispose(&(vec)->at[--(vec)->len])

static void string_free(char **text)
{
	free(*text);
}

bool node_summary_shorten(struct node_summary *summary)
{
	/* A list counts by about the bytes that an item takes, and less if it can name a suspect. */
	size_t users = 280 * summary->users.len,
	       versions = 160 * summary->reported.len;
	size_t symptoms = 150 * summary->symptoms.len,
	       faults = 100 * summary->faults.len;
	size_t ports = 50 * summary->ports.len,
	       addresses = 20 * summary->addresses.len, most;
	const char *what;

	vec_for_each(port, &summary->ports)
		addresses += 20 * minus_capped(port->addresses.len, 4);
	most = MAX(MAX(MAX(users, versions), MAX(symptoms, faults)),
		   MAX(ports, addresses));
	if (!most)
		return false;
	if (most == users) {
		vec_sort(&summary->users, compare_recency);
		HALVE(&summary->users, device_user_free);
		what = "the earlier uses of its devices";
	} else if (most == versions) {
		HALVE(&summary->reported, version_free);
		what = "some versions that were reported";
	} else if (most == addresses) {
		HALVE(&summary->addresses, string_free);
		vec_for_each(port, &summary->ports)
			if (port->addresses.len > 4)
				HALVE(&port->addresses, string_free);
		what = "some addresses";
	} else if (most == faults) {
		HALVE(&summary->faults, fault_free);
		what = "some faults that stood";
	} else if (most == symptoms) {
		vec_sort(&summary->symptoms, compare_weights);
		HALVE(&summary->symptoms, symptom_free);
		what = "the lesser symptoms";
	} else {
		vec_sort(&summary->ports, compare_levels);
		HALVE(&summary->ports, port_free);
		what = "the ports with the least traffic";
	}
	what = format_path("its answer leaves out %s, to be short", what);
	if (!strings_have(&summary->limits, what))
		strings_add(&summary->limits, xstrdup(what));
	return true;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Looking things up in a node's summary, and freeing it. */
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

void node_summary_free(struct node_summary *summary)
{
	free(summary->host);
	free(summary->no_data);
	free(summary->peer);
	strings_free(&summary->addresses);
	vec_for_each(port, &summary->ports) {
		free(port->device);
		strings_free(&port->addresses);
	}
	vec_free(&summary->ports);
	symptoms_free(&summary->symptoms);
	vec_for_each(fault, &summary->faults) {
		free(fault->code);
		free(fault->severity);
		free(fault->device);
	}
	vec_free(&summary->faults);
	device_users_free(&summary->users);
	vec_for_each(version, &summary->reported) {
		free(version->device);
		free(version->version);
	}
	vec_free(&summary->reported);
	strings_free(&summary->limits);
}

void node_summaries_free(struct node_summaries *summaries)
{
	vec_for_each(summary, summaries)
		node_summary_free(summary);
	vec_free(summaries);
}

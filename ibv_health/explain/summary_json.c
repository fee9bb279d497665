// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A node's summary in the JSON of explain, which another run reads back. */
#include <sys/param.h>
#include <time.h>

#include "base/text.h"
#include "explain/summary_json.h"
#include "saved/answer_json.h"

#define MAX_WEIGHT 100

static const char *cause_word(struct number cause)
{
	return cause_name((enum cause)cause.value);
}

static uint64_t cause_number(const char *word)
{
	return cause_from_name(word);
}

static const struct field port_fields[] = {
	ANSWER_KEY(port_summary, device),
	ANSWER_KEY(port_summary, port),
	ANSWER_KEY(port_summary, addresses),
	ANSWER_KEY(port_summary, netdevs),
	FIELD(port_summary, traffic.level, .key = "level"),
	FIELD(port_summary, traffic.started_ms, .key = "started"),
	FIELD(port_summary, traffic.stopped_ms, .key = "stopped"),
	FIELD(port_summary, traffic.resumed_ms, .key = "resumed"),
	FIELD(port_summary, traffic.pause_ms, .key = "pause"),
	FIELD(port_summary, rate_mbps, .key = "mbps"),
	FIELD(port_summary, pcie_mts, .key = "mts"),
	FIELD(port_summary, pcie_lanes, .key = "x"),
	FIELD(port_summary, transport.counts_timeouts, .key = "rc"),
	FIELD(port_summary, transport.timeouts_ms, .key = "timeouts"),
	FIELD(port_summary, transport.duplicates_ms, .key = "duplicates"),
	FIELD(port_summary, transport.gave_up_ms, .key = "gave_up"),
	FIELD(port_summary, transport.unanswered_ms, .key = "unanswered"),
	FIELD(port_summary, transport.rejected_ms, .key = "rejected"),
	FIELD(port_summary, transport.too_long_ms, .key = "too_long"),
	FIELD(port_summary, transport.loss.from_ms, .key = "loss_from"),
	FIELD(port_summary, transport.loss.to_ms, .key = "loss_to"),
	FIELD(port_summary, transport.loss.samples, .key = "loss_samples"),
	FIELD(port_summary, transport.loss.packets, .key = "loss_packets"),
	FIELD(port_summary, transport.loss.resent, .key = "loss_resent"),
	FIELD(port_summary, transport.loss.timeouts, .key = "loss_timeouts"),
	FIELD(port_summary, transport.loss.gaps, .key = "loss_gaps"),
	FIELD(port_summary, transport.loss.duplicates,
	      .key = "loss_duplicates"),
	{},
};

static const struct field symptom_fields[] = {
	FIELD(symptom, cause, .key = "cause", .word = cause_word,
	      .from_word = cause_number),
	ANSWER_KEY(symptom, kind),
	ANSWER_KEY(symptom, weight),
	ANSWER_KEY(symptom, device),
	ANSWER_KEY(symptom, port),
	FIELD(symptom, from_ms, .key = "from"),
	FIELD(symptom, time_ms, .key = "time"),
	FIELD(symptom, end_ms, .key = "end"),
	ANSWER_KEY(symptom, counter),
	ANSWER_KEY(symptom, amount),
	ANSWER_KEY(symptom, text),
	{},
};

static const struct field reported_fields[] = {
	ANSWER_KEY(reported_version, device),
	ANSWER_KEY(reported_version, version),
	FIELD(reported_version, time_ms, .key = "time"),
	{},
};

static const struct field fault_fields[] = {
	ANSWER_KEY(stood_fault, code),
	ANSWER_KEY(stood_fault, severity),
	ANSWER_KEY(stood_fault, device),
	ANSWER_KEY(stood_fault, port),
	FIELD(stood_fault, since_ms, .key = "since"),
	FIELD(stood_fault, end_ms, .key = "end"),
	{},
};

/* What is 0, unknown or empty is left out. */
static const struct field summary_fields[] = {
	ANSWER_KEY(node_summary, host),
	ANSWER_KEY(node_summary, no_data),
	FIELD(node_summary, since_ms, .key = "since"),
	FIELD(node_summary, until_ms, .key = "until"),
	FIELD(node_summary, due_ms, .key = "due"),
	FIELD(node_summary, first_ms, .key = "first"),
	FIELD(node_summary, last_ms, .key = "last"),
	FIELD(node_summary, interval_ms, .key = "interval"),
	ANSWER_KEY(node_summary, peer),
	ANSWER_KEY(node_summary, job),
	ANSWER_KEY(node_summary, instance),
	ANSWER_KEY(node_summary, addresses),
	ANSWER_KEY(node_summary, limits),
	LIST(node_summary, ports, port_fields, .key = "ports"),
	LIST(node_summary, symptoms, symptom_fields, .key = "signs"),
	LIST(node_summary, faults, fault_fields, .key = "faults"),
	LIST(node_summary, reported, reported_fields, .key = "reported"),
	{},
};

static const struct field user_fields[] = {
	ANSWER_KEY(device_user, device),
	ANSWER_KEY(device_user, command),
	FIELD(device_user, login, .key = "user"),
	ANSWER_KEY(device_user, job),
	ANSWER_KEY(device_user, scheduler),
	ANSWER_KEY(device_user, pid),
	ANSWER_KEY(device_user, processes),
	{},
};

struct json_object *summary_to_json(const struct node_summary *summary)
{
	return answer_to_json(summary_fields, summary);
}

static uint64_t time_of(struct json_object *value)
{
	struct tm tm = {};
	const char *rest =
		strptime(json_string(value) ?: "", "%Y-%m-%dT%H:%M:%S.", &tm);
	time_t seconds = rest ? timegm(&tm) : 0;

	return seconds > 0 ?
		       seconds * 1000ULL + strtoul(rest, NULL, 10) % 1000 :
		       0;
}

static bool take_user(struct json_object *object, struct device_user *user)
{
	struct json_object *libraries = json_member(object, "libraries");

	user->opened_ms = time_of(json_member(object, "opened"));
	user->closed_ms = time_of(json_member(object, "closed"));
	user->opened_earlier =
		json_object_get_boolean(json_member(object, "opened_earlier"));
	user->libraries_seen = json_object_is_type(libraries, json_type_object);
	if (user->libraries_seen) {
		json_object_object_foreach(libraries, name, version)
			strings_add(&user->libraries,
				    xasprintf("%s=%s", name,
					      json_string(version) ?: ""));
	}
	return answer_from_json(user_fields, object, user) && user->device;
}

static bool is_whole(const struct node_summary *summary)
{
	bool ok = summary->host && *summary->host &&
		  (summary->no_data ?
			   !summary->ports.len && !summary->symptoms.len :
			   summary->last_ms != 0);

	vec_for_each(port, &summary->ports)
		ok &= !!port->device;
	vec_for_each(symptom, &summary->symptoms)
		ok &= symptom->text && symptom->weight &&
		      !symptom->device == (symptom->cause == CAUSE_HOST);
	vec_for_each(fault, &summary->faults)
		ok &= fault->code && fault->severity;
	vec_for_each(version, &summary->reported)
		ok &= version->device && version->version;
	return ok;
}

const char *summary_from_json(struct json_object *document,
			      struct node_summary *summary)
{
	struct json_object *record = json_member(document, "record");
	struct json_object *users = json_member(document, "userspace");
	bool ok;

	if (!record)
		return "it is not what explain --json prints for one node";
	if (json_object_get_int(json_member(document, "schema")) != JSON_SCHEMA)
		return "its answer needs a later ibv_health";
	ok = answer_from_json(summary_fields, record, summary);
	vec_for_each(symptom, &summary->symptoms)
		symptom->weight = MIN(symptom->weight, MAX_WEIGHT);
	for (size_t i = 0; i < json_length(users); i++)
		ok &= take_user(json_object_array_get_idx(users, i),
				vec_push(&summary->users));
	return ok && is_whole(summary) ? NULL : "its answer is damaged";
}

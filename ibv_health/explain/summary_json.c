// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A node's summary in the JSON of explain, which another run reads back. */
#include <sys/param.h>
#include <time.h>

#include "base/text.h"
#include "explain/summary_json.h"
#include "source/fields.h"

/* Larger values are cut to this, so that the sum of two cannot overflow. */
#define MAX_VALUE (1ULL << 60)
#define MAX_WEIGHT 100

#define KEY(owner, member) FIELD(owner, member, .key = #member)

static const char *cause_word(struct number cause)
{
	return cause_name((enum cause)cause.value);
}

static const struct field port_fields[] = {
	KEY(port_summary, device),
	KEY(port_summary, port),
	KEY(port_summary, addresses),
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
	FIELD(symptom, cause, .key = "cause", .word = cause_word),
	KEY(symptom, kind),
	KEY(symptom, weight),
	KEY(symptom, device),
	KEY(symptom, port),
	FIELD(symptom, from_ms, .key = "from"),
	FIELD(symptom, time_ms, .key = "time"),
	FIELD(symptom, end_ms, .key = "end"),
	KEY(symptom, counter),
	KEY(symptom, amount),
	KEY(symptom, text),
	{},
};

static const struct field reported_fields[] = {
	KEY(reported_version, device),
	KEY(reported_version, version),
	FIELD(reported_version, time_ms, .key = "time"),
	{},
};

static const struct field fault_fields[] = {
	KEY(stood_fault, code),
	KEY(stood_fault, severity),
	KEY(stood_fault, device),
	KEY(stood_fault, port),
	FIELD(stood_fault, since_ms, .key = "since"),
	FIELD(stood_fault, end_ms, .key = "end"),
	{},
};

/* What is 0, unknown or empty is left out. */
static const struct field summary_fields[] = {
	KEY(node_summary, host),
	KEY(node_summary, no_data),
	FIELD(node_summary, since_ms, .key = "since"),
	FIELD(node_summary, until_ms, .key = "until"),
	FIELD(node_summary, due_ms, .key = "due"),
	FIELD(node_summary, first_ms, .key = "first"),
	FIELD(node_summary, last_ms, .key = "last"),
	FIELD(node_summary, interval_ms, .key = "interval"),
	KEY(node_summary, peer),
	KEY(node_summary, job),
	KEY(node_summary, instance),
	KEY(node_summary, addresses),
	KEY(node_summary, limits),
	LIST(node_summary, ports, port_fields, .key = "ports"),
	LIST(node_summary, symptoms, symptom_fields, .key = "signs"),
	LIST(node_summary, faults, fault_fields, .key = "faults"),
	LIST(node_summary, reported, reported_fields, .key = "reported"),
	{},
};

static const struct field user_fields[] = {
	KEY(device_user, device),
	KEY(device_user, command),
	FIELD(device_user, login, .key = "user"),
	KEY(device_user, job),
	KEY(device_user, scheduler),
	KEY(device_user, pid),
	KEY(device_user, processes),
	{},
};

static struct json_object *to_json(const struct field *fields,
				   const void *owner);

static void put_field(struct json_object *object, const struct field *field,
		      const void *owner)
{
	const void *member = field_in(field, owner);
	const struct strings *strings = member;
	const struct field_list *list = member;
	struct number number = field_number(field, owner);
	struct json_object *array;

	if (field->type == FIELD_INTEGER)
		number = number_if_nonzero(number.value);
	if (field->word) {
		json_put_text(object, field->key, field->word(number));
	} else if (number.known) {
		json_put_number(object, field->key, number);
	} else if (field->type == FIELD_TEXT && *(char *const *)member) {
		json_put_text(object, field->key, *(char *const *)member);
	} else if (field->type == FIELD_STRINGS && strings->len) {
		json_put_strings(object, field->key, strings);
	} else if (field->type == FIELD_LIST && list->len) {
		array = json_put_array(object, field->key);
		for (size_t i = 0; i < list->len; i++)
			json_append(array, to_json(field->owned,
						   list->at + i * field->size));
	}
}

static struct json_object *to_json(const struct field *fields,
				   const void *owner)
{
	struct json_object *object = json_object_new_object();

	for_each_field(field, fields)
		put_field(object, field, owner);
	return object;
}

struct json_object *summary_to_json(const struct node_summary *summary)
{
	return to_json(summary_fields, summary);
}

static struct json_object *member_of(struct json_object *object,
				     const char *key)
{
	struct json_object *value = NULL;

	json_object_object_get_ex(object, key, &value);
	return value;
}

static const char *text_of(struct json_object *value)
{
	return json_object_is_type(value, json_type_string) ?
		       json_object_get_string(value) :
		       NULL;
}

static size_t length_of(struct json_object *value)
{
	return json_object_is_type(value, json_type_array) ?
		       json_object_array_length(value) :
		       0;
}

static bool from_json(const struct field *fields, struct json_object *object,
		      void *owner);

static bool take_list(const struct field *field, struct json_object *array,
		      struct field_list *list)
{
	bool ok = json_object_is_type(array, json_type_array);

	list->cap = list->len = length_of(array);
	list->at = list->len ? xcalloc(list->len, field->size) : NULL;
	for (size_t i = 0; i < list->len; i++)
		ok &= from_json(field->owned,
				json_object_array_get_idx(array, i),
				list->at + i * field->size);
	return ok;
}

static bool take_field(const struct field *field, struct json_object *value,
		       void *member)
{
	uint64_t number = MIN(json_object_get_uint64(value), MAX_VALUE);

	if (field->word) {
		*(enum cause *)member = cause_from_name(text_of(value));
		return true;
	}
	if (!value)
		return true;
	switch (field->type) {
	case FIELD_TEXT:
		return (*(char **)member = xstrdup(text_of(value)));
	case FIELD_STRINGS:
		for (size_t i = 0; i < length_of(value); i++)
			strings_add(
				member,
				xstrdup(text_of(json_object_array_get_idx(value, i)) ?:
						""));
		return json_object_is_type(value, json_type_array);
	case FIELD_LIST:
		return take_list(field, value, member);
	case FIELD_NUMBER:
		*(struct number *)member = number_of(number);
		break;
	default:
		if (field->size == sizeof(uint64_t))
			*(uint64_t *)member = number;
		else
			*(unsigned int *)member = MIN(number, MAX_WEIGHT);
	}
	return json_object_is_type(value, json_type_int);
}

static bool from_json(const struct field *fields, struct json_object *object,
		      void *owner)
{
	bool ok = json_object_is_type(object, json_type_object);

	for_each_field(field, fields)
		ok &= take_field(field, member_of(object, field->key),
				 field_in(field, owner));
	return ok;
}

static uint64_t time_of(struct json_object *value)
{
	struct tm tm = {};
	const char *rest =
		strptime(text_of(value) ?: "", "%Y-%m-%dT%H:%M:%S.", &tm);
	time_t seconds = rest ? timegm(&tm) : 0;

	return seconds > 0 ?
		       seconds * 1000ULL + strtoul(rest, NULL, 10) % 1000 :
		       0;
}

static bool take_user(struct json_object *object, struct device_user *user)
{
	struct json_object *libraries = member_of(object, "libraries");

	user->opened_ms = time_of(member_of(object, "opened"));
	user->closed_ms = time_of(member_of(object, "closed"));
	user->opened_earlier =
		json_object_get_boolean(member_of(object, "opened_earlier"));
	user->libraries_seen = json_object_is_type(libraries, json_type_object);
	if (user->libraries_seen) {
		json_object_object_foreach(libraries, name, version)
			strings_add(&user->libraries,
				    xasprintf("%s=%s", name,
					      text_of(version) ?: ""));
	}
	return from_json(user_fields, object, user) && user->device;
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
	struct json_object *record = member_of(document, "record");
	struct json_object *users = member_of(document, "userspace");
	bool ok;

	if (!record)
		return "it is not what explain --json prints for one node";
	if (json_object_get_int(member_of(document, "schema")) != JSON_SCHEMA)
		return "its answer needs a later ibv_health";
	ok = from_json(summary_fields, record, summary);
	for (size_t i = 0; i < length_of(users); i++)
		ok &= take_user(json_object_array_get_idx(users, i),
				vec_push(&summary->users));
	return ok && is_whole(summary) ? NULL : "its answer is damaged";
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A node's answer to review as JSON, which another run reads back. */
#include <sys/param.h>

#include "review/reviewed_node.h"
#include "saved/answer_json.h"

/* In the year 9999. */
#define LAST_DAY 2932896

static const struct field counter_fields[] = {
	ANSWER_KEY(cable_counter, name),
	ANSWER_KEY(cable_counter, total),
	ANSWER_KEY(cable_counter, at_least),
	ANSWER_KEY(cable_counter, bad_days),
	FIELD(cable_counter, is_bad_now, .key = "bad_now"),
	FIELD(cable_counter, rising_days, .key = "rising"),
	FIELD(cable_counter, rose_from, .key = "from"),
	FIELD(cable_counter, rose_to, .key = "to"),
	ANSWER_KEY(cable_counter, recent),
	ANSWER_KEY(cable_counter, past),
	{},
};

static const struct field day_fields[] = {
	FIELD(marked_day, day, .key = "d"),
	FIELD(marked_day, drops, .key = "n"),
	FIELD(marked_day, errors, .key = "e"),
	{},
};

#define RECORD_KEY(member) FIELD(reviewed_port, record.member, .key = #member)
#define PROPERTY(owner, id, name, ...) OF_##owner(values[PROPERTY_##id], #name)

/* clang-format off */
static const struct field reviewed_port_fields[] = {
	ANSWER_KEY(reviewed_port, device),
	FIELD(reviewed_port, num, .key = "port"),
	ANSWER_KEY(reviewed_port, family),
	ANSWER_KEY(reviewed_port, link_layer),
	ANSWER_KEY(reviewed_port, serial),
	FIELD(reviewed_port, guid, .key = "guid", .hex_digits = 16),
	ANSWER_KEY(reviewed_port, lid),
	ANSWER_KEY(reviewed_port, netdevs),
	FIELD(reviewed_port, is_up, .key = "up"),
	FIELD(reviewed_port, is_gone, .key = "gone"),
#define OF_NODE(member, name)
#define OF_PORT(member, name) FIELD(reviewed_port, member, .key = (name)),
#include "review/property_list.h"
#undef OF_NODE
#undef OF_PORT
	RECORD_KEY(first_day),
	RECORD_KEY(last_day),
	RECORD_KEY(recorded_ms),
	RECORD_KEY(down_ms),
	RECORD_KEY(drops),
	RECORD_KEY(lowest_mbps),
	RECORD_KEY(recent_ms),
	RECORD_KEY(past_ms),
	RECORD_KEY(repaired_ms),
	RECORD_KEY(drops_before),
	LIST(reviewed_port, record.counters, counter_fields, .key = "counters"),
	LIST(reviewed_port, record.days, day_fields, .key = "days"),
	{},
};
/* clang-format on */

static const char *status_word(struct number status)
{
	return severity_name((enum severity)status.value);
}

static uint64_t status_number(const char *word)
{
	enum severity status;

	if (word && !strcmp(word, severity_name(SEVERITY_OK)))
		return SEVERITY_OK;
	return word && severity_from_name(word, &status) &&
			       status != SEVERITY_NOTICE ?
		       status :
		       SEVERITY_UNKNOWN;
}

/* clang-format off */
static const struct field reviewed_node_fields[] = {
	ANSWER_KEY(reviewed_node, host),
	FIELD(reviewed_node, time_ms, .key = "time"),
	ANSWER_KEY(reviewed_node, first_day),
	ANSWER_KEY(reviewed_node, last_day),
	ANSWER_KEY(reviewed_node, product),
	ANSWER_KEY(reviewed_node, gpu),
	FIELD(reviewed_node, status, .key = "status", .word = status_word,
	      .from_word = status_number),
	ANSWER_KEY(reviewed_node, finding),
	ANSWER_KEY(reviewed_node, message),
	ANSWER_KEY(reviewed_node, more),
	ANSWER_KEY(reviewed_node, lacks_adapter),
#define OF_NODE(member, name) FIELD(reviewed_node, member, .key = (name)),
#define OF_PORT(member, name)
#include "review/property_list.h"
#undef PROPERTY
	ANSWER_KEY(reviewed_node, limits),
	LIST(reviewed_node, ports, reviewed_port_fields, .key = "links"),
	{},
};
/* clang-format on */

const char *property_name(enum property property)
{
	static const char *const names[] = {
#define PROPERTY(owner, id, name, ...) #name,
#include "review/property_list.h"
#undef PROPERTY
	};

	return names[property];
}

struct json_object *reviewed_node_to_json(const struct reviewed_node *node)
{
	return answer_to_json(reviewed_node_fields, node);
}

static bool node_is_whole(const struct reviewed_node *node)
{
	bool ok = node->host && *node->host && node->time_ms &&
		  MAX(node->first_day, node->last_day) <= LAST_DAY &&
		  (node->status == SEVERITY_OK ||
		   (node->finding && node->message));

	vec_for_each(port, &node->ports) {
		const struct link_record *record = &port->record;

		ok &= port->device &&
		      MAX(record->first_day, record->last_day) <= LAST_DAY;
		vec_for_each(counter, &record->counters)
			ok &= !!counter->name;
		vec_for_each(day, &record->days)
			ok &= day->day <= LAST_DAY && (day == record->days.at ||
						       day[-1].day < day->day);
	}
	return ok;
}

const char *reviewed_node_from_json(struct json_object *document,
				    struct reviewed_node *node)
{
	struct json_object *record = json_member(document, "record");

	if (!json_member(record, "status"))
		return "it is not what review --json prints on one node";
	if (json_object_get_int(json_member(document, "schema")) != JSON_SCHEMA)
		return "its answer needs a later ibv_health";
	return answer_from_json(reviewed_node_fields, record, node) &&
			       node_is_whole(node) ?
		       NULL :
		       "its answer is damaged";
}

void reviewed_node_free(struct reviewed_node *node)
{
	vec_for_each(port, &node->ports)
		vec_free(&port->ends);
	fields_clear(reviewed_node_fields, node);
	free(node->no_data);
}

void reviewed_nodes_free(struct reviewed_nodes *nodes)
{
	vec_for_each(node, nodes)
		reviewed_node_free(node);
	vec_free(nodes);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A review as the one line that schema/review.json describes. */
#include "review/print.h"

static void put_names(struct json_object *object, const char *key,
		      const struct hostlist *names)
{
	struct json_object *array = json_put_array(object, key);

	vec_for_each(name, names)
		json_append(array, json_text(*name));
}

static struct json_object *json_unfit(const void *review, size_t index)
{
	const struct unfit_group *group =
		&((const struct review *)review)->unfit.at[index];
	struct json_object *object = json_object_new_object();

	put_names(object, "hosts", &group->hosts);
	json_put_text(object, "status", severity_name(group->first->status));
	json_put_text(object, "finding", group->first->finding);
	json_put_text(object, "message", group->first->message);
	return object;
}

static struct json_object *json_difference(const void *review, size_t index)
{
	const struct difference *it =
		&((const struct review *)review)->differences.at[index];
	struct json_object *object = json_object_new_object();

	json_put_text(object, "property", property_name(it->property));
	json_put_text(object, "usual", it->usual);
	json_put_text(object, "value", it->value);
	put_names(object, "hosts", &it->hosts);
	json_put_text(object, "device",
		      it->devices.len == 1 ? *it->devices.at : NULL);
	put_names(object, "devices", &it->devices);
	return object;
}

static struct json_object *json_reviewed_port(const struct reviewed_port *port,
					      const struct far_end *end)
{
	struct json_object *object = json_object_new_object();

	json_put_text(object, "host", port->node->host);
	json_put_text(object, "device", port->device);
	json_put_number(object, "port", number_of(port->num));
	json_put_far_end(object, end);
	return object;
}

static struct json_object *json_bad_link(const void *review, size_t index)
{
	const struct bad_link *link =
		&((const struct review *)review)->links.at[index];
	const struct reviewed_port *port = link->port;
	struct json_object *object =
		json_reviewed_port(port, bad_link_far_end(link));

	json_put_text(object, "member", link->member);
	json_put_text(object, "slot", port->values[PROPERTY_PCI_ADDRESS]);
	json_put_text(object, "serial", port->serial);
	json_put_hex(object, "guid", number_if_nonzero(port->guid), 16);
	json_put_strings(object, "evidence", &link->evidence);
	return object;
}

static struct json_object *json_crossed(const void *review, size_t index)
{
	const struct crossed_cable *it =
		&((const struct review *)review)->miscabled.at[index];
	struct json_object *object = json_reviewed_port(it->port, it->end);

	json_put_text(object, "expected",
		      it->expected ? it->expected->switch_name : NULL);
	json_put_text(object, "member", it->end ? it->end->member : NULL);
	json_put_text(object, "rail", it->rail);
	json_put_text(object, "subnet", it->port->values[PROPERTY_SUBNET]);
	json_put_text(object, "expected_subnet", it->expected_subnet);
	return object;
}

static void put_node_limit(struct json_object *limits,
			   const struct reviewed_node *node, const char *text)
{
	struct json_object *object =
		json_append(limits, json_object_new_object());

	json_put_text(object, "host", node->host);
	json_put_text(object, "text", text);
}

static void put_coverage(struct json_object *document,
			 const struct review *review)
{
	struct json_object *no_data = json_put_array(document, "no_data");
	struct json_object *limits = json_put_array(document, "limits"),
			   *topology;

	vec_for_each(node, review->nodes) {
		if (node->no_data) {
			json_append(no_data, json_text(node->host));
			put_node_limit(limits, node, node->no_data);
		}
		vec_for_each(text, &node->limits)
			put_node_limit(limits, node, *text);
	}
	put_names(document, "alone", &review->alone);
	put_names(document, "without_adapter", &review->without_adapter);
	json_put_number(document, "ports", number_of(review->ports.len));
	json_put_number(document, "ports_on_record",
			number_of(review->on_record));
	topology = json_put(document, "topology",
			    review->topology ? json_object_new_object() : NULL);
	if (!topology)
		return;
	json_put_number(topology, "cables", number_of(review->cables));
	json_put_number(topology, "known", number_of(review->known_cables));
	json_put_bool(topology, "by_rail", review->is_by_rail);
	json_put_strings(topology, "flaws", &review->topology_flaws);
}

void review_print_json(FILE *out, const struct review *review, bool is_answer)
{
	struct json_object *document = json_document();

	json_put_text(document, "status", severity_name(review->status));
	json_put_number(document, "nodes", number_of(review->nodes->len));
	json_put_text(document, "first_day",
		      review->with_data ? review_day(review->first_day) : NULL);
	json_put_text(document, "last_day",
		      review->with_data ? review_day(review->last_day) : NULL);
	json_put_items(document, "unfit",
		       &(struct json_items){ review->unfit.len, json_unfit,
					     review });
	json_put_items(document, "differences",
		       &(struct json_items){ review->differences.len,
					     json_difference, review });
	json_put_items(document, "links",
		       &(struct json_items){ review->links.len, json_bad_link,
					     review });
	json_put_items(document, "miscabled",
		       &(struct json_items){ review->miscabled.len,
					     json_crossed, review });
	put_coverage(document, review);
	if (is_answer)
		json_put(document, "record",
			 reviewed_node_to_json(review->nodes->at));
	json_print_compact(out, document);
}

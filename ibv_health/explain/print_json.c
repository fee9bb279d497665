// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* An explanation as the one line that schema/explain.json describes. */
#include "explain/print.h"
#include "render/record_json.h"
#include "render/view.h"

struct host_user {
	const char *host;
	const struct device_user *user;
};

struct host_users {
	struct host_user *at;
	size_t len, cap;
};

static struct json_object *json_place(const struct place *place)
{
	struct json_object *object = json_object_new_object();

	json_put_text(object, "host",
		      place->summary ? place->summary->host : NULL);
	json_put_text(object, "device", place->device);
	json_put_number(object, "port", place->port);
	return object;
}

static void put_places(struct json_object *object, const char *key,
		       const struct places *places)
{
	struct json_object *array = json_put_array(object, key);

	vec_for_each(place, places)
		json_append(array, json_place(place));
}

static struct json_object *json_suspect(const void *context, size_t index)
{
	const struct explanation *explanation = context;
	const struct suspect *suspect = &explanation->suspects.at[index];
	struct json_object *object = json_place(suspect->places.at), *array;

	json_put_text(object, "cause", cause_name(suspect->cause));
	json_put_time(object, "time", suspect->time_ms);
	json_put_bool(object, "weak", suspect_is_weak(suspect));
	array = json_put_array(object, "evidence");
	vec_for_each(it, &suspect->evidence) {
		char *line = xasprintf("%s%s%s",
				       it->time_ms ? view_utc(it->time_ms) : "",
				       it->time_ms ? " " : "", it->text);

		json_append(array, json_text(line));
		free(line);
	}
	json_put_text(object, "advice", cause_advice(suspect->cause));
	if (suspect->places.len > 1)
		put_places(object, "ports", &suspect->places);
	return object;
}

static struct json_object *json_victim(const void *context, size_t index)
{
	const struct explanation *explanation = context;
	const struct victim *victim = &explanation->victims.at[index];
	struct json_object *object = json_place(&victim->place);

	json_put_time(object, "time", victim->symptom->time_ms);
	json_put_text(object, "evidence", victim->symptom->text);
	return object;
}

static struct json_object *json_user(const void *context, size_t index)
{
	const struct host_user *it =
		&((const struct host_users *)context)->at[index];
	struct json_object *object = json_object_new_object();

	json_put_text(object, "host", it->host);
	json_put_device_user(object, it->user);
	return object;
}

static void add_limit(struct json_object *limits, const char *host,
		      const char *text)
{
	struct json_object *object =
		json_append(limits, json_object_new_object());

	json_put_text(object, "host", host);
	json_put_text(object, "text", text);
}

static void put_summaries(struct json_object *document,
			  const struct node_summaries *summaries)
{
	struct json_object *no_data = json_put_array(document, "no_data");
	struct json_object *limits = json_put_array(document, "limits");
	struct json_object *reported = json_put_array(document, "efa_versions");

	vec_for_each(summary, summaries) {
		if (summary->no_data) {
			json_append(no_data, json_text(summary->host));
			add_limit(limits, summary->host, summary->no_data);
		}
		vec_for_each(text, &summary->limits)
			add_limit(limits, summary->host, *text);
		vec_for_each(version, &summary->reported) {
			struct json_object *object =
				json_append(reported, json_object_new_object());

			json_put_text(object, "host", summary->host);
			json_put_text(object, "device", version->device);
			json_put_text(object, "version", version->version);
			json_put_time(object, "time", version->time_ms);
		}
	}
}

static void put_faults(struct json_object *document,
		       const struct node_summaries *summaries)
{
	struct json_object *all = json_put_array(document, "faults");

	vec_for_each(summary, summaries) {
		vec_for_each(fault, &summary->faults) {
			struct json_object *object =
				json_append(all, json_place(&(struct place){
							 summary, fault->device,
							 fault->port }));

			json_put_text(object, "code", fault->code);
			json_put_text(object, "severity", fault->severity);
			json_put_time(object, "since", fault->since_ms);
			json_put_time(object, "ended", fault->end_ms);
		}
	}
}

void explain_print_json(FILE *out, const struct explanation *explanation,
			struct json_object *record)
{
	struct json_object *document = json_document(), *peer;
	struct host_users users = {};

	vec_for_each(summary, explanation->summaries)
		vec_for_each(user, &summary->users)
			*vec_push(&users) =
				(struct host_user){ summary->host, user };
	json_put_time(document, "since", explanation->since_ms);
	json_put_time(document, "until", explanation->until_ms);
	json_put_number(document, "nodes",
			number_of(explanation->summaries->len));
	json_put_time(document, "traffic_stopped", explanation->stopped_ms);
	json_put_items(document, "suspects",
		       &(struct json_items){ explanation->suspects.len,
					     json_suspect, explanation });
	json_put_items(document, "victims",
		       &(struct json_items){ explanation->victims.len,
					     json_victim, explanation });
	put_faults(document, explanation->summaries);
	put_summaries(document, explanation->summaries);
	if (explanation->peer) {
		peer = json_put_object(document, "peer");
		json_put_text(peer, "address", explanation->peer);
		put_places(peer, "ports", &explanation->peers);
	}
	json_put_items(document, "userspace",
		       &(struct json_items){ users.len, json_user, &users });
	if (record)
		json_put(document, "record", record);
	json_print_compact(out, document);
	vec_free(&users);
}

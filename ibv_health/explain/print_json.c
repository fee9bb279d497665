// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* An explanation as the one line that schema/explain.json describes. */
#include <sys/param.h>

#include "explain/print.h"
#include "render/record_json.h"
#include "render/view.h"

#define MAX_LOG_ERRORS 64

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
		      place->summary->is_address ? NULL : place->summary->host);
	if (place->summary->is_address)
		json_put_text(object, "address", place->summary->host);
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
	json_put_bool(object, "log_alone", suspect->log_alone);
	array = json_put_array(object, "evidence");
	vec_for_each(it, &suspect->evidence) {
		char *line = xasprintf("%s%s%s",
				       it->time_ms ? view_utc(it->time_ms) : "",
				       it->time_ms ? " " : "", it->text);

		json_append(array, json_text(line));
		free(line);
	}
	json_put_text(object, "advice", cause_advice(suspect->cause));
	if (explanation->topology)
		json_put_far_end(object, suspect->far_end.cable ?
						 &suspect->far_end :
						 NULL);
	if (suspect->places.len == 1)
		return object;
	put_places(object, "ports", &suspect->places);
	if (explanation->topology)
		json_put(object, "switch_port", NULL);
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

static struct json_object *json_peer(const struct named_peer *peer)
{
	struct json_object *object = json_object_new_object();

	json_put_text(object, "address", peer->name);
	put_places(object, "ports", &peer->places);
	return object;
}

static void put_peers(struct json_object *document,
		      const struct explanation *explanation)
{
	struct json_object *all;

	if (!explanation->peers.len)
		return;
	json_put(document, "peer", json_peer(explanation->peers.at));
	all = json_put_array(document, "peers");
	vec_for_each(peer, &explanation->peers)
		json_append(all, json_peer(peer));
}

static void put_end(struct json_object *error, const char *key,
		    const struct log_end *end)
{
	struct json_object *object = json_put_object(error, key);

	json_put_text(object, "host", end->host);
	json_put_text(object, "device", end->device);
	json_put_number(object, "port", number_if_nonzero(end->port));
	json_put_text(object, "address", end->address);
	json_put_text(object, "host_address", end->host_address);
	json_put_text(object, "instance", end->instance);
}

static void put_log(struct json_object *document, const struct job_log *log)
{
	struct json_object *object = json_put_object(document, "log"), *errors;

	json_put_bool(object, "cut",
		      log->is_cut || log->errors.len > MAX_LOG_ERRORS);
	errors = json_put_array(object, "errors");
	for (size_t i = 0; i < MIN(log->errors.len, MAX_LOG_ERRORS); i++) {
		const struct log_error *it = log->errors.at[i];
		const struct meaning_info *info = &log_meanings[it->meaning];
		struct json_object *error =
			json_append(errors, json_object_new_object());

		json_put_text(error, "code", info->name);
		json_put_text(error, "meaning", info->words);
		json_put_truth(error, "network",
			       (struct number){ info->blame != BLAMES_EITHER,
						info->blame ==
							BLAMES_NETWORK });
		json_put_number(error, "lines", number_of(it->lines));
		json_put_time(error, "time", it->is_utc ? it->time_ms : 0);
		put_end(error, "local", &it->local);
		put_end(error, "remote", &it->remote);
	}
}

static void put_fate(struct json_object *document,
		     const struct explanation *explanation)
{
	const struct fate *fate = &explanation->fate;

	json_put_text(document, "outcome", outcome_name(fate->outcome));
	json_put_text(document, "summary", fate->text);
	json_put_text(document, "first_to_exit", fate->first_to_exit);
	json_put_text(document, "next_step",
		      fate->next_step ?:
			      cause_advice(explanation->suspects.at->cause));
}

void explain_print_json(FILE *out, const struct explanation *explanation,
			struct json_object *record)
{
	struct json_object *document = json_document();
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
	put_fate(document, explanation);
	json_put_items(document, "suspects",
		       &(struct json_items){ explanation->suspects.len,
					     json_suspect, explanation });
	json_put_items(document, "victims",
		       &(struct json_items){ explanation->victims.len,
					     json_victim, explanation });
	put_faults(document, explanation->summaries);
	put_summaries(document, explanation->summaries);
	put_peers(document, explanation);
	if (explanation->log)
		put_log(document, explanation->log);
	json_put_items(document, "userspace",
		       &(struct json_items){ users.len, json_user, &users });
	if (record)
		json_put(document, "record", record);
	json_print_compact(out, document);
	vec_free(&users);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* An explanation as the one line that schema/explain.json describes. */
#include "explain/print.h"
#include "render/view.h"

struct host_use {
	const char *host;
	const struct use *use;
};

struct host_uses {
	struct host_use *at;
	size_t len, cap;
};

static void put_time(struct json_object *object, const char *key, uint64_t ms)
{
	json_put_text(object, key, ms ? view_utc(ms) : NULL);
}

static struct json_object *json_place(const struct place *place)
{
	struct json_object *object = json_object_new_object();

	json_put_text(object, "host",
		      place->account ? place->account->host : NULL);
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
	put_time(object, "time", suspect->time_ms);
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

	put_time(object, "time", victim->sign->time_ms);
	json_put_text(object, "evidence", victim->sign->text);
	return object;
}

static struct json_object *json_use(const void *context, size_t index)
{
	const struct host_use *it =
		&((const struct host_uses *)context)->at[index];
	const struct use *use = it->use;
	struct json_object *object = json_object_new_object(), *libraries;

	json_put_text(object, "host", it->host);
	json_put_text(object, "device", use->device);
	json_put_number(object, "pid", number_of(use->pid));
	json_put_number(object, "processes", number_of(use->processes));
	json_put_text(object, "command", use->command);
	json_put_text(object, "user", use->user);
	json_put_text(object, "job", use->job);
	if (use->scheduler)
		json_put_text(object, "scheduler", use->scheduler);
	libraries =
		json_put(object, "libraries",
			 use->libraries_seen ? json_object_new_object() : NULL);
	for (size_t i = 0; libraries && i < use->libraries.len; i++) {
		char *name = xstrdup(use->libraries.at[i]), *version = name;

		strsep(&version, "=");
		json_put_text(libraries, name, version);
		free(name);
	}
	put_time(object, "opened", use->opened_ms);
	if (use->opened_earlier)
		json_put_bool(object, "opened_earlier", true);
	put_time(object, "closed", use->closed_ms);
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

static void put_accounts(struct json_object *document,
			 const struct accounts *accounts)
{
	struct json_object *no_data = json_put_array(document, "no_data");
	struct json_object *limits = json_put_array(document, "limits");
	struct json_object *reported = json_put_array(document, "efa_versions");

	vec_for_each(account, accounts) {
		if (account->no_data) {
			json_append(no_data, json_text(account->host));
			add_limit(limits, account->host, account->no_data);
		}
		vec_for_each(text, &account->limits)
			add_limit(limits, account->host, *text);
		vec_for_each(row, &account->reported) {
			struct json_object *object =
				json_append(reported, json_object_new_object());

			json_put_text(object, "host", account->host);
			json_put_text(object, "device", row->device);
			json_put_text(object, "version", row->version);
			put_time(object, "time", row->time_ms);
		}
	}
}

static void put_faults(struct json_object *document,
		       const struct accounts *accounts)
{
	struct json_object *all = json_put_array(document, "faults");

	vec_for_each(account, accounts) {
		vec_for_each(fault, &account->faults) {
			struct json_object *object =
				json_append(all, json_place(&(struct place){
							 account, fault->device,
							 fault->port }));

			json_put_text(object, "code", fault->code);
			json_put_text(object, "severity", fault->severity);
			put_time(object, "since", fault->since_ms);
			put_time(object, "ended", fault->end_ms);
		}
	}
}

void explain_print_json(FILE *out, const struct explanation *explanation,
			struct json_object *record)
{
	struct json_object *document = json_document(), *peer;
	struct host_uses uses = {};

	vec_for_each(account, explanation->accounts)
		vec_for_each(use, &account->uses)
			*vec_push(&uses) =
				(struct host_use){ account->host, use };
	put_time(document, "since", explanation->since_ms);
	put_time(document, "until", explanation->until_ms);
	json_put_number(document, "nodes",
			number_of(explanation->accounts->len));
	put_time(document, "traffic_stopped", explanation->stopped_ms);
	json_put_items(document, "suspects",
		       &(struct json_items){ out, explanation->suspects.len,
					     json_suspect, explanation });
	json_put_items(document, "victims",
		       &(struct json_items){ out, explanation->victims.len,
					     json_victim, explanation });
	put_faults(document, explanation->accounts);
	put_accounts(document, explanation->accounts);
	if (explanation->peer) {
		peer = json_put_object(document, "peer");
		json_put_text(peer, "address", explanation->peer);
		put_places(peer, "ports", &explanation->peers);
	}
	json_put_items(document, "userspace",
		       &(struct json_items){ out, uses.len, json_use, &uses });
	if (record)
		json_put(document, "record", record);
	json_print_compact(out, document);
	vec_free(&uses);
}

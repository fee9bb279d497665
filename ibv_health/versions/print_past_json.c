// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The JSON of "versions" about the past. */
#include "render/record_json.h"
#include "versions/print.h"
#include "versions/unreported.h"

static void put_detail(struct json_object *object, const char *key,
		       const struct lasting_fact *one, const char *detail)
{
	json_put_text(object, key, lasting_fact_detail(one, detail));
}

static void put_facts(struct json_object *document, const struct past *past)
{
	struct json_object *boots = json_put_array(document, "boots");
	struct json_object *installed = json_put_array(document, "installed");
	struct json_object *modules = json_put_array(document, "drivers");

	vec_for_each(it, &past->facts) {
		struct json_object *object = json_object_new_object();
		const struct lasting_fact *one = &it->fact;

		if (lasting_fact_is(one, FACT_BOOT)) {
			put_detail(json_append(boots, object), "boot_id", one,
				   "id");
			put_detail(object, "instance_id", one, "instance");
			put_detail(object, "kernel", one, "kernel");
		} else if (lasting_fact_is(one, FACT_RDMA_CORE)) {
			put_detail(json_append(installed, object), "release",
				   one, "release");
			json_put_truth(object, "patched",
				       lasting_fact_number(one, "patched"));
		} else {
			json_put_text(json_append(modules, object), "device",
				      one->device);
			json_put_text(object, "driver", one->name);
			put_detail(object, "driver_version", one, "version");
			put_detail(object, "driver_srcversion", one,
				   "srcversion");
		}
		json_put_time(object, "since", it->from_ms);
	}
}

static struct json_object *json_use(const void *context, size_t index)
{
	const struct device_user *user =
		&((const struct past *)context)->users.at[index];
	struct json_object *object = json_object_new_object(), *provider;

	json_put_device_user(object, user);
	json_put_truth(object, "patched", user->patched);
	provider = json_put(object, "provider",
			    user->provider ? json_object_new_object() : NULL);
	if (provider) {
		json_put_text(provider, "name", user->provider);
		json_put_text(provider, "release", user->provider_release);
		json_put_truth(provider, "patched", user->provider_patched);
	}
	return object;
}

static struct json_object *json_past_efa(const struct past_efa *efa)
{
	struct json_object *object = json_object_new_object(), *sent;

	json_put_text(object, "device", efa->device);
	json_put_text(object, "missing_step",
		      efa->has_sent ? efa->missing_step :
				      efa_step_name(EFA_STEP_UNKNOWN));
	sent = json_put(object, "sent",
			efa->has_sent ? json_object_new_array() : NULL);
	vec_for_each(send, &efa->sent) {
		struct json_object *one =
			json_append(sent, json_object_new_object());

		json_put_text(one, "version", send->version);
		json_put_time(one, "time", send->time_ms);
	}
	json_put_strings(object, "reported", &efa->reported);
	if (efa->has_opens)
		unreported_put_json(object, efa->opens, &efa->reasons);
	return object;
}

void past_print_json(FILE *out, const struct past *past)
{
	struct json_object *document = json_document(), *efas;

	json_put_text(document, "host", past->host);
	json_put_time(document, "since", past->first_ms);
	json_put_time(document, "until", past->last_ms);
	json_put_text(document, "job", past->job);
	put_facts(document, past);
	json_put_items(document, "userspace",
		       &(struct json_items){ past->users.len, json_use, past });
	efas = json_put_array(document, "efa");
	vec_for_each(efa, &past->efa)
		json_append(efas, json_past_efa(efa));
	json_put_strings(document, "limits", &past->limits);
	json_print_line(out, document);
}

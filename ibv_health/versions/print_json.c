// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The JSON of "versions". */
#include "render/host_json.h"
#include "versions/print.h"
#include "versions/unreported.h"

static struct json_object *json_library(const struct mapped_library *library)
{
	struct json_object *object;

	if (!library || !library->path)
		return NULL;
	object = json_object_new_object();
	if (library->provider)
		json_put_text(object, "name", library->provider);
	json_put_text(object, "release", library->release);
	json_put_text(object, "path", library->path);
	json_put_truth(object, "patched", library->patched);
	return object;
}

static struct json_object *json_holder(const struct holder *holder,
				       const char *provider)
{
	const struct process *process = holder->process;
	struct json_object *object = json_object_new_object(), *libraries;

	json_put_number(object, "pid", number_of(process->pid));
	json_put_text(object, "command", process->command);
	json_put_text(object, "user", process->user);
	json_put_number(object, "uid", process->uid);
	json_put_truth(object, "inherited", holder->inherited);
	json_put_truth(object, "other_mount_namespace", process->other_mounts);
	json_put_number(object, "namespace_pid", process->inner_pid);
	json_put_text(object, "release",
		      process->libraries.len == 1 ?
			      process->libraries.at->release :
			      NULL);
	json_put_text(object, "job", process->job);
	json_put_text(object, "scheduler", process->scheduler);
	json_put_truth(object, "patched",
		       process->libraries.len == 1 ?
			       process->libraries.at->patched :
			       NUMBER_UNKNOWN);
	json_put(object, "provider",
		 json_library(process_provider(process, provider)));
	if (process->read != PROCESS_READ) {
		json_put(object, "libraries", NULL);
		json_put(object, "stack", NULL);
		return object;
	}
	libraries = json_put_object(object, "stack");
	vec_for_each(library, &process->stack)
		json_put_text(libraries, library->family, library->version);
	libraries = json_put_array(object, "libraries");
	vec_for_each(library, &process->libraries) {
		struct json_object *one =
			json_append(libraries, json_object_new_object());

		json_put_text(one, "release", library->release);
		json_put_text(one, "path", library->path);
		json_put_bool(one, "replaced", library->replaced);
	}
	return object;
}

static struct json_object *json_efa(const struct device_setup *setup)
{
	const struct efa_table *table = &setup->efa;
	struct strings reasons = {};
	struct json_object *object = json_object_new_object(), *rows;
	enum efa_step step = efa_missing_step(table);
	char *message = efa_describe(table), *advice = efa_advise(table);

	json_put_text(object, "missing_step", efa_step_name(step));
	json_put_text(object, "message", message);
	json_put_text(object, "advice", advice);
	json_put_bool(object, "needs_attach", table->out_of_tree);
	json_put_text(object, "source_dir", table->source_dir);
	json_put_text(object, "state", table->state);
	json_put_number(object, "errno", number_if_nonzero(table->error));
	free(message);
	free(advice);
	if (table->read != EFA_READ) {
		json_put(object, "sent", NULL);
		json_put(object, "versions", NULL);
		return object;
	}
	unreported_explain(&reasons, setup);
	unreported_put_json(object, efa_count_opens(table), &reasons);
	strings_free(&reasons);
	json_put_strings(object, "sent", &table->sent);
	rows = json_put_array(object, "versions");
	vec_for_each(row, &table->rows) {
		struct json_object *one =
			json_append(rows, json_object_new_object());

		json_put_text(one, "version", row->version);
		json_put_number(one, "opens", number_of(row->opens));
		json_put_number(one, "live", number_of(row->live));
		json_put_text(one, "status", row->status);
	}
	return object;
}

static struct json_object *json_software(const void *context, size_t index)
{
	const struct host *host = context;
	const struct device *device = &host->devices.at[index];
	const struct device_setup *setup = device->setup;
	const struct efa_table *efa = &setup->efa;
	struct json_object *object = json_object_new_object(), *holders;

	json_put_text(object, "name", device->name);
	json_put_text(object, "firmware", device->firmware);
	json_put_text(object, "driver", setup->module);
	json_put_text(object, "driver_version", setup->version);
	json_put_text(object, "driver_srcversion", setup->source_version);
	json_put_truth(object, "driver_out_of_tree", setup->out_of_tree);
	json_put_number(object, "contexts", setup->contexts);
	holders = json_put(object, "processes",
			   host->uninspected.known ? json_object_new_array() :
						     NULL);
	vec_for_each(holder, &setup->holders)
		json_append(holders, json_holder(holder, setup->provider));
	json_put(object, "efa",
		 efa->read == EFA_NOT_EFA ? NULL : json_efa(setup));
	return object;
}

void versions_print_json(FILE *out, const struct host *host,
			 const struct report *report)
{
	struct json_object *document = json_document();

	json_put_text(document, "host", host->name);
	json_put_text(document, "kernel", host->kernel);
	json_put(document, "installed", json_library(&host->installed));
	json_put_number(document, "uninspected_processes", host->uninspected);
	json_put_findings(document, report);
	json_put_items(document, "devices",
		       &(struct json_items){ host->devices.len, json_software,
					     host });
	json_print(out, document);
}

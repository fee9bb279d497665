// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Marks ports as repaired, in a state file. */
#include "base/diag.h"
#include "base/text.h"
#include "track/repairs.h"
#include "verdict/memory.h"
#include "verdict/repaired.h"

static bool is_remembered(const struct tracker *tracker,
			  const struct selector *only)
{
	vec_for_each(ps, &tracker->sample.absent)
		if (selector_matches(only, ps->device, ps->port))
			return true;
	return false;
}

static void add_repair(struct repairs *repairs, const char *device,
		       struct number port, const struct host *host)
{
	*vec_push(repairs) = (struct repair){ xstrdup(device), port,
					      host->end_ms, host->log.last };
}

/* known is what the judges remember, which may be of an adapter that is gone. */
static bool list_repairs(const struct run_config *config,
			 const struct host *host, const struct tracker *known,
			 struct repairs *repairs)
{
	const struct selection *selection = &config->selection;

	if (!selection->only.len && !config->exclude.len) {
		add_repair(repairs, EVERY_DEVICE, NUMBER_UNKNOWN, host);
		return true;
	}
	vec_for_each(only, &selection->only) {
		const char *why = host_lacks(host, only);

		if (!why || selection_withdraws(selection, only) ||
		    is_remembered(known, only))
			continue;
		diag("'%s': %s, so nothing was changed", only->device, why);
		return false;
	}
	vec_for_each(device, &host->devices) {
		if (!device->ports.len && !device->port_count.known)
			add_repair(repairs, device->name, NUMBER_UNKNOWN, host);
		vec_for_each(port, &device->ports)
			add_repair(repairs, device->name, number_of(port->num),
				   host);
	}
	vec_for_each(ps, &known->sample.absent)
		if (ps->port.known && !host_find_device(host, ps->device) &&
		    selection_has(selection, ps->device, ps->port))
			add_repair(repairs, ps->device, ps->port, host);
	return true;
}

static bool is_covered(const struct repairs *repairs,
		       const struct finding *finding)
{
	vec_for_each(repair, repairs)
		if (repair_covers(repair, finding->device, finding->port))
			return true;
	return false;
}

/* A state is left out, as it ends by itself or else is found again. */
static char *describe_ended(const struct faults *faults,
			    const struct repairs *repairs)
{
	struct strbuf text;
	FILE *out = strbuf_open(&text);

	vec_for_each(fault, faults) {
		const struct finding *finding = &fault->finding;
		char *line;

		if (finding->lifetime == LIFETIME_STATE ||
		    finding->severity == SEVERITY_NOTICE ||
		    !is_covered(repairs, finding))
			continue;
		line = finding_line(finding);
		fprintf(out, "Ended [%s] ", finding_code_name(finding->code));
		text_print(out, line);
		fputc('\n', out);
		free(line);
	}
	return strbuf_close(&text);
}

bool mark_repaired(const struct run_config *config, const struct host *host,
		   const char *path, bool is_for_all)
{
	struct tracker tracker = { .selection = config->selection,
				   .lifetimes = config->policy.lifetimes };
	struct tracker node = tracker, *known = is_for_all ? &node : &tracker;
	struct repairs repairs = {};
	struct state_file file;
	struct report held = {};
	char *error =
		state_file_begin(&file, path, config->timeout_ms, &tracker);
	char *ended = NULL;
	bool done;

	tracker_note_boot(&tracker, host);
	if (is_for_all)
		memory_adopt(&node, host, &held);
	if (!error && list_repairs(config, host, known, &repairs)) {
		ended = describe_ended(&known->sample.faults, &repairs);
		tracker_update(&tracker, host);
		vec_for_each(one, &repairs)
			repairs_add(&tracker, one);
		error = state_file_commit(&file, &tracker);
	}
	done = ended && !error;
	if (error)
		diag("%s", error);
	if (done)
		printf("%sMarked as repaired. What is still wrong shows in the next check.\n",
		       ended);
	free(error);
	free(ended);
	report_free(&held);
	repairs_free(&repairs);
	tracker_free(&tracker);
	tracker_free(&node);
	return done;
}

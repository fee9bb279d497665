// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the node's judges share: their faults, and the repairs that end them. */
#include <fnmatch.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "hostio/hostfs.h"
#include "track/adopt.h"
#include "track/repairs.h"
#include "verdict/memory.h"

#define PUBLIC_GLOB "*" STATE_SUFFIX PUBLIC_SUFFIX
/* They are on a tmpfs; only a sysroot can have a pipe in their place. */
#define TIMEOUT_MS 1000

/* Loads the copy of a state file, if it is whole and of this boot. */
static bool load(const char *path, const struct host *host,
		 struct tracker *tracker)
{
	char *data;
	size_t len;
	bool good;

	if (hostfs_slurp(NULL, path, STATE_MAX_SIZE, TIMEOUT_MS, &data, &len))
		return false;
	good = state_parse(data, len, tracker) == STATE_GOOD &&
	       !strcmp(tracker->boot_id ?: "", host->boot_id ?: "");
	free(data);
	return good;
}

static void take_repairs(struct tracker *tracker, const struct tracker *node)
{
	vec_for_each(repair, &node->sample.repairs)
		repairs_add(tracker, repair);
	repairs_take_readings(tracker, node);
}

void memory_take_repairs(struct tracker *tracker, const struct host *host)
{
	struct tracker node = {};

	tracker_note_boot(tracker, host);
	if (load(REPAIRS_FILE PUBLIC_SUFFIX, host, &node))
		take_repairs(tracker, &node);
	tracker_free(&node);
}

void memory_follow_repairs(struct tracker *tracker, const struct host *host,
			   struct stat *seen, bool knows_earlier)
{
	struct sample *sample = &tracker->sample;
	struct tracker node = {};
	struct stat now;

	if (hostfs_stat(NULL, REPAIRS_FILE PUBLIC_SUFFIX, &now) ||
	    (now.st_ino == seen->st_ino &&
	     !memcmp(&now.st_mtim, &seen->st_mtim, sizeof(now.st_mtim))))
		return;
	*seen = now;
	if (!load(REPAIRS_FILE PUBLIC_SUFFIX, host, &node))
		repairs_free(&node.sample.repairs);
	vec_for_each(repair, &node.sample.repairs) {
		bool all = !strcmp(repair->device, EVERY_DEVICE);

		if (repairs_add(tracker, repair) &&
		    (knows_earlier || tracker->readings > 1))
			events_add(&sample->events, EVENT_REPAIRED,
				   sample->time_ms, all ? NULL : repair->device,
				   repair->port, "%s marked as repaired",
				   all ? "every port was" : "it was");
	}
	tracker_free(&node);
}

struct repairs memory_read_repairs(const struct host *host)
{
	struct repairs repairs = {};
	struct tracker node = {};

	if (load(REPAIRS_FILE PUBLIC_SUFFIX, host, &node)) {
		repairs = node.sample.repairs;
		node.sample.repairs = (struct repairs){};
	}
	tracker_free(&node);
	return repairs;
}

static void list_copies(struct strings *paths)
{
	struct strings names = {};

	hostfs_list_matching(NULL, NODE_STATE_DIR, NODE_STATE_NAME, &names);
	vec_for_each(name, &names) {
		const char *path = format_path(NODE_STATE_DIR "/%s", *name);
		struct strings inside = {};

		if (fnmatch(PUBLIC_GLOB, *name, 0))
			hostfs_list_matching(NULL, path, PUBLIC_GLOB, &inside);
		else if (strcmp(path, REPAIRS_FILE PUBLIC_SUFFIX))
			strings_add(paths, xstrdup(path));
		vec_for_each(file, &inside)
			strings_add(paths, xasprintf("%s/%s", path, *file));
		strings_free(&inside);
	}
	strings_free(&names);
}

static void hold(const struct fault *state, const char *path,
		 const struct host *host, struct report *held)
{
	struct finding *finding = report_find(held, &state->finding);

	if (finding && finding->severity >= state->finding.severity)
		return;
	if (finding)
		finding_free(finding);
	finding = finding ?: vec_push(&held->findings);
	*finding = finding_copy(&state->finding);
	finding_advise(
		finding,
		"It was %s %s ago for the judge that keeps %.*s. That one has other options than this run, or the fault has just ended.",
		severity_name(finding->severity),
		format_duration(minus_capped(host->start_ms, state->seen_ms)),
		(int)(strlen(path) - strlen(PUBLIC_SUFFIX)), path);
}

static bool is_state(const struct fault *fault)
{
	return fault->finding.lifetime == LIFETIME_STATE;
}

/*
 * When that judge last ran. A fault's time alone does not tell: one whose source is
 * unreadable is not seen again.
 */
static uint64_t last_run_ms(const struct sample *sample)
{
	uint64_t last = 0;

	vec_for_each(ps, &sample->absent)
		last = MAX(last, ps->end_ms);
	vec_for_each(fault, &sample->faults)
		last = MAX(last, fault->seen_ms);
	return last;
}

static void adopt(struct tracker *tracker, struct tracker *other,
		  const char *path, const struct host *host,
		  struct report *held)
{
	bool has_stopped =
		last_run_ms(&other->sample) + tracker->lifetimes.quiet_ms <
		host->start_ms;

	memory_take_repairs(other, host);
	/* A judge that has stopped running will never see its states end. */
	vec_remove_if(fault, &other->sample.faults,
		      is_state(fault) && has_stopped, fault_free(fault));
	vec_for_each(fault, &other->sample.faults)
		if (is_state(fault) &&
		    fault->finding.severity > SEVERITY_NOTICE &&
		    (!fault->finding.device ||
		     selection_has(&tracker->selection, fault->finding.device,
				   fault->finding.port)))
			hold(fault, path, host, held);
	tracker_adopt(tracker, other, host->start_ms);
}

void memory_adopt(struct tracker *tracker, const struct host *host,
		  struct report *held)
{
	struct strings paths = {};

	tracker_note_boot(tracker, host);
	list_copies(&paths);
	vec_for_each(path, &paths) {
		struct tracker other = {};

		if (load(*path, host, &other))
			adopt(tracker, &other, *path, host, held);
		tracker_free(&other);
	}
	strings_free(&paths);
	memory_take_repairs(tracker, host);
}

void memory_report_held(struct report *held, struct report *report)
{
	vec_for_each(state, &held->findings) {
		struct finding *own = report_find(report, state);

		if (own && own->severity >= state->severity)
			continue;
		own = vec_push(&report->findings);
		*own = finding_copy(state);
		own->severity = SEVERITY_NOTICE;
	}
	report_free(held);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What explains failures where no port has a fault of its own: a path, or a host that is gone. */
#include <sys/param.h>

#include "explain/merge/job_timeline.h"
#include "explain/merge/no_reply.h"

/* If more give no answer, the question did not get through. */
#define MAX_SILENT_HOSTS 2

#define OUTLIVED_MS (5ULL * 60 * 1000)

/* Such a failure ends a job, so one that the traffic outlived was another job's. */
static bool was_outlived(const struct explanation *explanation,
			 uint64_t failed_ms)
{
	return explanation->had_traffic &&
	       failed_ms + OUTLIVED_MS <
		       (explanation->stopped_ms ?: explanation->until_ms);
}

static void find_unanswered(struct explanation *explanation)
{
	struct suspect *suspect = NULL;

	vec_for_each(summary, explanation->summaries) {
		vec_for_each(port, &summary->ports) {
			const struct place place = { summary, port->device,
						     port->port };
			uint64_t time_ms = port->transport.unanswered_ms;

			if (was_outlived(explanation,
					 MAX(port->transport.timeouts_ms,
					     port->transport.gave_up_ms)))
				continue;
			if (time_ms && suspect) {
				*vec_push(&suspect->places) = place;
				suspect->time_ms =
					MIN(suspect->time_ms, time_ms);
			} else if (time_ms) {
				suspect = explanation_add_suspect(
					explanation, CAUSE_PATH, WEIGHT_PATH,
					&place, time_ms);
				suspect_add_evidence(
					suspect, time_ms,
					"packets left until they timed out, and none was ever answered");
			}
		}
	}
	if (suspect && suspect->places.len == 1)
		suspect_doubt(
			suspect,
			"no other port shows it, so its peer may not have been there");
}

/* The receiver counts a packet that is too long, and the sender its refusal. */
static void find_mismatch(struct explanation *explanation)
{
	struct place sender = {};
	struct suspect *suspect;
	uint64_t time_ms = 0;

	vec_for_each(summary, explanation->summaries)
		vec_for_each(port, &summary->ports)
			if (port->transport.rejected_ms > time_ms) {
				sender = (struct place){ summary, port->device,
							 port->port };
				time_ms = port->transport.rejected_ms;
			}
	vec_for_each(summary, explanation->summaries) {
		vec_for_each(port, &summary->ports) {
			const struct place receiver = { summary, port->device,
							port->port };
			uint64_t own_ms = port->transport.too_long_ms;

			if (!time_ms || !own_ms ||
			    times_apart(own_ms, time_ms) > 2ULL * SKEW_MS ||
			    places_overlap(&sender, &receiver))
				continue;
			suspect =
				explanation_add_suspect(explanation, CAUSE_PATH,
							WEIGHT_PATH, &sender,
							time_ms);
			*vec_push(&suspect->places) = receiver;
			suspect_add_evidence(
				suspect, time_ms,
				"%s %s refused a packet of %s %s for its length: their MTUs differ",
				summary->host, port->device,
				sender.summary->host, sender.device);
			suspect_add_evidence(
				suspect, 0,
				"if they do not, the program sent more than its peer had room for");
			if (was_outlived(explanation, time_ms))
				suspect_doubt(
					suspect,
					"the job's traffic went on long after it");
			return;
		}
	}
}

void suspects_from_paths(struct explanation *explanation)
{
	if (explanation_find_cause(explanation, NULL))
		return;
	find_unanswered(explanation);
	find_mismatch(explanation);
}

/* An address that no record has may well be the silent host's, and no reply comes from one that is gone. */
static bool is_explained(const struct explanation *explanation)
{
	vec_for_each(suspect, &explanation->suspects)
		if (suspect_explains_timeouts(suspect) &&
		    suspect->cause != CAUSE_PATH &&
		    !suspect->places.at->summary->is_address)
			return true;
	return false;
}

void suspects_from_absence(struct explanation *explanation,
			   uint64_t timeouts_ms)
{
	size_t silent = 0;

	vec_for_each(summary, explanation->summaries)
		silent += summary->is_silent;
	if (silent > MIN(MAX_SILENT_HOSTS, explanation->with_data) ||
	    is_explained(explanation))
		return;
	vec_for_each(summary, explanation->summaries) {
		struct suspect *suspect;

		if (!summary->is_silent)
			continue;
		suspect = explanation_add_suspect(
			explanation, CAUSE_HOST, WEIGHT_UNREACHABLE,
			&(struct place){ .summary = summary }, timeouts_ms);
		suspect_add_evidence(
			suspect, 0,
			"others timed out, and nothing is heard of it now: %s",
			summary->no_data);
		if (silent > 1 &&
		    !explanation_names(explanation, suspect->places.at))
			suspect_doubt(suspect,
				      "another node gave no answer either");
	}
}

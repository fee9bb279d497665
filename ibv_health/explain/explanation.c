// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Adding to an explanation, and looking things up in it. */
#include <math.h>

#include "explain/explanation.h"

bool places_overlap(const struct place *a, const struct place *b)
{
	return a->summary == b->summary &&
	       (!a->device || !b->device ||
		(!strcmp(a->device, b->device) &&
		 !number_changed(a->port, b->port)));
}

static bool places_have(const struct places *places, const struct place *place)
{
	vec_for_each(one, places)
		if (places_overlap(one, place))
			return true;
	return false;
}

bool explanation_names(const struct explanation *explanation,
		       const struct place *place)
{
	return places_have(&explanation->named, place);
}

struct suspect *explanation_add_suspect(struct explanation *explanation,
					enum cause cause, double weight,
					const struct place *place,
					uint64_t time_ms)
{
	struct suspect *suspect = vec_push(&explanation->suspects);

	*suspect = (struct suspect){ .cause = cause,
				     .weight = weight,
				     .time_ms = time_ms };
	*vec_push(&suspect->places) = *place;
	return suspect;
}

void suspect_add_evidence(struct suspect *suspect, uint64_t time_ms,
			  const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	*vec_push(&suspect->evidence) =
		(struct evidence){ time_ms, xvasprintf(fmt, ap) };
	va_end(ap);
}

void suspect_doubt(struct suspect *suspect, const char *why)
{
	suspect->weight = fmin(suspect->weight, WEIGHT_DOUBTED);
	suspect_add_evidence(suspect, 0, "but %s", why);
}

bool suspect_covers(const struct suspect *suspect, const struct place *place)
{
	return places_have(&suspect->places, place);
}

bool suspect_explains_timeouts(const struct suspect *suspect)
{
	return !suspect_is_weak(suspect) && !suspect->is_stale;
}

struct suspect *explanation_find_cause(const struct explanation *explanation,
				       const struct place *place)
{
	vec_for_each(suspect, &explanation->suspects)
		if (suspect_explains_timeouts(suspect) &&
		    (!place || suspect_covers(suspect, place)))
			return suspect;
	return NULL;
}

const char *outcome_name(enum job_outcome outcome)
{
	static const char *const names[] = {
		[OUTCOME_UNCLEAR] = "unclear", [OUTCOME_NETWORK] = "network",
		[OUTCOME_HUNG] = "hung",       [OUTCOME_EXITED] = "exited",
		[OUTCOME_RUNNING] = "running",
	};

	return names[outcome];
}

void explanation_free(struct explanation *explanation)
{
	vec_for_each(suspect, &explanation->suspects) {
		vec_for_each(evidence, &suspect->evidence)
			free(evidence->text);
		vec_free(&suspect->evidence);
		vec_free(&suspect->places);
	}
	vec_free(&explanation->suspects);
	vec_free(&explanation->victims);
	vec_for_each(peer, &explanation->peers) {
		free(peer->name);
		vec_free(&peer->places);
	}
	vec_free(&explanation->peers);
	vec_free(&explanation->named);
	vec_free(&explanation->named_cables);
	vec_for_each(stranger, &explanation->strangers) {
		node_summary_free(*stranger);
		free(*stranger);
	}
	vec_free(&explanation->strangers);
	free(explanation->fate.text);
	explanation->fate.text = NULL;
}

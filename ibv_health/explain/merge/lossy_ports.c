// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Ports that lose far more of their packets than the same rail on the job's other nodes.
 * A lost packet counts twice: its sender sends again, and its receiver sees a gap. The
 * port at fault is party to all of them, and so has the most.
 */
#include <inttypes.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/percentile.h"
#include "explain/merge/lossy_ports.h"

enum {
	LEAST_LOSSES = 20,
	LEAST_SAMPLES = 5,
	/* Losses in a million packets */
	LEAST_RATE = 100,
	LEAST_COMMON_RATE = 1000,
	FAR_ABOVE = 10,
	/* Fewer are chance. */
	TELLING = 3,
	OUTLIVED_MS = 2 * 60 * 1000,
};

struct rail_loss {
	const struct job_rail *rail;
	const struct job_port *worst;
	double resent, gaps; /* of all its ports */
	uint64_t low_rate; /* that a quarter of them do not exceed */
	uint64_t level;
};

static const struct loss_spell *spell_of(const struct job_port *it)
{
	return &it->port->transport.loss;
}

static double losses(const struct job_port *it)
{
	return (double)spell_of(it)->resent + (double)spell_of(it)->gaps;
}

static uint64_t rate_of(const struct job_port *it)
{
	return spell_of(it)->packets ?
		       (uint64_t)MIN(1e6,
				     1e6 * losses(it) /
					     (double)spell_of(it)->packets) :
		       0;
}

static bool is_lossy(const struct job_port *it)
{
	return losses(it) >= LEAST_LOSSES &&
	       spell_of(it)->samples >= LEAST_SAMPLES &&
	       rate_of(it) >= LEAST_RATE;
}

static struct rail_loss measure(const struct job_rail *rail)
{
	struct rail_loss loss = { .rail = rail };
	struct values rates = {}, levels = {};

	vec_for_each(it, rail) {
		if (is_lossy(it) &&
		    (!loss.worst || losses(it) > losses(loss.worst)))
			loss.worst = it;
		loss.resent += (double)spell_of(it)->resent;
		loss.gaps += (double)spell_of(it)->gaps;
		*vec_push(&rates) = rate_of(it);
		*vec_push(&levels) = it->port->traffic.level;
	}
	loss.low_rate = take_percentile(&rates, 24);
	loss.level = take_percentile(&levels, 50);
	return loss;
}

/* On a small rail, all the others are its partners, and lose too. */
static bool stands_out(const struct rail_loss *loss)
{
	const struct loss_spell *spell = spell_of(loss->worst);

	return rate_of(loss->worst) >= FAR_ABOVE * loss->low_rate ||
	       (loss->resent >= LEAST_LOSSES &&
		(double)spell->resent >= 0.8 * loss->resent) ||
	       (loss->gaps >= LEAST_LOSSES &&
		(double)spell->gaps >= 0.8 * loss->gaps) ||
	       (loss->rail->len > 3 &&
		losses(loss->worst) >= 0.45 * (loss->resent + loss->gaps) &&
		rate_of(loss->worst) >= 2 * loss->low_rate);
}

static struct suspect *accuse(struct explanation *explanation,
			      const struct job_timeline *job,
			      const struct job_port *it, enum cause cause,
			      double weight)
{
	const struct loss_spell *spell = spell_of(it);
	uint64_t lasted_ms = minus_capped(spell->to_ms, spell->from_ms);
	uint64_t after_ms = minus_capped(job->busy_until_ms, spell->to_ms);
	struct suspect *suspect = explanation_add_suspect(
		explanation, cause, weight, &it->place, spell->from_ms);

	suspect_add_evidence(
		suspect, spell->from_ms,
		"%s sent again %" PRIu64 " times and saw %" PRIu64
		" gaps in %s, for %.2g%% of its packets",
		cause == CAUSE_LOSSY_PORT ?
			"it" :
			format_path("%s %s", it->place.summary->host,
				    it->place.device),
		spell->resent, spell->gaps, format_duration(lasted_ms),
		(double)rate_of(it) / 1e4);
	if (after_ms > OUTLIVED_MS && after_ms > 4 * lasted_ms)
		suspect_doubt(suspect,
			      "the job's traffic went on long after it");
	return suspect;
}

/*
 * Of a sender and its only receiver, the one at fault loses acknowledgements too. Those of
 * the sender are missed by its own senders, which repeat themselves; those to the receiver
 * are missed by the receiver, which times out.
 */
static void accuse_pair(struct explanation *explanation,
			const struct job_timeline *job,
			const struct rail_loss *loss,
			const struct job_port *other)
{
	bool worst_sends =
		spell_of(loss->worst)->resent > spell_of(other)->resent;
	const struct job_port *ends[] = { worst_sends ? other : loss->worst,
					  worst_sends ? loss->worst : other };
	/* A busy host times out now and then by itself. */
	bool times_out = spell_of(ends[0])->timeouts >= TELLING;
	bool shown[] = { times_out && !spell_of(ends[1])->gaps,
			 spell_of(ends[1])->duplicates >= TELLING &&
				 !spell_of(ends[1])->gaps && !times_out };

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		struct suspect *suspect =
			accuse(explanation, job, ends[i], CAUSE_LOSSY_PORT,
			       WEIGHT_LOSSY - (double)i);
		const struct place *far = &ends[!i]->place;

		suspect_add_evidence(
			suspect, 0, "the loss is between it and %s %s%s",
			far->summary->host, far->device,
			shown[0] || shown[1] ?
				"" :
				", and may be the fault of either");
		if (shown[!i])
			suspect_doubt(
				suspect,
				"only the other end lost packets of a third port too");
	}
}

static void accuse_worst(struct explanation *explanation,
			 const struct job_timeline *job,
			 const struct rail_loss *loss)
{
	VEC(const struct job_port *) alike = {};
	struct suspect *suspect;

	vec_for_each(it, loss->rail)
		if (it != loss->worst && is_lossy(it) &&
		    losses(it) >= 0.8 * losses(loss->worst))
			*vec_push(&alike) = it;
	if (alike.len == 1) {
		accuse_pair(explanation, job, loss, *alike.at);
	} else {
		suspect = accuse(explanation, job, loss->worst,
				 alike.len ? CAUSE_FABRIC : CAUSE_LOSSY_PORT,
				 WEIGHT_LOSSY);
		vec_for_each(it, &alike)
			*vec_push(&suspect->places) = (*it)->place;
		suspect_add_evidence(
			suspect, 0,
			alike.len ?
				"these ports lose alike, and a quarter of their rail at most %.2g%%" :
				"a quarter of the same rail's ports lose at most %.2g%%",
			(double)loss->low_rate / 1e4);
	}
	vec_free(&alike);
}

static void accuse_rail(struct explanation *explanation,
			const struct job_timeline *job,
			const struct rail_loss *loss)
{
	struct suspect *suspect = NULL;

	vec_for_each(it, &explanation->suspects)
		if (it->cause == CAUSE_PATH)
			suspect = it;
	if (!suspect) {
		suspect = accuse(explanation, job, loss->worst, CAUSE_PATH,
				 WEIGHT_LOSSY);
		suspect_add_evidence(
			suspect, 0,
			"every port of its rail loses alike, as when flow control is off or differs between the hosts and the switches");
		suspect->places.len = 0;
	}
	vec_for_each(it, loss->rail)
		*vec_push(&suspect->places) = it->place;
}

void suspects_from_loss(struct explanation *explanation,
			const struct job_timeline *job,
			const struct job_rails *rails)
{
	VEC(struct rail_loss) all = {};
	uint64_t level = 0;
	double most = 0;

	/* A fault of any other kind loses packets too. */
	if (explanation_find_cause(explanation, NULL))
		return;
	vec_for_each(rail, rails) {
		struct rail_loss loss = measure(rail);

		level = MAX(level, loss.level);
		if (!loss.worst || rail->len < 2)
			continue;
		*vec_push(&all) = loss;
		most = stands_out(&loss) ? MAX(most, losses(loss.worst)) : most;
	}
	vec_for_each(loss, &all) {
		/* A port on another rail that loses less is a partner. A light rail, as for storage, may be lossy by design. */
		if (stands_out(loss) && losses(loss->worst) >= 0.5 * most)
			accuse_worst(explanation, job, loss);
		else if (!stands_out(loss) &&
			 loss->low_rate >= LEAST_COMMON_RATE &&
			 loss->level >= level / 2)
			accuse_rail(explanation, job, loss);
	}
	vec_free(&all);
}

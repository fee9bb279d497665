// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Follows one port's traffic: when it ran, fell silent, or was held back. */
#include <math.h>
#include <sys/param.h>

#include "base/parse.h"
#include "explain/node/flow.h"

enum {
	/* Bytes a second. One management datagram is 288. */
	LEAST_BUSY = 300,
	/* A port is silent below 1/20 of its level, which leaves room for retries. */
	SILENT_PART = 20,
	/* If the rate grows by this factor, the traffic before that was only idling. */
	LEAP = 50,
	LEVEL_MS = 30 * 1000,
	LEAST_SILENCE_MS = 2000,
	/* A job that is ended in a hang stirs once more, as its launcher wakes the ranks. */
	HANG_MS = 15 * 1000,
	LAST_STIR_MS = 10 * 1000,
	LASTING_MS = 9500,
	LEAST_WAITS = 1000000, /* ticks a second */
};

static uint64_t length_of(struct silence_span span)
{
	return minus_capped(span.to_ms, span.from_ms);
}

static double follow(double level, double rate, uint64_t span_ms)
{
	return level + (rate - level) * fmin(1, (double)span_ms / LEVEL_MS);
}

/* Returns bytes a second, or NAN. */
static double add_direction(struct direction *it, const struct port_sample *ps,
			    enum counter_role bytes, enum counter_role packets,
			    uint64_t time_ms)
{
	const struct series *series =
		port_sample_role(ps, bytes) ?: port_sample_role(ps, packets);
	double rate = series_per_second(ps, series);
	struct silence_span silence;
	uint64_t span_ms;

	if (isnan(rate))
		return NAN;
	rate *= series->info->role == bytes ? series->info->scale :
					      PACKET_BYTES;
	span_ms = series_span(ps, series);
	silence = (struct silence_span){ it->busy_ms,
					 minus_capped(time_ms, span_ms) };
	/* Time that is not on record is no silence. */
	if (it->known_ms && silence.to_ms > it->known_ms + LEAST_SILENCE_MS)
		silence.to_ms = it->known_ms;
	it->known_ms = time_ms;
	if (rate < fmax(LEAST_BUSY, it->level / SILENT_PART))
		return rate;
	if (rate > it->level * LEAP) {
		*it = (struct direction){ .level = rate,
					  .started_ms = minus_capped(time_ms,
								     span_ms),
					  .known_ms = time_ms };
	} else if (length_of(silence) > length_of(it->longest)) {
		it->second = it->longest;
		it->longest = silence;
	} else if (length_of(silence) > length_of(it->second)) {
		it->second = silence;
	}
	it->level = follow(it->level, rate, span_ms);
	it->busy_ms = time_ms;
	return rate;
}

static void note_holdup(struct flow *flow, enum holdup_kind kind, double share,
			uint64_t time_ms, uint64_t span_ms)
{
	struct holdup *now = &flow->now[kind], *longest = &flow->longest[kind];

	if (share < 0.5) {
		*now = (struct holdup){};
		return;
	}
	if (!now->time_ms)
		*now = (struct holdup){ minus_capped(time_ms, span_ms), time_ms,
					0, 0 };
	now->end_ms = time_ms;
	now->share = fmax(now->share, fmin(share, 1));
	if (minus_capped(now->end_ms, now->from_ms) >=
	    minus_capped(longest->end_ms, longest->from_ms))
		*longest = *now;
}

/*
 * port_xmit_wait counts ticks of unknown length. So a port is taken to be held back
 * when it waits ten times as much as usual, and sends less than half as much.
 */
static void note_waits(struct flow *flow, double waits, double tx,
		       uint64_t time_ms, uint64_t span_ms)
{
	bool held = waits >= fmax(LEAST_WAITS, 10 * flow->usual_waits) &&
		    tx < flow->usual_tx / 2;

	note_holdup(flow, HOLDUP_NO_CREDIT, held ? 1 - tx / flow->usual_tx : 0,
		    time_ms, span_ms);
	if (held || flow->tx.busy_ms != time_ms)
		return;
	flow->usual_waits = flow->usual_tx < tx / LEAP ?
				    waits :
				    follow(flow->usual_waits, waits, span_ms);
	flow->usual_tx = flow->tx.level;
}

void flow_add(struct flow *flow, const struct port_sample *ps, uint64_t time_ms)
{
	double shares[] = { NAN, NAN }, tx;
	uint64_t span_ms = 0;

	add_direction(&flow->rx, ps, ROLE_RX_BYTES, ROLE_RX_PACKETS, time_ms);
	tx = add_direction(&flow->tx, ps, ROLE_TX_BYTES, ROLE_TX_PACKETS,
			   time_ms);
	vec_for_each(index, &ps->of_congestion) {
		const struct series *series = &ps->series.at[*index];
		enum counter_grade grade = series->info->grade;
		double rate = grade == GRADE_PAUSE_US || grade == GRADE_WAIT ?
				      series_per_second(ps, series) :
				      NAN;
		enum holdup_kind kind;

		if (isnan(rate))
			continue;
		if (grade == GRADE_WAIT) {
			note_waits(flow, rate, tx, time_ms,
				   series_span(ps, series));
			continue;
		}
		kind = strstr(series->name, "netdev_tx_") ? HOLDUP_SENT_PAUSE :
							    HOLDUP_GOT_PAUSE;
		shares[kind] = fmax(shares[kind], rate / 1e6);
		span_ms = series_span(ps, series);
	}
	for (enum holdup_kind kind = 0; kind < ARRAY_SIZE(shares); kind++)
		if (!isnan(shares[kind]))
			note_holdup(flow, kind, shares[kind], time_ms, span_ms);
}

/*
 * Chooses the silence to report: the one at the end of the window, or the longest if
 * only that one is well above the job's usual pause. The second longest silence stands
 * for the usual pause.
 */
static struct busy_period traffic_of(const struct direction *it)
{
	uint64_t last = minus_capped(it->known_ms, it->busy_ms);
	uint64_t habit = length_of(it->second);
	struct busy_period traffic = { .level = (uint64_t)fmin(it->level, 1e15),
				       .started_ms = it->started_ms,
				       .pause_ms = habit };

	if (!traffic.level)
		return (struct busy_period){};
	if (last >= LEAST_SILENCE_MS &&
	    length_of(it->longest) >= 2 * habit + HANG_MS &&
	    it->busy_ms <= it->longest.to_ms + LAST_STIR_MS) {
		traffic.stopped_ms = it->longest.from_ms;
	} else if (last < 2 * habit + LEAST_SILENCE_MS &&
		   length_of(it->longest) >=
			   2 * habit + 2ULL * LEAST_SILENCE_MS) {
		traffic.stopped_ms = it->longest.from_ms;
		traffic.resumed_ms = it->longest.to_ms;
	} else if (last >= LEAST_SILENCE_MS) {
		traffic.stopped_ms = it->busy_ms;
	}
	return traffic;
}

/*
 * A port that receives nothing may go on sending, so the direction that stopped
 * first counts.
 */
struct busy_period flow_traffic(const struct flow *flow)
{
	struct busy_period rx = traffic_of(&flow->rx),
			   tx = traffic_of(&flow->tx);
	struct busy_period chosen = rx;

	if (rx.level < tx.level / 100 ||
	    (tx.level >= rx.level / 100 && tx.stopped_ms &&
	     (!rx.stopped_ms || (rx.resumed_ms && !tx.resumed_ms) ||
	      (!rx.resumed_ms == !tx.resumed_ms &&
	       tx.stopped_ms < rx.stopped_ms))))
		chosen = tx;
	chosen.level = MAX(rx.level, tx.level);
	return chosen;
}

void flow_add_symptoms(const struct flow *flow, const struct port_summary *port,
		       struct symptoms *symptoms)
{
	static const char *const words[] = {
		[HOLDUP_SENT_PAUSE] = "it paused its link",
		[HOLDUP_GOT_PAUSE] = "its link was paused",
		[HOLDUP_NO_CREDIT] = "it waited for credit to send",
	};

	for (enum holdup_kind kind = 0; kind < HOLDUPS; kind++) {
		const struct holdup *holdup = &flow->longest[kind];
		uint64_t ms = minus_capped(holdup->end_ms, holdup->from_ms);
		struct symptom *symptom;

		/*
		 * Pause is read every ten seconds. A single such reading counts
		 * only at 80% or more.
		 */
		if (ms < LASTING_MS ||
		    (holdup->end_ms == holdup->time_ms && holdup->share < 0.8))
			continue;
		symptom =
			symptoms_add(symptoms, CAUSE_CONGESTION,
				     kind == HOLDUP_SENT_PAUSE ?
					     WEIGHT_SENT_PAUSE :
					     WEIGHT_HELD_BACK,
				     port->device, port->port, holdup->time_ms);
		symptom->kind = kind == HOLDUP_SENT_PAUSE ? SYMPTOM_PLAIN :
							    SYMPTOM_ECHO;
		symptom->from_ms = holdup->from_ms;
		symptom->end_ms = holdup->end_ms;
		symptom->text = xasprintf("%s for %s, up to %.0f%% of the time",
					  words[kind], format_duration(ms),
					  100 * holdup->share);
	}
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Tells a surge of an error counter from that counter's usual trickle.
 *
 * The method. Each sample in which a counter rose is kept as an increment. At the end:
 *
 * 1. The calm rate is that of the record's start, or of its calmest quarter.
 * 2. The fastest increment that is left becomes a candidate. It grows both ways over
 *    the fast increments that follow each other within JOIN_MS.
 * 3. The candidate is a surge if its rate is FACTOR times that of the half hour on
 *    either side, unless its errors merely keep pace with the port's traffic, or
 *    several bursts like it lie around it.
 * 4. Steps 2 and 3 repeat until no increment is far above the calm rate.
 *
 * The first errors after a quiet minute are reported too, with stands_out false.
 * Where no error was seen in some time, three are assumed: that is the upper 95%
 * bound for a count of zero.
 */
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "base/parse.h"
#include "history/surges.h"

enum {
	QUIET_MS = 60 * 1000,
	JOIN_MS = 10 * 1000, /* the longest pause inside one surge */
	AROUND_MS = 30 * 60 * 1000, /* on each side, for the usual rate */
	FACTOR = 8, /* above the usual rate */
	LEAST_TOTAL = 5,
	LARGE_TOTAL = 1000,
	/*
	 * Errors a second that are a surge even with no calm time on record before
	 * them.
	 */
	UNMISTAKABLE = 100,
	/*
	 * From this rate on, a burst shorter than BRIEF_MS is not put down to the
	 * traffic.
	 */
	BRISK = 10,
	BRIEF_MS = 45 * 1000,
	FADE_MS = 60 * 1000,
	BLOCKS = 20,
	MAX_TRIES = 32,
	/* A longer record is judged in parts that overlap by half. */
	MAX_RISES = 4096,
};

/* What a port has received, and its recent peak a second. */
struct load {
	double bytes, peak;
};

/* One rise. "at" is its end on a clock that stops during gaps, so a gap is not calm. */
struct increment {
	uint64_t time_ms, at, span_ms, amount;
	struct load load;
	float usual;
	bool tried, in_surge, at_least;
};

struct watched_counter {
	struct surge name;
	uint64_t begin_at, now_at;
	double begin_bytes;
	size_t load; /* its index in surges->loads, plus one; or 0 */
	bool saturated; /* since now_at */
	uint64_t judged_ms;
	VEC(struct increment) increments;
};

static double rate_of(const struct increment *inc)
{
	return (double)inc->amount * 1000 / (double)(inc->span_ms ?: 1);
}

static uint64_t start_at(const struct increment *inc)
{
	return minus_capped(inc->at, inc->span_ms);
}

/* The time without errors before an increment that is not the first. */
static uint64_t calm_before(const struct increment *inc)
{
	return minus_capped(start_at(inc), inc[-1].at);
}

static int compare_rates(const void *a, const void *b)
{
	return ORDER(*(const double *)a, *(const double *)b);
}

/* The rate at the start, or of the calmest quarter of the time if that is lower. */
static double calm_rate(const struct watched_counter *counter)
{
	double length = (double)(counter->now_at - counter->begin_at + 1);
	double rates[BLOCKS] = {}, first;

	vec_for_each(inc, &counter->increments)
		rates[(size_t)((double)minus_capped(inc->at, counter->begin_at) *
			       (BLOCKS - 1e-6) / length)] +=
			(double)inc->amount * 1000 * BLOCKS / length;
	first = (rates[0] + rates[1]) / 2;
	qsort(rates, BLOCKS, sizeof(*rates), compare_rates);
	return fmin(first, rates[BLOCKS / 4]);
}

struct candidate_surge {
	struct increment *first, *last;
	double hot; /* an increment this fast, or faster, joins it */
	double total;
};

static void grow(const struct watched_counter *counter,
		 struct candidate_surge *it)
{
	struct increment *begin = counter->increments.at,
			 *end = begin + counter->increments.len;

	for (struct increment *inc = it->first;
	     inc > begin && !inc[-1].in_surge &&
	     start_at(it->first) <= inc[-1].at + JOIN_MS;)
		if (rate_of(--inc) >= it->hot)
			it->first = inc;
	for (struct increment *inc = it->last + 1;
	     inc < end && !inc->in_surge &&
	     start_at(inc) <= it->last->at + JOIN_MS;
	     inc++)
		if (rate_of(inc) >= it->hot)
			it->last = inc;
	for (struct increment *inc = it->first; inc <= it->last; inc++) {
		it->total += (double)inc->amount;
		inc->tried = true;
	}
}

/* The time before or after a candidate: bursts of its size, and all other errors. */
struct side {
	unsigned int alike;
	double rest, ms;
};

static struct side look_around(const struct watched_counter *counter,
			       const struct candidate_surge *it,
			       uint64_t from_at, uint64_t to_at)
{
	struct side side = { .ms = (double)minus_capped(to_at, from_at) };
	double hot = 0;
	uint64_t hot_at = 0;

	for (size_t i = 0; i <= counter->increments.len; i++) {
		const struct increment *inc = &counter->increments.at[i];
		bool past = i == counter->increments.len || inc->at > to_at;

		if (past || start_at(inc) > hot_at + JOIN_MS) {
			side.alike += hot >= it->total / 4;
			side.rest += hot >= it->total / 4 ? 0 : hot;
			hot = 0;
		}
		if (past)
			break;
		if (inc->at <= from_at)
			continue;
		if (rate_of(inc) < it->hot) {
			side.rest += (double)inc->amount;
		} else {
			hot += (double)inc->amount;
			hot_at = inc->at;
		}
	}
	return side;
}

/*
 * Whether the candidate has no more than its share of the errors, by time or by
 * bytes. Errors that come with traffic would otherwise seem to surge when a job
 * starts.
 */
static bool keeps_pace(const struct watched_counter *counter,
		       const struct candidate_surge *it, double all_bytes)
{
	double bytes = it->last->load.bytes - it->first->load.bytes +
		       it->first->load.peak * (double)it->first->span_ms / 1000;
	double ms = (double)(it->last->at - start_at(it->first));
	double share = ms / (double)(counter->now_at - counter->begin_at + 1);
	double others = 3;

	vec_for_each(inc, &counter->increments)
		if (!inc->in_surge && (inc < it->first || inc > it->last))
			others += (double)inc->amount;
	share = fmax(share, bytes / fmax(all_bytes, 1));
	/* If the candidate covers nearly all, nothing is left to compare it with. */
	return share > 0.95 ||
	       it->total * (1 - share) < FACTOR * others * share;
}

static void try_peak(struct watched_counter *counter, struct increment *peak,
		     double hot, double all_bytes)
{
	struct candidate_surge it = { peak, peak, hot, 0 };
	struct side before, after;
	double rate, ms;
	uint64_t start;

	grow(counter, &it);
	start = start_at(it.first);
	before = look_around(
		counter, &it,
		MAX(counter->begin_at, minus_capped(start, AROUND_MS)), start);
	after = look_around(counter, &it, it.last->at,
			    MIN(counter->now_at, it.last->at + AROUND_MS));
	rate = it.total * 1000 / (double)(it.last->at - start ?: 1);
	ms = before.ms + after.ms;
	/* The three assumed errors keep a short calm time from proving much. */
	if (it.total < LEAST_TOTAL || !ms ||
	    rate < FACTOR * (before.rest + after.rest + 3) * 1000 / ms ||
	    (rate < UNMISTAKABLE && rate * before.ms < 10 * 1000))
		return;
	if (rate < (it.last->at - start < BRIEF_MS ? BRISK : UNMISTAKABLE) &&
	    keeps_pace(counter, &it, all_bytes))
		return;
	if (it.total < LARGE_TOTAL ? before.alike + after.alike >= 3 :
				     before.alike >= 5)
		return;
	for (struct increment *inc = it.first; inc <= it.last; inc++) {
		inc->in_surge = true;
		inc->usual =
			(float)(before.ms ? before.rest * 1000 / before.ms :
					    after.rest * 1000 / after.ms);
	}
}

static void mark_surges(struct watched_counter *counter, double all_bytes)
{
	double calm = calm_rate(counter);

	vec_for_each(inc, &counter->increments)
		inc->tried = inc->in_surge = false;
	for (int i = 0; i < MAX_TRIES; i++) {
		struct increment *peak = NULL;

		vec_for_each(inc, &counter->increments)
			if (!inc->tried &&
			    (!peak || rate_of(inc) > rate_of(peak)))
				peak = inc;
		if (!peak || rate_of(peak) < FACTOR * calm / 2)
			break;
		try_peak(counter, peak,
			 fmax(rate_of(peak) / 30, sqrt(rate_of(peak) * calm)),
			 all_bytes);
		/*
		 * The candidate may have swallowed a trickle that runs with the
		 * traffic: try a narrower one.
		 */
		if (!peak->in_surge && rate_of(peak) >= BRISK)
			try_peak(counter, peak, rate_of(peak) / 4, all_bytes);
	}
}

static struct increment *last_of_kind(const struct watched_counter *counter,
				      struct increment *inc)
{
	while (inc + 1 < counter->increments.at + counter->increments.len &&
	       inc[1].in_surge == inc->in_surge &&
	       calm_before(inc + 1) <= (inc->in_surge ? JOIN_MS : QUIET_MS))
		inc++;
	return inc;
}

static void add_surge(struct surges *surges,
		      const struct watched_counter *counter,
		      const struct increment *first,
		      const struct increment *last)
{
	struct surge *surge = vec_push(&surges->found);

	*surge = counter->name;
	surge->device = xstrdup(surge->device);
	surge->counter = xstrdup(surge->counter);
	surge->from_ms = minus_capped(first->time_ms, first->span_ms);
	surge->time_ms = first->time_ms;
	surge->end_ms = last->time_ms;
	surge->stands_out = last->in_surge;
	surge->usual = last->in_surge ? last->usual : 0;
	for (; first <= last; first++) {
		surge->total = add_capped(surge->total, first->amount);
		surge->peak = fmax(surge->peak, rate_of(first));
		surge->at_least |= first->at_least;
	}
}

/* Adds the surges that begin up to until_ms. */
static void judge(struct surges *surges, struct watched_counter *counter,
		  uint64_t until_ms)
{
	struct increment *begin = counter->increments.at,
			 *end = begin + counter->increments.len;

	mark_surges(counter, counter->load ?
				     surges->loads.at[counter->load - 1].bytes -
					     counter->begin_bytes :
				     0);
	for (struct increment *first = begin, *last; first < end;
	     first = last + 1) {
		bool is_onset, leads_in;

		last = last_of_kind(counter, first);
		leads_in = last + 1 < end && calm_before(last + 1) <= QUIET_MS;
		/*
		 * A counter that rises from the first sample on began to do so
		 * before the record.
		 */
		if (first > begin)
			is_onset = calm_before(first) > QUIET_MS;
		else
			is_onset = start_at(first) > counter->begin_at ||
				   (last == first && !leads_in);
		if (is_onset && leads_in && !first->in_surge &&
		    start_at(last + 1) <= start_at(first) + JOIN_MS / 2)
			last = last_of_kind(counter, last + 1);
		if ((is_onset || first->in_surge) &&
		    first->time_ms > counter->judged_ms &&
		    first->time_ms <= until_ms)
			add_surge(surges, counter, first, last);
	}
	counter->judged_ms = until_ms;
}

/*
 * surges->ports serves as an index: a port's span_ms is its time on record, and a
 * series's total is 1 more than the position of its counter or load.
 */
static struct watched_counter *watched(struct surges *surges,
				       struct port_sample *own,
				       const struct port_sample *ps,
				       const struct series *series)
{
	struct series *known = port_sample_get_same(own, ps, series);

	if (!known->total) {
		vec_push(&surges->counters)->name =
			(struct surge){ .device = own->device,
					.counter = known->name,
					.port = ps->port,
					.grade = series->info->grade };
		known->total = surges->counters.len;
	}
	return &surges->counters.at[known->total - 1];
}

/* Returns its index plus one, or 0 for a port sample that counts no bytes. */
static size_t add_load(struct surges *surges, struct port_sample *own,
		       const struct port_sample *ps)
{
	const struct series *bytes = port_sample_role(ps, ROLE_RX_BYTES);
	struct series *known;
	struct load *load;

	if (!bytes)
		return 0;
	known = port_sample_get_same(own, ps, bytes);
	if (!known->total) {
		(void)vec_push(&surges->loads);
		known->total = surges->loads.len;
	}
	load = &surges->loads.at[known->total - 1];
	load->bytes += (double)series_least_rise(bytes);
	load->peak = fmax(series_per_second(ps, bytes),
			  load->peak * exp(-(double)ps->span_ms / FADE_MS));
	return known->total;
}

static void add_increment(struct surges *surges,
			  struct watched_counter *counter, struct increment inc)
{
	struct increment *increments;

	*vec_push(&counter->increments) = inc;
	counter->now_at = inc.at;
	if (counter->increments.len < MAX_RISES)
		return;
	increments = counter->increments.at;
	judge(surges, counter, increments[MAX_RISES * 3 / 4].time_ms);
	counter->begin_at = increments[MAX_RISES / 2 - 1].at;
	counter->begin_bytes = increments[MAX_RISES / 2 - 1].load.bytes;
	counter->increments.len = MAX_RISES / 2;
	memcpy(increments, increments + MAX_RISES / 2,
	       MAX_RISES / 2 * sizeof(*increments));
}

/* Link drops have events of their own. */
static bool can_surge(const struct series *series)
{
	enum counter_grade grade = series->info->grade;

	return grade != GRADE_LINK_DOWN &&
	       (grade_class(grade) == CLASS_ERROR ||
		grade_class(grade) == CLASS_CORRECTED);
}

void surges_add(struct surges *surges, const struct sample *sample)
{
	vec_for_each(ps, &sample->ports) {
		struct port_sample *own =
			port_samples_get_same(&surges->ports, ps);
		size_t load = add_load(surges, own, ps);

		own->span_ms += MIN(sample->elapsed_ms, AROUND_MS);
		for_each_risen(series, ps) {
			struct watched_counter *counter;
			struct increment inc;

			if (!series_least_rise(series) || !can_surge(series))
				continue;
			inc = (struct increment){
				.time_ms = sample->time_ms,
				.at = own->span_ms,
				.span_ms = series_span(ps, series),
				.amount = series_least_rise(series),
				.at_least = series_missed_some(series)
			};
			if (load)
				inc.load = surges->loads.at[load - 1];
			counter = watched(surges, own, ps, series);
			counter->load = load ?: counter->load;
			counter->saturated = series->saturated;
			surges->wants_earlier |= series_is_error(series) &&
						 start_at(&inc) < JOIN_MS &&
						 inc.amount >= 10 &&
						 rate_of(&inc) >= 10;
			add_increment(surges, counter, inc);
		}
	}
}

static int compare_surges(const void *a, const void *b)
{
	const struct surge *x = a, *y = b;

	return ORDER(x->time_ms, y->time_ms)		   ?:
		       strverscmp(x->device, y->device)	   ?:
		       ORDER(x->port.value, y->port.value) ?:
		       strcmp(x->counter, y->counter);
}

void surges_finish(struct surges *surges)
{
	vec_for_each(counter, &surges->counters) {
		if (!counter->saturated)
			counter->now_at =
				port_samples_find(&surges->ports,
						  counter->name.device,
						  counter->name.port)
					->span_ms;
		judge(surges, counter, UINT64_MAX);
	}
	vec_sort(&surges->found, compare_surges);
}

char *surge_describe(const struct surge *surge)
{
	uint64_t ms = minus_capped(surge->end_ms, surge->from_ms);
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	fprintf(out, "by %s%" PRIu64 " in %s",
		surge->at_least ? "at least " : "", surge->total,
		format_duration(ms));
	if (surge->stands_out && surge->end_ms > surge->time_ms)
		fprintf(out, ", at up to %.0f a second", ceil(surge->peak));
	if (surge->stands_out && surge->usual)
		fprintf(out,
			surge->usual < 10 ? "; usually %.2g a second" :
					    "; usually %.0f a second",
			surge->usual);
	else if (surge->stands_out)
		fputs("; usually not at all", out);
	return strbuf_close(&buf);
}

void surges_free(struct surges *surges)
{
	vec_for_each(surge, &surges->found) {
		free(surge->device);
		free(surge->counter);
	}
	vec_free(&surges->found);
	vec_for_each(counter, &surges->counters)
		vec_free(&counter->increments);
	vec_free(&surges->counters);
	vec_free(&surges->loads);
	port_samples_free(&surges->ports);
}

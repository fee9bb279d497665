// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* From the nodes' symptoms to suspects and victims. */
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "explain/merge/early_stops.h"
#include "explain/merge/scoring.h"
#include "explain/merge/suspects.h"
#include "model/sample.h"

enum {
	MANY_HOSTS = 3,
	MAX_MOMENTS = 16,
	/*
	 * No source is read less often, so no symptom began more than this before
	 * it was seen.
	 */
	VAGUEST_MS = 12 * 1000,
	LARGE_SURGE = 1000,
	MAX_EVIDENCE = 8,
};

struct members {
	struct port_symptoms **at;
	size_t len, cap;
};

static const struct symptom *main_symptom(const struct port_symptoms *port)
{
	return port->main->symptom;
}

static void add_users(struct suspect *suspect, const struct place *place)
{
	const struct device_user *last = NULL;

	vec_for_each(user, &place->summary->users) {
		if ((place->device && strcmp(user->device, place->device)) ||
		    user->opened_ms > suspect->time_ms + SKEW_MS ||
		    (user->closed_ms &&
		     user->closed_ms + SKEW_MS < suspect->time_ms) ||
		    (last && !device_user_compare_software(last, user)) ||
		    suspect->evidence.len >= 2UL * MAX_EVIDENCE)
			continue;
		last = user;
		suspect_add_evidence(suspect, 0, "it was in use by %s%s%s",
				     user->command ?: "a process",
				     user->job ? " of job " : "",
				     user->job ?: "");
	}
}

static void add_own_evidence(struct suspect *suspect,
			     const struct port_symptoms *port)
{
	for (const struct scored_symptom *it = port->scored;
	     it < port->scored + port->count; it++)
		if (it != port->main && suspect->evidence.len < MAX_EVIDENCE)
			suspect_add_evidence(suspect, it->symptom->time_ms,
					     "%s", it->symptom->text);
	if (port->main->stopped_traffic)
		suspect_add_evidence(suspect, 0, "its traffic stopped then");
}

/* One suspect for all the members. The heaviest of them gives the evidence. */
static struct suspect *add_suspect(struct explanation *explanation,
				   const struct members *members,
				   enum cause cause, size_t hosts)
{
	struct suspect *suspect = vec_push(&explanation->suspects);
	const struct port_symptoms *best = members->at[0];

	suspect->cause = cause;
	suspect->time_ms = UINT64_MAX;
	vec_for_each(member, members) {
		struct port_symptoms *port = *member;

		port->taken = true;
		*vec_push(&suspect->places) = port->main->place;
		suspect->time_ms = MIN(suspect->time_ms, port->time_ms);
		if (port->weight > best->weight)
			best = port;
	}
	suspect->weight = best->weight;
	suspect->is_stale = best->main->is_stale;
	if (members->len == 1) {
		suspect_add_evidence(suspect, main_symptom(best)->time_ms, "%s",
				     main_symptom(best)->text);
		add_own_evidence(suspect, best);
	} else {
		suspect_add_evidence(
			suspect, suspect->time_ms,
			"%zu ports of %zu host%s at one moment; on %s %s, %s",
			members->len, hosts, plural(hosts),
			best->main->place.summary->host,
			best->main->place.device, main_symptom(best)->text);
	}
	if (hosts == 1)
		add_users(suspect, &best->main->place);
	if (best->main->doubt)
		suspect_add_evidence(suspect, 0, "but %s", best->main->doubt);
	return suspect;
}

static bool may_be_fabric(const struct port_symptoms *port)
{
	return main_symptom(port)->kind != SYMPTOM_AMBIGUOUS &&
	       (main_symptom(port)->cause == CAUSE_LINK ||
		main_symptom(port)->cause == CAUSE_SILENT_PORT);
}

static bool is_echo(const struct port_symptoms *port)
{
	return main_symptom(port)->kind == SYMPTOM_ECHO;
}

struct edge {
	uint64_t time_ms;
	int step;
};

static int compare_edges(const void *a, const void *b)
{
	const struct edge *x = a, *y = b;

	return ORDER(x->time_ms, y->time_ms) ?: y->step - x->step;
}

/* The earliest that its main symptom may have begun, on any host's clock. */
static uint64_t earliest(const struct port_symptoms *port)
{
	const struct symptom *symptom = main_symptom(port);

	return minus_capped(MAX(symptom->from_ms,
				minus_capped(symptom->time_ms, VAGUEST_MS)),
			    SKEW_MS / 2);
}

static uint64_t latest(const struct port_symptoms *port)
{
	return main_symptom(port)->time_ms + SKEW_MS / 2;
}

/*
 * Gathers the largest set of fitting ports whose symptoms began at one moment.
 * Returns how many fitting ports are left out.
 */
static size_t gather_moment(struct scored_ports *ports,
			    bool (*fits)(const struct port_symptoms *),
			    struct members *members)
{
	VEC(struct edge) edges = {};
	long open = 0, most = 0;
	uint64_t moment = 0;
	size_t all;

	vec_for_each(port, ports) {
		if (port->taken || !port->main || !fits(port))
			continue;
		*vec_push(&edges) = (struct edge){ earliest(port), 1 };
		*vec_push(&edges) = (struct edge){ latest(port), -1 };
	}
	vec_sort(&edges, compare_edges);
	vec_for_each(edge, &edges) {
		open += edge->step;
		if (open > most) {
			most = open;
			moment = edge->time_ms;
		}
	}
	all = edges.len / 2;
	vec_free(&edges);
	members->len = 0;
	vec_for_each(port, ports)
		if (!port->taken && port->main && fits(port) &&
		    earliest(port) <= moment + SKEW_MS / 2 &&
		    moment <= latest(port) + SKEW_MS / 2)
			*vec_push(members) = port;
	return all - members->len;
}

static size_t count_hosts(const struct members *members)
{
	size_t hosts = 0;

	vec_for_each(it, members)
		hosts += it == members->at ||
			 (*it)->main->place.summary !=
				 it[-1]->main->place.summary;
	return hosts;
}

/* Small surges meet by chance, so three count as one. */
static double count_members(const struct members *members)
{
	size_t thirds = 0;

	vec_for_each(it, members)
		thirds += symptom_is_small_surge(main_symptom(*it)) ? 1 : 3;
	return (double)thirds / 3;
}

/*
 * Makes one suspect of ports that failed together. Two are too few: they may be the
 * ends of one cable.
 */
static void find_moments(struct explanation *explanation,
			 struct scored_ports *ports,
			 bool (*fits)(const struct port_symptoms *),
			 enum cause cause)
{
	uint64_t window_ms =
		minus_capped(explanation->until_ms, explanation->since_ms);
	struct members members = {};

	for (int i = 0; i < MAX_MOMENTS; i++) {
		size_t others = gather_moment(ports, fits, &members);
		size_t hosts = count_hosts(&members);
		struct suspect *suspect;
		double by_chance = (double)others * 2 * SKEW_MS /
				   (double)MAX(window_ms, 60 * 1000);

		if (hosts < 2 || (hosts < MANY_HOSTS && members.len < 4) ||
		    count_members(&members) < floor(MANY_HOSTS + 4 * by_chance))
			break;
		suspect = add_suspect(explanation, &members, cause, hosts);
		if (!suspect->is_stale)
			suspect->weight += cause == CAUSE_FABRIC ?
						   BONUS_FABRIC :
						   BONUS_SHARED_CONGESTION;
	}
	vec_free(&members);
}

/* Pause spreads, so those that receive it are victims of whatever else went wrong. */
static void set_aside_echoes(struct scored_ports *ports)
{
	uint64_t first_ms = UINT64_MAX;

	vec_for_each(port, ports)
		if (port->main && !is_echo(port) &&
		    port->weight >= WEIGHT_EXPLAINS_PAUSE)
			first_ms = MIN(first_ms, main_symptom(port)->from_ms);
	vec_for_each(port, ports)
		if (port->main && is_echo(port) &&
		    first_ms <= latest(port) + SKEW_MS)
			port->main = NULL;
}

static int compare_amounts(const void *a, const void *b)
{
	return ORDER(main_symptom(*(struct port_symptoms *const *)b)->amount,
		     main_symptom(*(struct port_symptoms *const *)a)->amount);
}

/*
 * A port has only surges, no timeouts followed, and each is small, or is below
 * LARGE_SURGE and already doubted.
 */
static bool was_harmless(const struct port_symptoms *port)
{
	uint64_t most = port->main->doubt ? LARGE_SURGE : SMALL_SURGE;

	for (size_t i = 0; i < port->count; i++)
		if (port->scored[i].symptom->kind != SYMPTOM_SURGE ||
		    port->scored[i].symptom->amount >= most)
			return false;
	return !port->main->witnessed;
}

/* A surge is noise if many ports have its like, or if it did no harm. */
static void set_aside_noise(const struct explanation *explanation,
			    struct scored_ports *ports)
{
	struct members surges = {};
	uint64_t noise;

	vec_for_each(port, ports)
		if (!port->taken && port->main &&
		    main_symptom(port)->kind == SYMPTOM_SURGE)
			*vec_push(&surges) = port;
	vec_sort(&surges, compare_amounts);
	noise = surges.len > MANY_HOSTS ?
			4 * main_symptom(surges.at[MANY_HOSTS])->amount :
			0;
	vec_for_each(it, &surges)
		if ((main_symptom(*it)->amount <= MIN(noise, LARGE_SURGE) &&
		     !explanation_names(explanation, &(*it)->main->place)) ||
		    was_harmless(*it))
			(*it)->main = NULL;
	vec_free(&surges);
}

/*
 * If most nodes have a gap in their records, the recorders were stopped, and the
 * hosts were not.
 */
static void set_aside_common_gaps(const struct explanation *explanation,
				  struct scored_ports *ports)
{
	struct members gaps = {};

	vec_for_each(port, ports)
		if (port->main && main_symptom(port)->cause == CAUSE_HOST &&
		    main_symptom(port)->kind == SYMPTOM_AMBIGUOUS)
			*vec_push(&gaps) = port;
	if (gaps.len > 1 && 2 * gaps.len > explanation->with_data)
		vec_for_each(it, &gaps)
			(*it)->main = NULL;
	vec_free(&gaps);
}

/* A host's ports that fall silent together are one suspect. */
static void add_single_suspects(struct explanation *explanation,
				struct scored_ports *ports)
{
	struct members members = {};

	vec_for_each(port, ports) {
		if (port->taken || !port->main)
			continue;
		members.len = 0;
		*vec_push(&members) = port;
		for (struct port_symptoms *it = port + 1;
		     main_symptom(port)->cause == CAUSE_SILENT_PORT &&
		     it < ports->at + ports->len &&
		     it->scored->place.summary == port->scored->place.summary;
		     it++)
			if (!it->taken && it->main &&
			    main_symptom(it)->cause == CAUSE_SILENT_PORT &&
			    earliest(it) <= latest(port) &&
			    earliest(port) <= latest(it))
				*vec_push(&members) = it;
		add_suspect(explanation, &members, main_symptom(port)->cause,
			    1);
	}
	vec_free(&members);
}

static void add_victims(struct explanation *explanation,
			const struct scored_ports *ports)
{
	vec_for_each(port, ports) {
		const struct scored_symptom *worst = NULL;

		for (size_t i = 0; !port->taken && i < port->count; i++) {
			const struct scored_symptom *it = &port->scored[i];

			if ((it->symptom->cause == CAUSE_NONE ||
			     it->symptom->kind == SYMPTOM_ECHO) &&
			    (!worst ||
			     it->symptom->weight > worst->symptom->weight))
				worst = it;
		}
		if (worst)
			*vec_push(&explanation->victims) =
				(struct victim){ worst->place, worst->symptom };
	}
}

void suspects_from_symptoms(struct explanation *explanation,
			    const struct job_timeline *job)
{
	size_t nodes = explanation->summaries->len;
	struct symptoms *early_stops = xcalloc(nodes + 1, sizeof(*early_stops));
	struct scored_ports ports = {};

	early_stops_find(explanation, job, early_stops);
	score_symptoms(explanation, job, early_stops, &ports);
	set_aside_common_gaps(explanation, &ports);
	set_aside_echoes(&ports);
	find_moments(explanation, &ports, may_be_fabric, CAUSE_FABRIC);
	find_moments(explanation, &ports, is_echo, CAUSE_CONGESTION);
	set_aside_noise(explanation, &ports);
	add_single_suspects(explanation, &ports);
	add_victims(explanation, &ports);

	scored_ports_free(&ports);
	for (size_t i = 0; i < nodes; i++)
		symptoms_free(&early_stops[i]);
	free(early_stops);
}

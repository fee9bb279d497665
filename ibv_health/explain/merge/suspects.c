// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* From the accounts of a job's nodes to its suspects and victims. */
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "explain/merge/early_stops.h"
#include "explain/merge/scoring.h"
#include "explain/merge/suspects.h"
#include "model/address.h"
#include "model/sample.h"

enum {
	MANY_HOSTS = 3,
	MAX_MOMENTS = 16,
	/* What is read every ten seconds is no vaguer than this. */
	VAGUEST_MS = 12 * 1000,
	LARGE_SURGE = 1000,
	MAX_EVIDENCE = 8,
};

struct members {
	struct lead **at;
	size_t len, cap;
};

static void PRINTF(3, 4) add_evidence(struct suspect *suspect, uint64_t time_ms,
				      const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	*vec_push(&suspect->evidence) =
		(struct evidence){ time_ms, xvasprintf(fmt, ap) };
	va_end(ap);
}

static const struct sign *main_sign(const struct lead *lead)
{
	return lead->main->sign;
}

static void add_users(struct suspect *suspect, const struct place *place)
{
	const struct use *last = NULL;

	vec_for_each(use, &place->account->uses) {
		if ((place->device && strcmp(use->device, place->device)) ||
		    use->opened_ms > suspect->time_ms + SKEW_MS ||
		    (use->closed_ms &&
		     use->closed_ms + SKEW_MS < suspect->time_ms) ||
		    (last && !use_compare_software(last, use)) ||
		    suspect->evidence.len >= 2UL * MAX_EVIDENCE)
			continue;
		last = use;
		add_evidence(suspect, 0, "it was in use by %s%s%s",
			     use->command ?: "a process",
			     use->job ? " of job " : "", use->job ?: "");
	}
}

static void add_own_evidence(struct suspect *suspect, const struct lead *lead)
{
	for (const struct clue *it = lead->clues;
	     it < lead->clues + lead->count; it++)
		if (it != lead->main && suspect->evidence.len < MAX_EVIDENCE)
			add_evidence(suspect, it->sign->time_ms, "%s",
				     it->sign->text);
	if (lead->main->stopped_traffic)
		add_evidence(suspect, 0, "its traffic stopped then");
}

/* One suspect for all the members, of which the first has the most to say. */
static struct suspect *add_suspect(struct explanation *explanation,
				   const struct members *members,
				   enum cause cause, size_t hosts)
{
	struct suspect *suspect = vec_push(&explanation->suspects);
	const struct lead *best = members->at[0];
	bool named = false;

	suspect->cause = cause;
	suspect->time_ms = UINT64_MAX;
	vec_for_each(member, members) {
		struct lead *lead = *member;

		lead->taken = true;
		*vec_push(&suspect->places) = lead->main->place;
		suspect->time_ms = MIN(suspect->time_ms, lead->time_ms);
		named |= is_peer(explanation, &lead->main->place);
		if (lead->weight > best->weight)
			best = lead;
	}
	suspect->weight = best->weight;
	if (members->len == 1) {
		add_evidence(suspect, main_sign(best)->time_ms, "%s",
			     main_sign(best)->text);
		add_own_evidence(suspect, best);
	} else {
		add_evidence(
			suspect, suspect->time_ms,
			"%zu ports of %zu host%s at one moment; on %s %s, %s",
			members->len, hosts, plural(hosts),
			best->main->place.account->host,
			best->main->place.device, main_sign(best)->text);
	}
	if (hosts == 1)
		add_users(suspect, &best->main->place);
	if (named)
		add_evidence(suspect, 0, "it has the peer's address, %s",
			     explanation->peer);
	if (best->main->doubt)
		add_evidence(suspect, 0, "but %s", best->main->doubt);
	return suspect;
}

static bool may_be_fabric(const struct lead *lead)
{
	return main_sign(lead)->kind != SIGN_AMBIGUOUS &&
	       (main_sign(lead)->cause == CAUSE_LINK ||
		main_sign(lead)->cause == CAUSE_SILENT_PORT);
}

static bool is_echo(const struct lead *lead)
{
	return main_sign(lead)->kind == SIGN_ECHO;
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

/* When it may have begun, by another host's clock. */
static uint64_t earliest(const struct lead *lead)
{
	const struct sign *sign = main_sign(lead);

	return minus_capped(MAX(sign->from_ms,
				minus_capped(sign->time_ms, VAGUEST_MS)),
			    SKEW_MS / 2);
}

static uint64_t latest(const struct lead *lead)
{
	return main_sign(lead)->time_ms + SKEW_MS / 2;
}

/* Finds the most that began at one moment. Returns how many others there are. */
static size_t gather_moment(struct leads *leads,
			    bool (*fits)(const struct lead *),
			    struct members *members)
{
	VEC(struct edge) edges = {};
	long open = 0, most = 0;
	uint64_t moment = 0;
	size_t all;

	vec_for_each(lead, leads) {
		if (lead->taken || !lead->main || !fits(lead))
			continue;
		*vec_push(&edges) = (struct edge){ earliest(lead), 1 };
		*vec_push(&edges) = (struct edge){ latest(lead), -1 };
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
	vec_for_each(lead, leads)
		if (!lead->taken && lead->main && fits(lead) &&
		    earliest(lead) <= moment + SKEW_MS / 2 &&
		    moment <= latest(lead) + SKEW_MS / 2)
			*vec_push(members) = lead;
	return all - members->len;
}

static size_t count_hosts(const struct members *members)
{
	size_t hosts = 0;

	vec_for_each(it, members)
		hosts += it == members->at ||
			 (*it)->main->place.account !=
				 it[-1]->main->place.account;
	return hosts;
}

/* Small surges meet by chance, so three count as one. */
static double count_members(const struct members *members)
{
	size_t thirds = 0;

	vec_for_each(it, members)
		thirds += sign_is_small_surge(main_sign(*it)) ? 1 : 3;
	return (double)thirds / 3;
}

/* Two hosts with a port each may be the two ends of one cable. */
static void find_moments(struct explanation *explanation, struct leads *leads,
			 bool (*fits)(const struct lead *), enum cause cause)
{
	uint64_t window_ms =
		minus_capped(explanation->until_ms, explanation->since_ms);
	struct members members = {};

	for (int i = 0; i < MAX_MOMENTS; i++) {
		size_t others = gather_moment(leads, fits, &members);
		size_t hosts = count_hosts(&members);
		double by_chance = (double)others * 2 * SKEW_MS /
				   (double)MAX(window_ms, 60 * 1000);

		if (hosts < 2 || (hosts < MANY_HOSTS && members.len < 4) ||
		    count_members(&members) < floor(MANY_HOSTS + 4 * by_chance))
			break;
		add_suspect(explanation, &members, cause, hosts)->weight +=
			cause == CAUSE_FABRIC ? 15 : 5;
	}
	vec_free(&members);
}

/* Pause spreads, so those that receive it are victims of whatever else went wrong. */
static void set_aside_echoes(struct leads *leads)
{
	uint64_t first_ms = UINT64_MAX;

	vec_for_each(lead, leads)
		if (lead->main && !is_echo(lead) &&
		    lead->weight >= WEIGHT_FIRM + 10)
			first_ms = MIN(first_ms, main_sign(lead)->from_ms);
	vec_for_each(lead, leads)
		if (lead->main && is_echo(lead) &&
		    first_ms <= latest(lead) + SKEW_MS)
			lead->main = NULL;
}

static int compare_amounts(const void *a, const void *b)
{
	return ORDER(main_sign(*(struct lead *const *)b)->amount,
		     main_sign(*(struct lead *const *)a)->amount);
}

/* No timeouts followed, and it was small, or middling and out of the job's way. */
static bool was_harmless(const struct lead *lead)
{
	uint64_t most = lead->main->doubt ? LARGE_SURGE : SMALL_SURGE;

	for (size_t i = 0; i < lead->count; i++)
		if (lead->clues[i].sign->kind != SIGN_SURGE ||
		    lead->clues[i].sign->amount >= most)
			return false;
	return !lead->main->witnessed;
}

/* A surge is noise if many ports have its like, or if it did no harm. */
static void set_aside_noise(const struct explanation *explanation,
			    struct leads *leads)
{
	struct members surges = {};
	uint64_t noise;

	vec_for_each(lead, leads)
		if (!lead->taken && lead->main &&
		    main_sign(lead)->kind == SIGN_SURGE)
			*vec_push(&surges) = lead;
	vec_sort(&surges, compare_amounts);
	noise = surges.len > MANY_HOSTS ?
			4 * main_sign(surges.at[MANY_HOSTS])->amount :
			0;
	vec_for_each(it, &surges)
		if ((main_sign(*it)->amount <= MIN(noise, LARGE_SURGE) &&
		     !is_peer(explanation, &(*it)->main->place)) ||
		    was_harmless(*it))
			(*it)->main = NULL;
	vec_free(&surges);
}

/* Where most records have the gap, it is the recorders' doing. */
static void set_aside_common_gaps(const struct explanation *explanation,
				  struct leads *leads)
{
	struct members gaps = {};

	vec_for_each(lead, leads)
		if (lead->main && main_sign(lead)->cause == CAUSE_HOST &&
		    main_sign(lead)->kind == SIGN_AMBIGUOUS)
			*vec_push(&gaps) = lead;
	if (gaps.len > 1 && 2 * gaps.len > explanation->with_data)
		vec_for_each(it, &gaps)
			(*it)->main = NULL;
	vec_free(&gaps);
}

/* A host's ports that fall silent together are one suspect. */
static void add_single_suspects(struct explanation *explanation,
				struct leads *leads)
{
	struct members members = {};

	vec_for_each(lead, leads) {
		if (lead->taken || !lead->main)
			continue;
		members.len = 0;
		*vec_push(&members) = lead;
		for (struct lead *it = lead + 1;
		     main_sign(lead)->cause == CAUSE_SILENT_PORT &&
		     it < leads->at + leads->len &&
		     it->clues->place.account == lead->clues->place.account;
		     it++)
			if (!it->taken && it->main &&
			    main_sign(it)->cause == CAUSE_SILENT_PORT &&
			    earliest(it) <= latest(lead) &&
			    earliest(lead) <= latest(it))
				*vec_push(&members) = it;
		add_suspect(explanation, &members, main_sign(lead)->cause, 1);
	}
	vec_free(&members);
}

static void add_victims(struct explanation *explanation,
			const struct leads *leads)
{
	vec_for_each(lead, leads) {
		const struct clue *worst = NULL;

		for (size_t i = 0; !lead->taken && i < lead->count; i++) {
			const struct clue *it = &lead->clues[i];

			if ((it->sign->cause == CAUSE_NONE ||
			     it->sign->kind == SIGN_ECHO) &&
			    (!worst || it->sign->weight > worst->sign->weight))
				worst = it;
		}
		if (worst)
			*vec_push(&explanation->victims) =
				(struct victim){ worst->place, worst->sign };
	}
}

static int compare_suspects(const void *a, const void *b)
{
	const struct suspect *x = a, *y = b;
	const struct place *p = x->places.at, *q = y->places.at;
	int order = ORDER(y->weight, x->weight);

	order = order ?: ORDER(x->time_ms, y->time_ms);
	order = order ?: ORDER(p->account, q->account);
	order = order ?: strverscmp(p->device ?: "", q->device ?: "");
	return order ?: ORDER(p->port.value, q->port.value);
}

/* Of two firm suspects, the later may be an effect of the earlier. */
static void rank(struct explanation *explanation)
{
	uint64_t first_ms = UINT64_MAX;

	vec_for_each(suspect, &explanation->suspects)
		if (!suspect_is_weak(suspect))
			first_ms = MIN(first_ms, suspect->time_ms);
	vec_for_each(suspect, &explanation->suspects)
		if (!suspect_is_weak(suspect) &&
		    suspect->time_ms <= first_ms + SKEW_MS)
			suspect->weight += 8;
	vec_sort(&explanation->suspects, compare_suspects);
}

static bool has_address(const struct strings *addresses, const char *address)
{
	vec_for_each(it, addresses)
		if (address_matches(*it, address))
			return true;
	return false;
}

/* A host that merely has the address counts only if no port does. */
static void find_peers(struct explanation *explanation)
{
	vec_for_each(account, explanation->accounts)
		vec_for_each(port, &account->ports)
			if (has_address(&port->addresses, explanation->peer))
				*vec_push(&explanation->peers) =
					(struct place){ account, port->device,
							port->port };
	if (explanation->peers.len)
		return;
	vec_for_each(account, explanation->accounts)
		if (has_address(&account->addresses, explanation->peer))
			vec_push(&explanation->peers)->account = account;
}

static void find_window(struct explanation *explanation)
{
	explanation->since_ms = UINT64_MAX;
	vec_for_each(account, explanation->accounts) {
		uint64_t since_ms = account->since_ms ?: account->first_ms;

		if (since_ms)
			explanation->since_ms =
				MIN(explanation->since_ms, since_ms);
		explanation->until_ms =
			MAX(explanation->until_ms,
			    account->until_ms ?: account->last_ms);
		explanation->with_data += !account->no_data;
		explanation->peer = explanation->peer ?: account->peer;
	}
	if (explanation->since_ms == UINT64_MAX)
		explanation->since_ms = 0;
}

static int compare_accounts(const void *a, const void *b)
{
	const struct account *x = a, *y = b;

	return strverscmp(x->host, y->host) ?: ORDER(x->first_ms, y->first_ms);
}

void explain(struct accounts *accounts, const char *peer,
	     struct explanation *explanation)
{
	struct signs *absences = xcalloc(accounts->len + 1, sizeof(*absences));
	struct leads leads = {};
	struct course course;

	vec_sort(accounts, compare_accounts);
	*explanation =
		(struct explanation){ .accounts = accounts, .peer = peer };
	find_window(explanation);
	if (explanation->peer)
		find_peers(explanation);
	course_find(accounts, &course);
	explanation->stopped_ms = course.stopped_ms;
	explanation->had_traffic = course.least_level;

	absences_find(explanation, &course, absences);
	leads_find(explanation, &course, absences, &leads);
	set_aside_common_gaps(explanation, &leads);
	set_aside_echoes(&leads);
	find_moments(explanation, &leads, may_be_fabric, CAUSE_FABRIC);
	find_moments(explanation, &leads, is_echo, CAUSE_CONGESTION);
	set_aside_noise(explanation, &leads);
	add_single_suspects(explanation, &leads);
	add_victims(explanation, &leads);
	rank(explanation);

	leads_free(&leads);
	for (size_t i = 0; i < accounts->len; i++)
		signs_free(&absences[i]);
	free(absences);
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
	vec_free(&explanation->peers);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The signs that only a comparison shows: a port or a record that stops early. */
#include <sys/param.h>

#include "base/parse.h"
#include "explain/merge/early_stops.h"
#include "model/sample.h"

enum {
	/* How early a port must stop if nothing else speaks against it. */
	LONE_LEAD_MS = 12 * 1000,
	LONE_SILENCE_MS = 30 * 1000, /* if it then goes on */
	NEAR_MS = 60 * 1000,
	/* More hosts than this that fall silent with no error have finished their work. */
	MAX_LONE_HOSTS = 2,
	WEIGHT_LONE = 45,
};

bool is_peer(const struct explanation *explanation, const struct place *place)
{
	/* An address that many hosts have, as a container bridge's, names none. */
	if (explanation->peers.len > MAX_LONE_HOSTS)
		return false;
	vec_for_each(peer, &explanation->peers)
		if (peer->account == place->account &&
		    (!peer->device || !place->device ||
		     place_covers(place->device, place->port, peer->device,
				  peer->port)))
			return true;
	return false;
}

static void find_record_stop(const struct course *course,
			     const struct account *account, struct signs *signs)
{
	uint64_t others_ms = MIN(course->last_ms, account->due_ms);
	struct sign *sign;

	if (others_ms <= account->last_ms + 2 * account->interval_ms + SKEW_MS)
		return;
	sign = signs_add(signs, CAUSE_HOST, 80, NULL, NUMBER_UNKNOWN,
			 account->last_ms);
	sign->text =
		xasprintf("its record stops, while the others' go on for %s",
			  format_duration(others_ms - account->last_ms));
}

static bool is_near(uint64_t time_ms, uint64_t stopped_ms, uint64_t until_ms)
{
	return time_ms + 2ULL * SKEW_MS >= stopped_ms && time_ms <= until_ms;
}

/* Returns whether it has a sign of its own, and notes its timeouts. */
static bool is_accounted_for(const struct account *account,
			     const struct port_account *port, uint64_t until_ms,
			     bool *timed_out)
{
	uint64_t stopped_ms = port->traffic.stopped_ms;

	vec_for_each(sign, &account->signs) {
		if (!place_covers(sign->device, sign->port, port->device,
				  port->port) ||
		    !is_near(sign->end_ms ?: until_ms, stopped_ms, UINT64_MAX))
			continue;
		if (sign->cause == CAUSE_NONE)
			*timed_out |= sign->from_ms <= stopped_ms + NEAR_MS;
		else if (sign->weight >= WEIGHT_FIRM &&
			 sign->from_ms <= until_ms)
			return true;
	}
	return false;
}

static bool was_closed(const struct account *account,
		       const struct port_account *port)
{
	uint64_t stopped_ms = port->traffic.stopped_ms;

	vec_for_each(use, &account->uses)
		if (!strcmp(use->device, port->device) &&
		    is_near(use->closed_ms, stopped_ms, stopped_ms + SKEW_MS))
			return true;
	return false;
}

static void find_silence(const struct explanation *explanation,
			 const struct course *course, const struct place *place,
			 const struct port_account *port, struct signs *signs)
{
	const struct traffic *it = &port->traffic;
	bool again = course->resumed_ms && it->stopped_ms > course->resumed_ms;
	uint64_t others_ms = again ? course->last_ms : course->busy_until_ms;
	uint64_t until_ms =
		MIN(others_ms, it->resumed_ms ?: place->account->last_ms);
	uint64_t lead_ms = minus_capped(until_ms, it->stopped_ms);
	uint64_t habit_ms = MAX(it->pause_ms, course->pause_ms);
	uint64_t least_ms = 2 * (again ? 0 : course->spread_ms) + habit_ms;
	bool timed_out = false, witnessed, closed;
	struct sign *sign;

	if (!it->stopped_ms || lead_ms < SKEW_MS ||
	    is_accounted_for(place->account, port, until_ms + SKEW_MS,
			     &timed_out))
		return;
	closed = was_closed(place->account, port);
	witnessed = timed_out || is_peer(explanation, place) ||
		    is_near(course->timeouts_ms, it->stopped_ms,
			    MAX(until_ms, it->stopped_ms) + NEAR_MS);
	if (witnessed)
		least_ms += SKEW_MS + place->account->interval_ms;
	else
		least_ms = 2 * least_ms + place->account->interval_ms +
			   (it->resumed_ms ? LONE_SILENCE_MS : LONE_LEAD_MS);
	/* One that joined late, as for a checkpoint, may well leave early. */
	if (lead_ms < least_ms ||
	    (!timed_out &&
	     it->started_ms > course->started_ms + LONE_LEAD_MS) ||
	    (!witnessed && closed))
		return;
	sign = signs_add(signs, CAUSE_SILENT_PORT,
			 timed_out ? 66 :
			 witnessed ? 58 :
				     WEIGHT_LONE,
			 port->device, port->port, it->stopped_ms);
	/* Of ports that fail together, some may just have paused. */
	sign->from_ms = minus_capped(it->stopped_ms,
				     place->account->interval_ms + habit_ms);
	sign->end_ms = it->resumed_ms;
	sign->text = xasprintf(
		until_ms == it->resumed_ms ?
			"its traffic stopped for %s, while the others' went on%s" :
			"its traffic stopped %s before the others'%s",
		format_duration(lead_ms),
		closed ? ", and its process closed the device" : "");
}

static bool is_lone(const struct sign *sign)
{
	return sign->cause == CAUSE_SILENT_PORT && sign->weight == WEIGHT_LONE;
}

void absences_find(const struct explanation *explanation,
		   const struct course *course, struct signs *lists)
{
	const struct accounts *accounts = explanation->accounts;
	size_t lone_hosts = 0;

	for (size_t i = 0; i < accounts->len; i++) {
		const struct account *account = &accounts->at[i];
		bool lone = false;

		if (account->no_data)
			continue;
		find_record_stop(course, account, &lists[i]);
		vec_for_each(port, &account->ports)
			if (course_has_port(course, port))
				find_silence(explanation, course,
					     &(struct place){ account,
							      port->device,
							      port->port },
					     port, &lists[i]);
		vec_for_each(sign, &lists[i])
			lone |= is_lone(sign);
		lone_hosts += lone;
	}
	for (size_t i = 0; lone_hosts > MAX_LONE_HOSTS && i < accounts->len;
	     i++)
		vec_remove_if(sign, &lists[i], is_lone(sign), sign_free(sign));
}

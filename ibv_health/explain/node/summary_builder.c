// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Boils one node's samples down to its account. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "explain/node/flow.h"
#include "explain/node/stood_faults.h"
#include "explain/node/summary_builder.h"
#include "explain/node/symptoms.h"
#include "health/evaluate.h"

enum {
	/* Drops that are closer than this are one bout of flapping. */
	BOUT_MS = 60 * 1000,
	/* A recorder's restart takes less. */
	LONG_GAP_MS = 10 * 1000,
	/* And its upgrade less than this. */
	TELLING_GAP_MS = 45 * 1000,
	THIN_AT = 4096,
};

struct bout {
	uint64_t from_ms, time_ms, end_ms; /* no end while the port is down */
	uint64_t by_state, by_counter;
};

struct watched_port {
	struct link link,
		active; /* the last known, and the last while Active */
	uint64_t read_ms; /* of the link */
	struct bout bout;
	struct flow flow;
	bool is_virtual, was_used, was_active;
};

static bool is_active(const struct link *link)
{
	return number_is(link->state, IBV_PORT_ACTIVE);
}

static size_t port_index(struct inquiry *inquiry, const struct row *row,
			 size_t hint)
{
	struct account *account = inquiry->account;
	struct port_account *port;

	for (size_t i = 0; i < account->ports.len; i++) {
		size_t index = (hint + i) % account->ports.len;

		port = &account->ports.at[index];
		if (number_same(port->port, row->port) &&
		    !strcmp(port->device, row->device))
			return index;
	}
	port = vec_push(&account->ports);
	port->device = xstrdup(row->device);
	port->port = row->port;
	(void)vec_push(&inquiry->ports);
	return account->ports.len - 1;
}

/* A virtual function comes and goes with its pod, unless it was at work. */
static bool may_go(const struct watched_port *port, uint64_t time_ms,
		   uint64_t interval_ms)
{
	return port->is_virtual &&
	       MAX(port->flow.rx.busy_ms, port->flow.tx.busy_ms) +
			       2 * interval_ms <
		       time_ms;
}

static void end_bout(struct account *account, struct watched_port *watched,
		     const struct port_account *port)
{
	const struct bout bout = watched->bout;
	uint64_t drops = MAX(bout.by_state, bout.by_counter);
	char state[LINK_NAME_SIZE];
	struct strbuf text;
	struct sign *sign;
	FILE *out;

	watched->bout = (struct bout){};
	if (!bout.time_ms)
		return;
	sign = signs_add(&account->signs, CAUSE_LINK, bout.end_ms ? 76 : 82,
			 port->device, port->port, bout.time_ms);
	sign->from_ms = bout.from_ms;
	sign->end_ms = bout.end_ms;
	out = strbuf_open(&text);
	fputs("the link went down", out);
	if (drops > 1)
		fprintf(out, " %" PRIu64 " times", drops);
	if (!bout.end_ms)
		fprintf(out, ", and stayed %s",
			link_name(state, &watched->link));
	else if (bout.end_ms > bout.time_ms)
		fprintf(out, drops > 1 ? " in %s" : " for %s",
			format_duration(bout.end_ms - bout.time_ms));
	else
		fputs(" for a moment", out);
	sign->text = strbuf_close(&text);
}

static uint64_t counted_drops(const struct sample *sample,
			      const struct row *row)
{
	uint64_t drops = 0;

	vec_for_each(series, &row->series)
		if (series->info->grade == GRADE_LINK_DOWN)
			drops = MAX(drops, series->delta.value);
	vec_for_each(event, &sample->events)
		if (!drops && !strcmp(event->code, EVENT_LINK_FLAP) &&
		    text_equal(event->device, row->device) &&
		    number_same(event->port, row->port) &&
		    !strstr(event->message, "member"))
			drops = 1;
	return drops;
}

static void follow_drops(struct inquiry *inquiry, size_t index,
			 const struct sample *sample, const struct row *row)
{
	struct watched_port *port = &inquiry->ports.at[index];
	struct account *account = inquiry->account;
	bool fell = is_active(&port->link) && row->link.state.known &&
		    !is_active(&row->link);
	uint64_t counted = counted_drops(sample, row), now = sample->time_ms;
	struct bout *bout = &port->bout;

	if (bout->end_ms && now > bout->end_ms + BOUT_MS)
		end_bout(account, port, &account->ports.at[index]);
	if ((fell || counted) && !may_go(port, now, account->interval_ms)) {
		if (!bout->time_ms)
			*bout = (struct bout){
				.from_ms =
					port->read_ms ?: sample_start(sample),
				.time_ms = now
			};
		bout->by_state += fell;
		bout->by_counter = add_capped(bout->by_counter, counted);
		bout->end_ms = 0;
	}
	if (bout->time_ms && !bout->end_ms && is_active(&row->link))
		bout->end_ms = now;
}

static void follow_rate(struct inquiry *inquiry,
			const struct watched_port *port,
			const struct sample *sample, const struct row *row)
{
	uint64_t was = port->active.rate_mbps.value;
	struct sign *sign;

	if (!is_active(&row->link) || !row->link.rate_mbps.known ||
	    row->link.rate_mbps.value >= was)
		return;
	sign = signs_add(&inquiry->account->signs, CAUSE_LINK, 58, row->device,
			 row->port, sample->time_ms);
	sign->from_ms = port->read_ms;
	sign->text =
		xasprintf("its rate fell from %s to %s Gb/s", format_gbps(was),
			  format_gbps(row->link.rate_mbps.value));
}

static void add_row(struct inquiry *inquiry, size_t index,
		    const struct sample *sample, const struct row *row)
{
	struct watched_port *port = &inquiry->ports.at[index];
	const struct circumstance role = { .kind = (char *)CIRCUMSTANCE_ROLE,
					   .device = row->device,
					   .port = row->port,
					   .name = (char *)"virtual" };

	if (sample->circumstances_changed)
		port->is_virtual =
			circumstances_find(&sample->circumstances, &role);
	if (sample->time_ms >= inquiry->account->since_ms) {
		const struct series *bytes =
			port->was_used ? NULL : row_role(row, ROLE_RX_BYTES);

		follow_drops(inquiry, index, sample, row);
		follow_rate(inquiry, port, sample, row);
		flow_add(&port->flow, row, sample->time_ms);
		port->was_used |= bytes && bytes->reading.value;
		port->was_active |= is_active(&row->link);
	}
	if (!row->link.state.known)
		return;
	port->link = row->link;
	port->read_ms = sample->time_ms;
	if (is_active(&row->link))
		port->active = row->link;
}

static void follow_pcie(struct inquiry *inquiry, const struct sample *sample)
{
	vec_for_each(one, &sample->circumstances) {
		const struct circumstance *was =
			circumstances_find(&inquiry->pcie_links, one);
		struct sign *sign;
		char *from, *to;

		if (!circumstance_is(one, CIRCUMSTANCE_PCIE_LINK) ||
		    !selection_has_device(inquiry->selection, one->device))
			continue;
		if (was && sample->time_ms >= inquiry->account->since_ms &&
		    (circumstance_number(one, "mts").value <
			     circumstance_number(was, "mts").value ||
		     circumstance_number(one, "lanes").value <
			     circumstance_number(was, "lanes").value)) {
			sign = signs_add(&inquiry->account->signs, CAUSE_PCIE,
					 65, one->device, one->port,
					 sample->time_ms);
			/* The links are read every ten seconds. */
			sign->from_ms =
				minus_capped(sample->time_ms, 10 * 1000);
			from = circumstance_describe_pcie(was);
			to = circumstance_describe_pcie(one);
			sign->text = xasprintf(
				"the PCIe link of %s retrained from %s to %s",
				one->name, from, to);
			free(from);
			free(to);
		}
		circumstances_put(&inquiry->pcie_links, one);
	}
}

static void add_gap(struct inquiry *inquiry, const struct sample *sample,
		    const struct event *gap)
{
	struct account *account = inquiry->account;
	uint64_t end_ms = gap->time_ms + gap->lasted_ms;
	bool restarted = false;
	struct sign *sign;

	if (!account->last_ms)
		return;
	inquiry->unrecorded_ms += gap->lasted_ms;
	vec_for_each(event, &sample->events)
		restarted |= !strcmp(event->code, EVENT_COUNTER_RESET) &&
			     !event->counter;
	if (!restarted && gap->lasted_ms < LONG_GAP_MS)
		return;
	sign = signs_add(&account->signs, CAUSE_HOST,
			 restarted			 ? 84 :
			 gap->lasted_ms < TELLING_GAP_MS ? 46 :
							   66,
			 NULL, NUMBER_UNKNOWN, gap->time_ms);
	sign->kind = restarted ? SIGN_PLAIN : SIGN_AMBIGUOUS;
	sign->end_ms = end_ms;
	sign->text = xasprintf(
		"its record stops for %s%s", format_duration(gap->lasted_ms),
		restarted ?
			", and then its counters begin anew, as after a restart" :
			"");
}

static void add_event(struct inquiry *inquiry, const struct sample *sample,
		      const struct event *event)
{
	struct account *account = inquiry->account;
	const struct port_account *port =
		account_find_port(account, event->device, event->port);

	if (!strcmp(event->code, EVENT_GAP))
		add_gap(inquiry, sample, event);
	else if (event->device &&
		 selection_has_device(inquiry->selection, event->device) &&
		 !(port && !strcmp(event->code, EVENT_DEVICE_REMOVED) &&
		   may_go(&inquiry->ports.at[port - account->ports.at],
			  event->time_ms, account->interval_ms)))
		signs_add_event(account, event);
}

void inquiry_add(struct inquiry *inquiry, const struct sample *sample)
{
	struct account *account = inquiry->account;
	size_t next = 0;

	surges_add(&inquiry->surges, sample);
	vec_for_each(row, &sample->rows) {
		if (!row_has_traffic(row) ||
		    !selection_has(inquiry->selection, row->device, row->port))
			continue;
		next = port_index(inquiry, row, next);
		add_row(inquiry, next++, sample, row);
	}
	if (sample->circumstances_changed)
		follow_pcie(inquiry, sample);
	if (sample->time_ms < account->since_ms)
		return;
	vec_for_each(event, &sample->events)
		add_event(inquiry, sample, event);
	if (sample->circumstances_changed || !account->last_ms)
		stood_faults_add(account, sample, inquiry->selection);
	account->first_ms = account->first_ms ?: sample_start(sample);
	account->last_ms = MAX(account->last_ms, sample->time_ms);
	usage_add(&inquiry->usage, sample, account);
	if (account->signs.len > THIN_AT + inquiry->ports.len * 32)
		signs_thin(&account->signs);
}

static void finish_port(struct account *account, struct watched_port *watched,
			struct port_account *port)
{
	bool dropped = watched->bout.time_ms;
	char state[LINK_NAME_SIZE];
	struct sign *sign;

	end_bout(account, watched, port);
	port->traffic = flow_traffic(&watched->flow);
	flow_add_signs(&watched->flow, port, &account->signs);
	if (dropped || watched->was_active || !watched->was_used ||
	    watched->is_virtual || !watched->link.state.known)
		return;
	sign = signs_add(&account->signs, CAUSE_LINK, 55, port->device,
			 port->port, account->first_ms);
	sign->kind = SIGN_AMBIGUOUS;
	sign->text =
		xasprintf("it was %s all along, and had once carried traffic",
			  link_name(state, &watched->link));
}

void inquiry_finish(struct inquiry *inquiry)
{
	struct account *account = inquiry->account;
	uint64_t slack_ms = 2 * account->interval_ms + 2000;
	uint64_t missing_ms = inquiry->unrecorded_ms;

	for (size_t i = 0; i < account->ports.len; i++)
		finish_port(account, &inquiry->ports.at[i],
			    &account->ports.at[i]);
	surges_finish(&inquiry->surges);
	vec_for_each(surge, &inquiry->surges.found)
		if (selection_has(inquiry->selection, surge->device,
				  surge->port))
			signs_add_surge(account, surge);
	signs_thin(&account->signs);
	usage_finish(&inquiry->usage, account);

	if (account->since_ms &&
	    account->first_ms > account->since_ms + slack_ms)
		missing_ms += account->first_ms - account->since_ms;
	if ((account->since_ms || account->until_ms) && account->last_ms &&
	    account->due_ms > account->last_ms + slack_ms)
		missing_ms += account->due_ms - account->last_ms;
	if (missing_ms)
		strings_add(&account->limits,
			    xasprintf("%s of that time is not on record",
				      format_duration(missing_ms)));
	surges_free(&inquiry->surges);
	vec_free(&inquiry->ports);
	circumstances_free(&inquiry->pcie_links);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Boils one node's samples down to its summary. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "explain/node/flow.h"
#include "explain/node/stood_faults.h"
#include "explain/node/summary_builder.h"
#include "explain/node/symptoms.h"
#include "explain/node/transport.h"
#include "health/evaluate.h"

enum {
	/* Drops that are closer than this are one episode of flapping. */
	EPISODE_MS = 60 * 1000,
	/* A shorter gap may be just a restart of the recorder, and is no symptom. */
	LONG_GAP_MS = 10 * 1000,
	/* A shorter gap may be an upgrade of the recorder, and is a weak symptom. */
	TELLING_GAP_MS = 45 * 1000,
	THIN_AT = 4096,
};

struct flap_episode {
	uint64_t from_ms, time_ms, end_ms; /* no end while the port is down */
	struct drop_tally tally;
};

struct watched_port {
	struct link link,
		active; /* the last known, and the last while Active */
	uint64_t read_ms; /* of the link */
	struct flap_episode episode;
	struct flow flow;
	struct transport transport;
	size_t pcie_updates; /* the builder's, when its summary last took the links */
	bool is_virtual, was_used, was_active;
};

static bool is_active(const struct link *link)
{
	return number_is(link->state, IBV_PORT_ACTIVE);
}

static size_t port_index(struct summary_builder *builder,
			 const struct port_sample *ps, size_t hint)
{
	struct node_summary *summary = builder->summary;
	struct port_summary *port =
		vec_find(it, &summary->ports, hint,
			 number_same(it->port, ps->port) &&
				 !strcmp(it->device, ps->device));

	if (port)
		return port - summary->ports.at;
	port = vec_push(&summary->ports);
	port->device = xstrdup(ps->device);
	port->port = ps->port;
	(void)vec_push(&builder->ports);
	return summary->ports.len - 1;
}

/*
 * Whether the port is an idle VF, which comes and goes with its pod and is not
 * missed.
 */
static bool may_go(const struct watched_port *port, uint64_t time_ms,
		   uint64_t interval_ms)
{
	return port->is_virtual &&
	       MAX(port->flow.rx.busy_ms, port->flow.tx.busy_ms) +
			       2 * interval_ms <
		       time_ms;
}

static void end_episode(struct node_summary *summary,
			struct watched_port *watched,
			const struct port_summary *port)
{
	const struct flap_episode episode = watched->episode;
	uint64_t drops = drop_tally_total(&episode.tally);
	char state[LINK_NAME_SIZE];
	struct strbuf text;
	struct symptom *symptom;
	FILE *out;

	watched->episode = (struct flap_episode){};
	if (!episode.time_ms)
		return;
	symptom = symptoms_add(&summary->symptoms, CAUSE_LINK,
			       episode.end_ms ? WEIGHT_LINK_CAME_BACK :
						WEIGHT_LINK_STAYED_DOWN,
			       port->device, port->port, episode.time_ms);
	symptom->from_ms = episode.from_ms;
	symptom->end_ms = episode.end_ms;
	out = strbuf_open(&text);
	fputs("the link went down", out);
	if (drops > 1)
		fprintf(out, " %" PRIu64 " times", drops);
	if (!episode.end_ms)
		fprintf(out, ", and stayed %s",
			link_name(state, &watched->link));
	else if (episode.end_ms > episode.time_ms)
		fprintf(out, drops > 1 ? " in %s" : " for %s",
			format_duration(episode.end_ms - episode.time_ms));
	else
		fputs(" for a moment", out);
	symptom->text = strbuf_close(&text);
}

static void follow_drops(struct summary_builder *builder, size_t index,
			 const struct sample *sample,
			 const struct port_sample *ps)
{
	struct watched_port *port = &builder->ports.at[index];
	struct node_summary *summary = builder->summary;
	bool fell = is_active(&port->link) && ps->link.state.known &&
		    !is_active(&ps->link);
	uint64_t now = sample->time_ms;
	struct flap_episode *episode = &port->episode;
	struct drop_tally tally;
	bool counted;

	if (episode->end_ms && now > episode->end_ms + EPISODE_MS)
		end_episode(summary, port, &summary->ports.at[index]);
	tally = episode->tally;
	tally.by_state += fell;
	counted = sample_count_drops(&tally, sample, ps);
	if ((fell || counted) && !may_go(port, now, summary->interval_ms)) {
		if (!episode->time_ms)
			*episode = (struct flap_episode){
				.from_ms =
					port->read_ms ?: sample_start(sample),
				.time_ms = now
			};
		episode->tally = tally;
		episode->end_ms = 0;
	}
	if (episode->time_ms && !episode->end_ms && is_active(&ps->link))
		episode->end_ms = now;
}

static void follow_rate(struct summary_builder *builder,
			const struct watched_port *port,
			const struct sample *sample,
			const struct port_sample *ps)
{
	uint64_t was = port->active.rate_mbps.value;
	struct symptom *symptom;

	if (!is_active(&ps->link) || !ps->link.rate_mbps.known ||
	    ps->link.rate_mbps.value >= was)
		return;
	symptom = symptoms_add(&builder->summary->symptoms, CAUSE_LINK,
			       WEIGHT_RATE_FELL, ps->device, ps->port,
			       sample->time_ms);
	symptom->from_ms = port->read_ms;
	symptom->text =
		xasprintf("its rate fell from %s to %s Gb/s", format_gbps(was),
			  format_gbps(ps->link.rate_mbps.value));
}

/* What it could carry while it was last busy. The links are of the sample before. */
static void note_speeds(const struct summary_builder *builder,
			struct watched_port *watched,
			const struct port_sample *ps, struct port_summary *port)
{
	if (is_active(&ps->link))
		port->rate_mbps = ps->link.rate_mbps.value;
	if (watched->pcie_updates == builder->pcie_updates)
		return;
	watched->pcie_updates = builder->pcie_updates;
	port->pcie_mts = port->pcie_lanes = 0;
	vec_for_each(hop, &builder->pcie_links) {
		uint64_t mts, lanes;

		if (strcmp(hop->device, ps->device) != 0)
			continue;
		mts = lasting_fact_number(hop, "mts").value;
		lanes = lasting_fact_number(hop, "lanes").value;
		if (mts && lanes &&
		    (!port->pcie_mts ||
		     mts * lanes < port->pcie_mts * port->pcie_lanes)) {
			port->pcie_mts = mts;
			port->pcie_lanes = lanes;
		}
	}
}

static void add_port_sample(struct summary_builder *builder, size_t index,
			    const struct sample *sample,
			    const struct port_sample *ps)
{
	struct watched_port *port = &builder->ports.at[index];
	const struct lasting_fact role = { .kind = (char *)FACT_ROLE,
					   .device = ps->device,
					   .port = ps->port,
					   .name = (char *)"virtual" };

	if (sample->facts_changed)
		port->is_virtual = lasting_facts_find(&sample->facts, &role);
	if (sample->time_ms >= builder->summary->since_ms) {
		const struct series *bytes =
			port->was_used ? NULL :
					 port_sample_role(ps, ROLE_RX_BYTES);

		follow_drops(builder, index, sample, ps);
		follow_rate(builder, port, sample, ps);
		flow_add(&port->flow, ps, sample->time_ms);
		transport_add(&port->transport, ps, sample->time_ms,
			      MIN(port->flow.rx.busy_ms,
				  port->flow.tx.busy_ms) == sample->time_ms);
		if (MAX(port->flow.rx.busy_ms, port->flow.tx.busy_ms) ==
		    sample->time_ms)
			note_speeds(builder, port, ps,
				    &builder->summary->ports.at[index]);
		port->was_used |= bytes && bytes->reading.value;
		port->was_active |= is_active(&ps->link);
	}
	if (!ps->link.state.known)
		return;
	port->link = ps->link;
	port->read_ms = sample->time_ms;
	if (is_active(&ps->link))
		port->active = ps->link;
}

static void follow_pcie(struct summary_builder *builder,
			const struct sample *sample)
{
	vec_for_each(one, &sample->facts) {
		const struct lasting_fact *was =
			lasting_facts_find(&builder->pcie_links, one);
		struct symptom *symptom;
		char *from, *to;

		if (!lasting_fact_is(one, FACT_PCIE_LINK) ||
		    !selection_has_device(builder->selection, one->device))
			continue;
		if (was && sample->time_ms >= builder->summary->since_ms &&
		    (lasting_fact_number(one, "mts").value <
			     lasting_fact_number(was, "mts").value ||
		     lasting_fact_number(one, "lanes").value <
			     lasting_fact_number(was, "lanes").value)) {
			symptom =
				symptoms_add(&builder->summary->symptoms,
					     CAUSE_PCIE, WEIGHT_PCIE_RETRAINED,
					     one->device, one->port,
					     sample->time_ms);
			/* The links are read every ten seconds. */
			symptom->from_ms =
				minus_capped(sample->time_ms, 10 * 1000);
			from = lasting_fact_describe_pcie(was);
			to = lasting_fact_describe_pcie(one);
			symptom->text = xasprintf(
				"the PCIe link of %s retrained from %s to %s",
				one->name, from, to);
			free(from);
			free(to);
		}
		lasting_facts_put(&builder->pcie_links, one);
		builder->pcie_updates++;
	}
}

/* Only where no boot id tells: someone may as well have cleared a counter. */
static bool seems_restarted(const struct summary_builder *builder,
			    const struct sample *sample)
{
	if (builder->knew_boot && sample_boot_id(sample))
		return false;
	vec_for_each(event, &sample->events)
		if (!strcmp(event->code, EVENT_COUNTER_RESET) &&
		    !event->counter)
			return true;
	return false;
}

static void add_gap(struct summary_builder *builder,
		    const struct sample *sample, const struct event *gap)
{
	struct node_summary *summary = builder->summary;
	uint64_t end_ms = gap->time_ms + gap->lasted_ms;
	bool rebooted = events_find(&sample->events, EVENT_REBOOT);
	bool restarted = rebooted || seems_restarted(builder, sample);
	struct symptom *symptom;

	if (!summary->last_ms)
		return;
	builder->unrecorded_ms += gap->lasted_ms;
	if (!rebooted &&
	    (gap->lasted_ms < LONG_GAP_MS || builder->after_denied))
		return;
	symptom = symptoms_add(&summary->symptoms, CAUSE_HOST,
			       restarted ? WEIGHT_HOST_RESTARTED :
			       gap->lasted_ms < TELLING_GAP_MS ?
					   WEIGHT_SHORT_GAP :
					   WEIGHT_LONG_GAP,
			       NULL, NUMBER_UNKNOWN, gap->time_ms);
	symptom->kind = restarted ? SYMPTOM_PLAIN : SYMPTOM_AMBIGUOUS;
	symptom->end_ms = end_ms;
	symptom->text = xasprintf(
		"its record stops for %s%s", format_duration(gap->lasted_ms),
		rebooted ?
			", in which the host restarted" :
		restarted ?
			", and then its counters begin anew, as after a restart" :
			"");
}

static void add_event(struct summary_builder *builder,
		      const struct sample *sample, const struct event *event)
{
	struct node_summary *summary = builder->summary;
	const struct port_summary *port =
		node_summary_find_port(summary, event->device, event->port);

	if (!strcmp(event->code, EVENT_GAP))
		add_gap(builder, sample, event);
	/* The clock may have come back behind, and then no gap shows. */
	else if (!strcmp(event->code, EVENT_REBOOT) &&
		 !events_find(&sample->events, EVENT_GAP))
		add_gap(builder, sample,
			&(struct event){ .time_ms = event->time_ms });
	else if (event->device &&
		 selection_has_device(builder->selection, event->device) &&
		 !(port && !strcmp(event->code, EVENT_DEVICE_REMOVED) &&
		   may_go(&builder->ports.at[port - summary->ports.at],
			  event->time_ms, summary->interval_ms)))
		symptoms_add_event(summary, event);
}

void summary_builder_add(struct summary_builder *builder,
			 const struct sample *sample)
{
	struct node_summary *summary = builder->summary;
	size_t next = 0;

	surges_add(&builder->surges, sample);
	vec_for_each(ps, &sample->ports) {
		if (!port_sample_has_traffic(ps) ||
		    !selection_has(builder->selection, ps->device, ps->port))
			continue;
		next = port_index(builder, ps, next);
		add_port_sample(builder, next++, sample, ps);
	}
	if (sample->facts_changed)
		follow_pcie(builder, sample);
	if (sample->time_ms < summary->since_ms)
		return;
	vec_for_each(event, &sample->events)
		add_event(builder, sample, event);
	if (sample->facts_changed || !summary->last_ms) {
		stood_faults_add(summary, sample, builder->selection);
		builder->knew_boot = sample_boot_id(sample);
	}
	summary->first_ms = summary->first_ms ?: sample_start(sample);
	summary->last_ms = MAX(summary->last_ms, sample->time_ms);
	user_tracker_add(&builder->users, sample, summary);
	if (summary->symptoms.len > THIN_AT + builder->ports.len * 32)
		symptoms_thin(&summary->symptoms);
}

static void finish_port(struct node_summary *summary,
			struct watched_port *watched, struct port_summary *port)
{
	bool dropped = watched->episode.time_ms;
	char state[LINK_NAME_SIZE];
	struct symptom *symptom;

	end_episode(summary, watched, port);
	port->traffic = flow_traffic(&watched->flow);
	port->transport = watched->transport.found;
	flow_add_symptoms(&watched->flow, port, &summary->symptoms);
	if (dropped || watched->was_active || !watched->was_used ||
	    watched->is_virtual || !watched->link.state.known)
		return;
	symptom = symptoms_add(&summary->symptoms, CAUSE_LINK,
			       WEIGHT_DOWN_ALL_ALONG, port->device, port->port,
			       summary->first_ms);
	symptom->kind = SYMPTOM_AMBIGUOUS;
	symptom->text =
		xasprintf("it was %s all along, and had once carried traffic",
			  link_name(state, &watched->link));
}

void summary_builder_finish(struct summary_builder *builder)
{
	struct node_summary *summary = builder->summary;
	uint64_t slack_ms = 2 * summary->interval_ms + 2000;
	uint64_t missing_ms = builder->unrecorded_ms;

	for (size_t i = 0; i < summary->ports.len; i++)
		finish_port(summary, &builder->ports.at[i],
			    &summary->ports.at[i]);
	surges_finish(&builder->surges);
	vec_for_each(surge, &builder->surges.found)
		if (selection_has(builder->selection, surge->device,
				  surge->port))
			symptoms_add_surge(summary, surge);
	symptoms_thin(&summary->symptoms);
	user_tracker_finish(&builder->users, summary);

	if (summary->since_ms &&
	    summary->first_ms > summary->since_ms + slack_ms)
		missing_ms += summary->first_ms - summary->since_ms;
	if ((summary->since_ms || summary->until_ms) && summary->last_ms &&
	    summary->due_ms > summary->last_ms + slack_ms)
		missing_ms += summary->due_ms - summary->last_ms;
	if (missing_ms)
		strings_add(&summary->limits,
			    xasprintf("%s of that time is not on record",
				      format_duration(missing_ms)));
	surges_free(&builder->surges);
	vec_free(&builder->ports);
	lasting_facts_free(&builder->pcie_links);
}

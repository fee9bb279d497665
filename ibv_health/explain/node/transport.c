// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Follows what one port's transport counters tell: loss, timeouts, and requests that fail. */
#include <sys/param.h>

#include "explain/node/flow.h"
#include "explain/node/transport.h"

enum {
	SPELL_BREAK_MS = 10 * 1000,
	/* NCCL waits up to half a minute for a reply. */
	REST_MS = 40 * 1000,
	/* A healthy port has a timeout or a duplicate now and then. */
	LEAST_RUN = 3,
	/* One loss in more packets than this is not worth telling. */
	TRICKLE_PACKETS = 100000,
	/* A subnet manager's questions, each with its reply. */
	MANAGEMENT_PACKETS = 8,
};

enum transport_event {
	TIMEOUT,
	NAK, /* the peer missed a packet, and said so */
	RETRY, /* after either of these */
	GAP,
	DUPLICATE,
	GAVE_UP,
	REJECTED,
	TOO_LONG,
	TRANSPORT_EVENTS
};

/* clang-format off */
static const char *const names[TRANSPORT_EVENTS][10] = {
	[TIMEOUT] = { "local_ack_timeout_err", "sq_num_to", "to_retransmits", "tx_rdma_ack_timeout",
		      "requester_timeout", "RcTimeOut" },
	[NAK] = { "packet_seq_err", "implied_nak_seq_err", "rcvd_seq_err", "sq_num_oos", "seq_err_naks_rcvd",
		  "req_rx_pkt_seq_err", "requester_oos_nak", "Nak Sequence Error", "RcSeqNak" },
	[RETRY] = { "completer_retry_err", "roce_adp_retrans", "retrans_pkts", "tcpRetransSegs", "RetransSegs",
		    "ip4RetransSegs", "ip6RetransSegs" },
	[GAP] = { "out_of_sequence", "out_of_seq_request", "rq_num_oos", "oos_drop_count", "resp_rx_outouf_seq",
		  "responder_oos", "Rcvd Out of order packets" },
	[DUPLICATE] = { "duplicate_request", "rq_num_dup", "dup_req", "resp_rx_dup_request", "responder_dup_request" },
	[GAVE_UP] = { "req_transport_retries_exceeded", "retry_exceeded_err", "sq_num_tree", "max_retry_exceeded",
		      "req_tx_retry_excd_err", "requester_retries_exceeded", "unresponsive_remote_events" },
	[REJECTED] = { "req_remote_invalid_request", "sq_num_rire", "remote_invalid_req_err" },
	[TOO_LONG] = { "resp_local_length_error", "rq_num_lle", "res_length_mismatch" },
};
/* clang-format on */

static enum transport_event event_of(const struct series *series)
{
	enum transport_event event = 0;

	if (series->info->role || series->info->unit == UNIT_BYTES ||
	    series->info->unit == UNIT_GAUGE)
		return TRANSPORT_EVENTS;
	for (; event < TRANSPORT_EVENTS; event++)
		for (const char *const *name = names[event]; *name; name++)
			if (**name == *series->name &&
			    !strcmp(*name, series->name))
				return event;
	return event;
}

static void count_events(struct transport *transport,
			 const struct port_sample *ps,
			 uint64_t rises[TRANSPORT_EVENTS])
{
	for (size_t i = transport->series_seen; i < ps->series.len; i++)
		/* rxe has no counter for timeouts alone. Others' retries do not cover them all. */
		transport->found.counts_timeouts |=
			event_of(&ps->series.at[i]) == TIMEOUT ||
			!strcmp(ps->series.at[i].name, names[RETRY][0]);
	transport->series_seen = ps->series.len;
	for_each_risen(series, ps) {
		enum transport_event event = series->delta.value ?
						     event_of(series) :
						     TRANSPORT_EVENTS;

		if (event != TRANSPORT_EVENTS)
			rises[event] =
				add_capped(rises[event], series->delta.value);
	}
}

static void follow_run(struct counter_run *run, uint64_t rise, uint64_t time_ms,
		       uint64_t *last_ms)
{
	if (!rise)
		return;
	run->count = add_capped(
		time_ms > run->last_ms + REST_MS ? 0 : run->count, rise);
	run->last_ms = time_ms;
	if (run->count >= LEAST_RUN)
		*last_ms = time_ms;
}

static uint64_t losses_of(const struct loss_spell *spell)
{
	return add_capped(spell->resent, spell->gaps);
}

/* A NAK or a gap shows that some packets arrive. Timeouts do so only amid traffic. */
static void follow_loss(struct transport *transport,
			const uint64_t rises[TRANSPORT_EVENTS],
			const struct loss_spell *now, bool is_busy)
{
	struct loss_spell *spell = &transport->spell;
	uint64_t timeouts = is_busy || rises[NAK] ? rises[TIMEOUT] : 0;
	bool goes_on = now->from_ms <= spell->to_ms + SPELL_BREAK_MS;

	if (rises[NAK] || rises[GAP] || timeouts) {
		if (!goes_on)
			*spell = (struct loss_spell){ .from_ms = now->from_ms };
		spell->to_ms = now->to_ms;
		spell->samples++;
		spell->packets = add_capped(spell->packets, now->packets);
		spell->resent = add_capped(spell->resent,
					   add_capped(rises[NAK], timeouts));
		spell->timeouts = add_capped(spell->timeouts, timeouts);
		spell->gaps = add_capped(spell->gaps, rises[GAP]);
	} else if (!goes_on) {
		return;
	}
	spell->duplicates = add_capped(spell->duplicates, rises[DUPLICATE]);
	if (spell->samples > 1 &&
	    losses_of(spell) >= spell->packets / TRICKLE_PACKETS &&
	    losses_of(spell) >=
		    MAX(losses_of(&transport->found.loss), 2ULL * LEAST_RUN))
		transport->found.loss = *spell;
}

static void follow_attempt(struct transport *transport,
			   const uint64_t rises[TRANSPORT_EVENTS],
			   uint64_t sent, uint64_t received, uint64_t time_ms)
{
	struct attempt *it = &transport->attempt;

	if (sent == received && sent <= MANAGEMENT_PACKETS && !rises[GAVE_UP])
		return;
	if (time_ms > it->last_ms + REST_MS)
		*it = (struct attempt){ .from_ms = time_ms };
	it->last_ms = time_ms;
	it->sent = add_capped(it->sent, sent);
	it->received = add_capped(it->received, received);
	it->failures = add_capped(it->failures,
				  rises[GAVE_UP] ? LEAST_RUN : rises[TIMEOUT]);
	if (it->failures >= LEAST_RUN &&
	    it->received < it->sent / 10 + !!it->sent &&
	    it->received <= minus_capped(time_ms, it->from_ms) / 1000)
		transport->found.unanswered_ms = it->from_ms;
	else if (transport->found.unanswered_ms == it->from_ms)
		transport->found.unanswered_ms = 0;
}

/* Where only bytes are counted, so many stand for a packet. */
static struct number packets_of(const struct port_sample *ps,
				enum counter_role packets,
				enum counter_role bytes)
{
	struct number count = port_sample_traffic(ps, packets);

	if (port_sample_role(ps, packets))
		return count;
	count = port_sample_traffic(ps, bytes);
	count.value = howmany(MIN(count.value, UINT64_MAX / 2), PACKET_BYTES);
	return count;
}

void transport_add(struct transport *transport, const struct port_sample *ps,
		   uint64_t time_ms, bool is_busy)
{
	struct number sent = packets_of(ps, ROLE_TX_PACKETS, ROLE_TX_BYTES);
	struct number received = packets_of(ps, ROLE_RX_PACKETS, ROLE_RX_BYTES);
	struct transport_summary *found = &transport->found;
	uint64_t rises[TRANSPORT_EVENTS] = {};

	count_events(transport, ps, rises);
	rises[TIMEOUT] =
		MAX(rises[TIMEOUT], minus_capped(rises[RETRY], rises[NAK]));
	follow_run(&transport->timeouts, rises[TIMEOUT], time_ms,
		   &found->timeouts_ms);
	follow_run(&transport->duplicates, rises[DUPLICATE], time_ms,
		   &found->duplicates_ms);
	found->gave_up_ms = rises[GAVE_UP] ? time_ms : found->gave_up_ms;
	found->rejected_ms = rises[REJECTED] ? time_ms : found->rejected_ms;
	found->too_long_ms = rises[TOO_LONG] ? time_ms : found->too_long_ms;
	if (!sent.known || !received.known)
		return;
	follow_loss(transport, rises,
		    &(struct loss_spell){
			    .from_ms = minus_capped(time_ms, ps->span_ms),
			    .to_ms = time_ms,
			    .packets = add_capped(sent.value, received.value) },
		    is_busy);
	follow_attempt(transport, rises, sent.value, received.value, time_ms);
}

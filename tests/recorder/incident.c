// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Draws a job, its cluster's everyday noise, and one fault or none. */
#include <math.h>
#include <stdlib.h>

#include "incident.h"

#define FOREVER 1e9

double uniform(double least, double most)
{
	return least + (most - least) * drand48();
}

bool chance(double probability)
{
	return drand48() < probability;
}

static double log_uniform(double least, double most)
{
	return exp(uniform(log(least), log(most)));
}

static int pick(int count)
{
	return (int)uniform(0, count);
}

static struct period lasting(double from, double length)
{
	return (struct period){ from, from + length };
}

static struct excess *add_excess(struct port_plan *port, enum quantity quantity,
				 struct period period, double rate)
{
	struct excess *excess = &port->excesses[port->excess_count++];

	*excess = (struct excess){ quantity, period, rate, false };
	return excess;
}

static void plan_noise(const struct incident *it, struct port_plan *port,
		       double noisy, double retransmits)
{
	if (chance(noisy))
		port->usual[ERRORS] = log_uniform(0.002, chance(0.2) ? 60 : 3);
	if (chance(noisy / 4))
		port->clumps = log_uniform(0.001, 0.05);
	if (chance(noisy / 4))
		port->usual[PCIE_CORRECTED] = log_uniform(0.002, 1.5);
	port->usual[TIMEOUTS] = retransmits * uniform(0, 2);
	if (it->roce) {
		port->usual[PAUSE_RECEIVED] = log_uniform(100, 150000);
		port->usual[PAUSE_SENT] = log_uniform(100, 50000);
	}
}

static void plan_cluster(struct incident *it)
{
	double bytes = log_uniform(1e8, 4e10), noisy = uniform(0.02, 0.5);
	double retransmits = chance(0.5) ? log_uniform(0.0005, 2) : 0;
	double chatter = chance(0.5) ? log_uniform(100, 1e5) : 0;
	int used = chance(0.7) ? PORTS : 2 + pick(PORTS - 2);

	for (int n = 0; n < it->nodes; n++) {
		struct node_plan *node = &it->plans[n];

		node->skew = uniform(-1, 1) * (chance(0.8) ? 1 : 2);
		node->missing = chance(0.03);
		/* Its recorder is restarted. */
		if (chance(0.03))
			node->unrecorded = lasting(uniform(0, it->until - 60),
						   uniform(2, 30));
		for (int p = 0; p < PORTS; p++) {
			struct port_plan *port = &node->ports[p];

			port->bytes = p < used ? bytes * uniform(0.5, 1) : 0;
			port->chatter = chatter;
			plan_noise(it, port, noisy, retransmits);
			if (p >= used && chance(0.1))
				port->down = lasting(-1, FOREVER);
		}
	}
}

static struct port_plan *pick_port(struct incident *it, struct node_plan **node)
{
	struct port_plan *port;

	do {
		*node = &it->plans[pick(it->nodes)];
		port = &(*node)->ports[pick(PORTS)];
	} while (!port->bytes || port->guilty);
	(*node)->missing = false;
	(*node)->unrecorded = (struct period){};
	return port;
}

static void add_timeouts(struct port_plan *port, double time)
{
	add_excess(port, TIMEOUTS, lasting(time, uniform(2, 20)),
		   log_uniform(2, 500) + 20 * port->usual[TIMEOUTS]);
	if (chance(0.4))
		add_excess(port, FAILURES, lasting(time + uniform(2, 20), 1),
			   2);
}

static void add_errors(struct port_plan *port, struct period period,
		       double rate)
{
	add_excess(port, ERRORS, period, rate + 40 * port->usual[ERRORS])
		->ramps = chance(0.3);
}

static void take_down(struct port_plan *port, double time, double length)
{
	port->down = lasting(time, length);
	add_excess(port, DROPS, lasting(time, 1), 1);
}

static const char *break_link(struct port_plan *port, double time)
{
	double length = uniform(3, 60);

	switch (pick(5)) {
	case 0:
		take_down(port, time, FOREVER);
		return "down";
	case 1:
		take_down(port, time, uniform(0.1, 25));
		return "flap";
	case 2:
		add_errors(port, lasting(time - length, length),
			   log_uniform(20, 3000));
		take_down(port, time, uniform(5, 15));
		port->narrow = lasting(time, FOREVER);
		return "errors, then narrower";
	default:
		add_errors(port, lasting(time, length), log_uniform(30, 5000));
		return "errors";
	}
}

static const char *break_adapter(struct port_plan *port, double time)
{
	port->silent = lasting(time, FOREVER);
	switch (pick(3)) {
	case 0:
		port->stuck =
			lasting(time, chance(0.5) ? FOREVER : uniform(20, 60));
		return "stuck";
	case 1:
		port->gone = lasting(time + uniform(0, 3), FOREVER);
		take_down(port, time, FOREVER);
		return "gone";
	default:
		add_excess(port, FIRMWARE, lasting(time, 1), 1);
		if (chance(0.5))
			take_down(port, time + uniform(0, 3), uniform(10, 60));
		return "firmware";
	}
}

static const char *break_pcie(struct port_plan *port, double time)
{
	if (chance(0.5)) {
		add_excess(port, PCIE_CORRECTED, lasting(time, uniform(10, 60)),
			   log_uniform(20, 3000) +
				   40 * port->usual[PCIE_CORRECTED]);
		return "corrected";
	}
	add_excess(port, PCIE_FATAL, lasting(time, 1), 1);
	port->silent = lasting(time, FOREVER);
	if (chance(0.5))
		port->gone = lasting(time + uniform(11, 20), FOREVER);
	if (chance(0.5))
		take_down(port, time + uniform(0, 2), FOREVER);
	return "fatal";
}

static const char *break_host(struct node_plan *node, double time)
{
	/* What was not synced is lost. */
	node->unrecorded = lasting(time - uniform(0, 5), FOREVER);
	for (int p = 0; p < PORTS; p++) {
		node->ports[p].guilty = true;
		node->ports[p].silent = lasting(time, FOREVER);
	}
	if (chance(0.6))
		return "panic";
	node->unrecorded.to = time + uniform(60, 240);
	node->restarts = true;
	return "restart";
}

static const char *congest(struct incident *it, struct port_plan *port)
{
	struct period period = lasting(it->fault, uniform(25, 120));
	double spread = uniform(0, 0.3);
	bool counted = chance(0.5);

	add_excess(port, PAUSE_SENT, period, uniform(0.75e6, 0.95e6));
	if (counted)
		add_excess(port, STORMS, lasting(it->fault, 3), 1);
	for (int i = 0; i < it->nodes * PORTS; i++) {
		struct port_plan *other =
			&it->plans[i / PORTS].ports[i % PORTS];

		if (other != port && chance(spread))
			add_excess(other, PAUSE_RECEIVED,
				   (struct period){ period.from + uniform(0, 3),
						    period.to },
				   uniform(0.3e6, 0.85e6));
	}
	return counted ? "storm" : "pause";
}

/* A switch has one rail of many nodes, or all the ports of a few. */
static const char *break_switch(struct incident *it,
				const struct node_plan *one,
				const struct port_plan *its_port)
{
	static const char *const variants[] = { "down", "reboot", "errors",
						"black hole" };
	int variant = pick(4), rail = (int)(its_port - one->ports);
	bool by_rail = chance(0.7);
	int count = (int)fmin(4 + pick(by_rail ? 29 : 8),
			      by_rail ? it->nodes : it->nodes / 3);
	int first = (int)fmin((double)(one - it->plans), it->nodes - count);
	double length = uniform(5, 90);

	for (int i = first * PORTS; i < (first + count) * PORTS; i++) {
		struct port_plan *port = &it->plans[i / PORTS].ports[i % PORTS];
		double time = it->fault + uniform(0, 0.8);

		it->plans[i / PORTS].missing = false;
		if ((by_rail && i % PORTS != rail) || !port->bytes)
			continue;
		port->guilty = true;
		if (variant < 2) {
			take_down(port, time, variant ? length : FOREVER);
		} else if (variant == 2) {
			add_excess(port, ERRORS, lasting(time, length),
				   log_uniform(50, 2000) +
					   40 * port->usual[ERRORS]);
		} else {
			port->silent = lasting(time, FOREVER);
			add_timeouts(port, time + uniform(0, 4));
		}
	}
	return variants[variant];
}

/* What an operator might blame by mistake: long before the fault, or after the end. */
static void add_decoys(struct incident *it, double end)
{
	double early = uniform(it->since, it->fault - 150);
	struct node_plan *node;

	if (chance(0.3) && it->fault - 150 > it->since)
		take_down(pick_port(it, &node), early, uniform(0.1, 3));
	if (chance(0.3) && it->fault - 150 > it->since)
		add_errors(pick_port(it, &node), lasting(early, 5),
			   log_uniform(10, 500));
	if (chance(0.3))
		take_down(pick_port(it, &node), end + uniform(20, 60),
			  uniform(5, 30));
}

/*
 * As under Open MPI: all ranks stall at once, only the few partners of the port time out,
 * a few times each, and only their log names it.
 */
static double stall_in_step(struct incident *it, const struct node_plan *node,
			    const struct port_plan *port)
{
	int rail = (int)(port - node->ports), partners = 1 + pick(3);

	for (int i = 1; i <= partners; i++) {
		struct node_plan *other =
			&it->plans[(node - it->plans + i) % it->nodes];

		other->missing = false;
		other->unrecorded = (struct period){};
		other->ports[rail].logs_failure = true;
		add_excess(&other->ports[rail], TIMEOUTS,
			   lasting(it->fault + 0.5, 4), 2);
	}
	it->stays = uniform(5, 30);
	add_decoys(it, it->fault + it->stays);
	return it->fault;
}

static double plant_fault(struct incident *it)
{
	double delay = log_uniform(1, 90), share = log_uniform(0.02, 0.9);
	struct node_plan *node;
	struct port_plan *port = pick_port(it, &node);

	port->guilty = true;
	switch (it->cause) {
	case CAUSE_LINK:
		it->variant = break_link(port, it->fault);
		break;
	case CAUSE_ADAPTER:
		it->variant = break_adapter(port, it->fault);
		break;
	case CAUSE_PCIE:
		it->variant = break_pcie(port, it->fault);
		break;
	case CAUSE_HOST:
		it->variant = break_host(node, it->fault);
		break;
	case CAUSE_CONGESTION:
		it->variant = congest(it, port);
		break;
	case CAUSE_FABRIC:
		it->variant = break_switch(it, node, port);
		break;
	default:
		port->silent = lasting(it->fault, FOREVER);
		port->sends_when_silent = chance(0.3);
		it->variant = chance(0.7) ? "timeouts" : "no timeouts";
		if (*it->variant == 't')
			add_timeouts(port, it->fault + uniform(0, 5));
	}
	if (it->cause != CAUSE_FABRIC &&
	    (port->silent.to || port->down.to > FOREVER) && chance(0.6))
		return stall_in_step(it, node, port);
	/* Without a log, silence shows only against others that go on, for longer than they ever pause. */
	if (it->cause == CAUSE_SILENT_PORT || *it->variant == 'b')
		delay = 3 * it->pause + 2 * it->interval + uniform(12, 80);
	for (int i = 0; i < it->nodes * PORTS; i++) {
		struct port_plan *other =
			&it->plans[i / PORTS].ports[i % PORTS];

		if (other->bytes && !other->guilty && chance(share))
			add_timeouts(other,
				     it->fault + uniform(0.5, 4 + delay / 4));
	}
	add_decoys(it, it->fault + delay);
	return it->fault + delay;
}

void incident_plan(struct incident *it)
{
	double end, stagger = uniform(0, 3);

	it->stays = 3;
	it->roce = it->cause == CAUSE_CONGESTION || chance(0.5);
	it->interval = chance(0.8) ? 1 : chance(0.5) ? 2 : 5;
	it->since = chance(0.3) ? 0 : uniform(0, 400);
	it->until = it->since + uniform(420, 800);
	it->start = chance(0.7) ? -1 : it->since + uniform(0, 60);
	it->fault = uniform(it->since + 120, it->until - 170);
	if (chance(0.3)) {
		it->phase = uniform(20, 60);
		it->pause = uniform(2, 10);
	}
	plan_cluster(it);
	if (it->cause != CAUSE_NONE) {
		end = plant_fault(it);
		stagger = end == it->fault ? 0.5 : stagger;
	} else {
		it->variant = chance(0.3) ? "runs on" : "ends";
		end = *it->variant == 'r' ? FOREVER : it->fault;
		stagger = log_uniform(0.5, 30);
	}
	for (int n = 0; n < it->nodes; n++)
		it->plans[n].end = end + uniform(0, stagger);
}

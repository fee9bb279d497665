// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Records a simulated incident with the recorder's own tracker and writer, into
 * DIR/n1 and so on, and prints the truth about it as JSON.
 *
 *   simulate-incident DIR SEED CAUSE|none [NODES]
 */
#include <inttypes.h>
#include <math.h>

#include "base/parse.h"
#include "history/writer.h"
#include "incident.h"
#include "model/json.h"
#include "source/table.h"
#include "../rounds.h"
#include "recorder/fact_changes.h"
#include "track/tracker.h"

#define MONDAY 1767571200
#define STUCK_AFTER 5 /* the recorder's timeout */

enum {
	RX = QUANTITIES,
	TX,
	VALUES
};

/* On InfiniBand and on RoCE. Those of the device and the netdev are read slowly. */
static const char *const names[VALUES][2] = {
	[ERRORS] = { "symbol_error", "netdev_rx_crc_errors" },
	[TIMEOUTS] = { "local_ack_timeout_err", "roce_adp_retrans" },
	[FAILURES] = { "req_transport_retries_exceeded",
		       "req_transport_retries_exceeded" },
	[PCIE_CORRECTED] = { "pcie_corrected_errors", "pcie_corrected_errors" },
	[PCIE_FATAL] = { "pcie_fatal_errors", "pcie_fatal_errors" },
	[FIRMWARE] = { "firmware:fw_fatal:errors", "firmware:fw_fatal:errors" },
	[STORMS] = { NULL, "netdev_pause_storms" },
	[PAUSE_SENT] = { NULL, "netdev_tx_prio3_pause_us" },
	[PAUSE_RECEIVED] = { NULL, "netdev_rx_prio3_pause_us" },
	[DROPS] = { "link_downed", "netdev_carrier_down_count" },
	[RX] = { "port_rcv_data", "port_rcv_data" },
	[TX] = { "port_xmit_data", "port_xmit_data" },
};

struct node {
	const struct incident *incident;
	const struct node_plan *plan;
	int index;
	uint64_t values[PORTS][VALUES];
	struct host host;
	struct device spare[PORTS]; /* while they are gone */
	struct tracker tracker;
	struct writer writer;
	bool recording;
	int rounds;
};

static uint64_t poisson(double mean)
{
	uint64_t count = 0;

	if (mean > 30)
		return (uint64_t)(mean + sqrt(mean) * (uniform(-1, 1) +
						       uniform(-1, 1) +
						       uniform(-1, 1)));
	for (double left = drand48(), least = mean ? exp(-mean) : 1;
	     left > least; count++)
		left *= drand48();
	return count;
}

static void move(const struct node *node, const struct port_plan *port,
		 uint64_t *values, double time)
{
	const struct incident *it = node->incident;
	bool running = time > it->start && time < node->plan->end;
	bool busy =
		running && !(it->phase && fmod(time, it->phase) < it->pause);
	bool silent = during(port->silent, time),
	     down = during(port->down, time);
	double bytes = busy ? port->bytes * uniform(0.6, 1) : 0;

	for (int i = 0; i < QUANTITIES; i++)
		if (port->usual[i] && !down &&
		    ((running && port->bytes) || i == PCIE_CORRECTED ||
		     (i == ERRORS && !it->roce)))
			values[i] += poisson(port->usual[i]);
	if (port->clumps && chance(port->clumps))
		values[ERRORS] += (uint64_t)uniform(2, 30);
	for (int i = 0; i < port->excess_count; i++) {
		const struct excess *excess = &port->excesses[i];
		double part = (time - excess->period.from) /
			      (excess->period.to - excess->period.from);

		if (during(excess->period, time))
			values[excess->quantity] +=
				excess->rate <= 2 ?
					(uint64_t)excess->rate :
					poisson(excess->rate *
						(excess->ramps ? part * part :
								 1));
	}
	if (down)
		return;
	values[RX] += (uint64_t)(((silent ? 0 : bytes) + port->chatter) / 4);
	values[TX] +=
		(uint64_t)(((silent && !port->sends_when_silent ? 0 : bytes) +
			    port->chatter) /
			   4);
}

static struct counters *counters_of(struct device *device, int value)
{
	bool own = value == PCIE_CORRECTED || value == PCIE_FATAL ||
		   value == FIRMWARE;

	return own ? &device->counters : &device->ports.at->counters;
}

static void make_device(struct node *node, struct device *device, int index)
{
	struct port *port = vec_push(&device->ports);

	device->id = index;
	device->name = xasprintf("mlx5_%d", index);
	port->num = 1;
	port->lid = number_of(node->index * PORTS + index + 1);
	strings_add(&port->gids,
		    xasprintf("fe80::a288:c203:%x:%x", 0x1000 + node->index,
			      0x1000 + index));
	strings_add(&port->gids,
		    xasprintf("10.%d.0.%d", index, node->index + 1));
	for (int i = 0; i < VALUES; i++)
		if (names[i][node->incident->roce])
			counters_add(counters_of(device, i), NULL,
				     names[i][node->incident->roce],
				     SOURCE_COUNTERS);
}

static void read_device(struct node *node, struct device *device, double time)
{
	const struct port_plan *plan = &node->plan->ports[device->id];
	struct port *port = device->ports.at;
	bool down = during(plan->down, time);
	size_t next[2] = {};

	device->fresh = !during(plan->stuck, time);
	device->read = !device->fresh && time > plan->stuck.from + STUCK_AFTER ?
			       READ_TIMED_OUT :
			       READ_DONE;
	port->state = number_of(down ? IBV_PORT_DOWN : IBV_PORT_ACTIVE);
	port->phys_state =
		number_of(down ? PORT_PHYS_POLLING : PORT_PHYS_LINK_UP);
	port->lanes = number_of(during(plan->narrow, time) ? 2 : 4);
	port->rate_mbps = number_of(port->lanes.value * 100000);
	for (int i = 0; i < VALUES; i++) {
		struct counters *counters = counters_of(device, i);
		struct counter *counter;

		if (!names[i][node->incident->roce])
			continue;
		counter = &counters->at[next[counters == &device->counters]++];
		counter->reading = number_of(node->values[device->id][i]);
		if (counter->info->bits == 16)
			counter->reading.value =
				MIN(counter->reading.value, UINT16_MAX);
		counter->saturated = counter_is_saturated(counter, true);
	}
}

/* A rank for each port, each with all the devices open. */
static void read_userspace(struct node *node, double time)
{
	struct processes *kinds = &node->host.userspace.kinds;
	bool runs = time > node->incident->start &&
		    time < node->plan->end + node->incident->stays;

	if (!runs)
		sources_clear(FROM(USERSPACE), &node->host);
	node->host.userspace.looked = true;
	if (runs && !kinds->len) {
		struct process *rank = vec_push(kinds);

		*rank = (struct process){ .read = PROCESS_READ,
					  .command = xstrdup("python3"),
					  .user = xstrdup("alice"),
					  .job = xstrdup("4242"),
					  .scheduler = "slurm" };
		vec_push(&rank->libraries)->release = xstrdup("56.1");
		*vec_push(&rank->stack) =
			(struct stack_library){ "nccl", xstrdup("2.21.5"),
						NULL };
		for (int i = 0; i < PORTS; i++)
			*vec_push(&rank->groups) =
				(struct holder_group){ xasprintf("mlx5_%d", i),
						       412001, PORTS, 0 };
	}
}

static void stop_recorder(struct node *node)
{
	if (node->recording && !writer_close(&node->writer))
		die("cannot record");
	tracker_free(&node->tracker);
	node->tracker =
		(struct tracker){ .interval_ms =
					  node->writer.header.interval_ms };
	node->recording = false;
}

static void record(struct node *node, double time, uint64_t epoch)
{
	struct host *host = &node->host;

	if (!node->recording) {
		node->writer = (struct writer){ .path = node->writer.path,
						.max_size = UINT32_MAX,
						.header = node->writer.header };
		node->recording = writer_open(&node->writer);
		node->rounds = 0;
	}
	host->devices.len = 0;
	for (int i = 0; i < PORTS; i++) {
		if (during(node->plan->ports[i].gone, time))
			continue;
		read_device(node, &node->spare[i], time);
		*vec_push(&host->devices) = node->spare[i];
	}
	host->end_ms = host->start_ms = (uint64_t)((time + 1) * 1000);
	host->wall_ms =
		(uint64_t)(((double)epoch + time + node->plan->skew) * 1000);
	date_counters(host, !(node->rounds % (10 / node->incident->interval)));
	tracker_update(&node->tracker, host);
	read_userspace(node, time);
	/* These seldom change, and comparing them is most of the work. */
	if (node->rounds < 2 ||
	    fabs(time - node->plan->end - node->incident->stays) < 6 ||
	    fabs(time - node->incident->start) < 6)
		track_facts(&node->tracker.sample, host, &(struct report){});
	if (node->rounds++)
		writer_add(&node->writer, &node->tracker.sample);
}

static void run_node(const struct incident *it, int index, const char *dir,
		     uint64_t epoch)
{
	char *name = xasprintf("n%d", index + 1),
	     *path = xasprintf("%s/%s", dir, name);
	struct node node = {
		.incident = it,
		.plan = &it->plans[index],
		.index = index,
		.writer = { .path = path,
			    .header = { name, it->interval * 1000ULL } }
	};
	double offset = uniform(0, 1);

	for (int i = 0; i < PORTS; i++) {
		make_device(&node, &node.spare[i], i);
		node.values[i][RX] = node.values[i][TX] = 1ULL << 40;
	}
	stop_recorder(&node);
	for (int second = 0; second < it->until + 20; second++) {
		double time = second + offset;

		for (int i = 0; i < PORTS; i++)
			move(&node, &node.plan->ports[i], node.values[i], time);
		if (during(node.plan->unrecorded, time)) {
			stop_recorder(&node);
			if (node.plan->restarts)
				memset(node.values, 0, sizeof(node.values));
		} else if (second % it->interval == 0) {
			record(&node, time, epoch);
		}
	}
	stop_recorder(&node);
	vec_free(&node.host.devices);
	host_free(&node.host);
	for (int i = 0; i < PORTS; i++)
		device_free(&node.spare[i]);
	free(path);
	free(name);
}

static void print_truth(const struct incident *it, uint64_t epoch)
{
	struct json_object *truth = json_object_new_object();
	struct json_object *guilty = json_put_array(truth, "guilty");
	struct json_object *missing = json_put_array(truth, "missing");
	struct json_object *logging = json_put_array(truth, "logging");

	json_put_text(truth, "cause", cause_name(it->cause));
	json_put_text(truth, "variant", it->variant);
	json_put_real(truth, "since", (double)epoch + it->since, 0);
	json_put_real(truth, "until", (double)epoch + it->until, 0);
	json_put_real(truth, "time", (double)epoch + it->fault, 0);
	for (int n = 0; n < it->nodes; n++) {
		if (it->plans[n].missing)
			json_append(missing,
				    json_text(format_path("n%d", n + 1)));
		for (int p = 0; p < PORTS; p++) {
			const struct port_plan *port = &it->plans[n].ports[p];

			if (port->guilty || port->logs_failure)
				json_append(port->guilty ? guilty : logging,
					    json_text(format_path("n%d mlx5_%d",
								  n + 1, p)));
		}
	}
	json_print_line(stdout, truth);
}

int main(int argc, char **argv)
{
	static struct incident incident;
	uint64_t seed, nodes = MAX_NODES, epoch;

	if (argc < 4 || argc > 5 || !parse_u64(argv[2], &seed) ||
	    (argc == 5 && !parse_u64(argv[4], &nodes)) || nodes < 12 ||
	    nodes > MAX_NODES)
		die("usage: simulate-incident DIR SEED CAUSE|none [NODES, 12 to 64]");
	/* Seeds that are neighbours must not begin alike. */
	srand48((long)(seed * 2654435761U));
	drand48();
	incident.cause = cause_from_name(argv[3]);
	incident.nodes = (int)nodes;
	incident_plan(&incident);
	epoch = MONDAY + (uint64_t)uniform(0, 86400);
	for (int n = 0; n < incident.nodes; n++)
		if (!incident.plans[n].missing)
			run_node(&incident, n, argv[1], epoch);
	print_truth(&incident, epoch);
	return 0;
}

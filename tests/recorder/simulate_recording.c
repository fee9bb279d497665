// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Records days in seconds: the recorder's own tracker and writer, on a simulated
 * clock and host. It has 8 ports at 400 Gb/s with 50 counters each.
 *
 *   simulate-recording DIR START_SECONDS SAMPLES [faults]
 */
#include "base/parse.h"
#include "history/writer.h"
#include "source/table.h"
#include "../rounds.h"
#include "track/tracker.h"

enum {
	PORTS = 8,
	COUNTERS = 50,
};

/* Each rises by an independent, even draw up to its most: hard to compress. */
static const struct {
	const char *name;
	uint64_t most;
} noisy[] = {
	{ "port_rcv_data", 12500000000 },
	{ "port_xmit_data", 12500000000 },
	{ "port_rcv_packets", 25000000 },
	{ "port_xmit_packets", 25000000 },
	{ "unicast_rcv_packets", 25000000 },
	{ "unicast_xmit_packets", 25000000 },
	{ "port_xmit_wait", 1000000 },
	{ "rx_write_requests", 1000000 },
};

/* What is read every ten seconds: first the port's, then the device's. */
static const struct {
	const char *name;
	uint64_t most;
} beneath[] = {
	{ "netdev_rx_prio3_pause_frames", 100000 },
	{ "netdev_tx_prio3_pause_frames", 100000 },
	{ "netdev_rx_prio3_pause_us", 1000000 },
	{ "netdev_tx_prio3_pause_us", 1000000 },
	{ "netdev_fec_corrected_bits", 10000000 },
	{ "netdev_fec_corrected_blocks", 10000000 },
	{ "netdev_rx_pause_frames", 1 },
	{ "netdev_tx_pause_frames", 1 },
	{ "netdev_pause_storms", 1 },
	{ "netdev_rx_discards", 1 },
	{ "netdev_rx_crc_errors", 1 },
	{ "netdev_tx_timeouts", 1 },
	{ "netdev_fec_uncorrectable", 1 },
	{ "netdev_phy_drops", 1 },
	{ "netdev_module_unplugs", 1 },
	{ "netdev_module_faults", 1 },
	{ "pcie_corrected_errors", 1 },
	{ "pcie_nonfatal_errors", 1 },
	{ "pcie_fatal_errors", 1 },
	{ "firmware:fw:errors", 1 },
	{ "firmware:fw:failed", 1 },
	{ "firmware:fw_fatal:errors", 1 },
	{ "firmware:fw_fatal:failed", 1 },
	{ "temperature:asic", 3 },
	{ "temperature:asic:limit", 1 },
	{ "temperature:Module0", 3 },
	{ "temperature:Module0:limit", 1 },
};

enum {
	SYMBOL_ERROR = ARRAY_SIZE(noisy),
	LINK_DOWNED,
};

static uint64_t draw(uint64_t below)
{
	return ((uint64_t)random() << 31 | random()) % below;
}

static void add_device(struct host *host, int index)
{
	struct device *device = vec_push(&host->devices);
	struct port *port = vec_push(&device->ports);

	device->id = index;
	device->fresh = true;
	device->name = xasprintf("mlx5_%d", index);
	device->read = READ_DONE;
	port->num = 1;
	port->guid = number_of(0x946dae0300cde72c + index);
	port->state = number_of(IBV_PORT_ACTIVE);
	port->phys_state = number_of(PORT_PHYS_LINK_UP);
	port->rate_mbps = number_of(400000);
	port->lanes = number_of(4);
	for (size_t i = 0; i < ARRAY_SIZE(noisy); i++)
		counters_add(&port->counters, NULL, noisy[i].name,
			     SOURCE_HW_COUNTERS);
	counters_add(&port->counters, NULL, "symbol_error", SOURCE_COUNTERS);
	counters_add(&port->counters, NULL, "link_downed", SOURCE_COUNTERS);
	while (port->counters.len < COUNTERS) {
		char *name = xasprintf("still_counter_%zu", port->counters.len);

		counters_add(&port->counters, NULL, name, SOURCE_HW_COUNTERS);
		free(name);
	}
	vec_for_each(counter, &port->counters)
		counter->reading = number_of(0);
}

static void move_noisily(struct port *port)
{
	for (size_t i = 0; i < ARRAY_SIZE(noisy); i++)
		port->counters.at[i].reading.value += draw(noisy[i].most);
}

static void move_beneath(struct device *device, uint64_t second)
{
	for (size_t i = 0; i < ARRAY_SIZE(beneath); i++) {
		const char *name = beneath[i].name;
		struct counters *counters =
			*name == 'n' ? &device->ports.at->counters :
				       &device->counters;
		struct counter *counter =
			counters_find(counters, name) ?:
				counters_add(counters, NULL, name,
					     SOURCE_ETHERNET);
		uint64_t before = counter->info->unit == UNIT_GAUGE ?
					  0 :
					  counter->reading.value;

		if (!(second % 10))
			counter->reading =
				number_of(before + draw(beneath[i].most));
	}
}

/* A steady job, with a cable that fails and comes back at half its width. */
static void move_with_faults(struct port *port, bool faulty, uint64_t percent)
{
	struct counter *counters = port->counters.at;
	bool down = faulty && percent >= 40 && percent < 45;

	if (faulty && percent >= 30 && percent < 40)
		counters[SYMBOL_ERROR].reading.value += draw(percent * 3 - 85);
	if (down && port->state.value == IBV_PORT_ACTIVE)
		counters[LINK_DOWNED].reading.value++;
	port->state.value = down ? IBV_PORT_DOWN : IBV_PORT_ACTIVE;
	port->phys_state.value = down ? PORT_PHYS_POLLING : PORT_PHYS_LINK_UP;
	port->lanes.value = faulty && percent >= 45 ? 2 : 4;
	port->rate_mbps.value = port->lanes.value * 100000;
	for (size_t i = 0; !down && i < ARRAY_SIZE(noisy); i++)
		counters[i].reading.value += noisy[i].most * port->lanes.value *
					     (80 + draw(15)) / 400;
}

int main(int argc, char **argv)
{
	struct writer writer = { .max_size = UINT32_MAX,
				 .header = { "simulated", 1000, PART_PORTS } };
	struct tracker tracker = { .interval_ms = 1000 };
	struct host host = { .start_ms = 1000 };
	bool faults = argc == 5 && !strcmp(argv[4], "faults");
	uint64_t start, samples;

	if (argc != 4 + faults || !parse_u64(argv[2], &start) ||
	    !parse_u64(argv[3], &samples) || !samples)
		die("usage: simulate-recording DIR START SAMPLES [faults]");
	writer.path = argv[1];
	if (!writer_open(&writer))
		return 1;
	for (int i = 0; i < PORTS; i++)
		add_device(&host, i);

	for (uint64_t second = 0; second <= samples; second++) {
		uint64_t jitter_ms = draw(2);

		for (int i = 0; i < PORTS; i++) {
			struct port *port = host.devices.at[i].ports.at;

			if (faults)
				move_with_faults(port, i == 3,
						 second * 100 / samples);
			else
				move_noisily(port);
			if (!faults)
				move_beneath(&host.devices.at[i], second);
		}
		host.start_ms = (second + 1) * 1000 + jitter_ms;
		host.wall_ms = (start + second) * 1000 + jitter_ms;
		date_round(&host, !(second % 10) || second == samples, !faults);
		if (tracker_update(&tracker, &host))
			writer_add(&writer, &tracker.sample);
	}
	tracker_free(&tracker);
	host_free(&host);
	return !writer_close(&writer);
}

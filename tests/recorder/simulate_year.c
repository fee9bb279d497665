// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Gives the recorder's writer a year of 8 bad links at 400 Gb/s, as one sample a day.
 * Each counter of errors that mlx5 has, on InfiniBand or beneath RoCE, rises every day.
 *
 *   simulate-year DIR START_SECONDS
 */
#include "base/parse.h"
#include "health/evaluate.h"
#include "history/writer.h"

enum {
	PORTS = 8,
	DAYS = 365,
	MOST_ERRORS = 100000,
};

static const char *const errors[] = {
	"VL15_dropped",
	"excessive_buffer_overrun_errors",
	"link_downed",
	"link_error_recovery",
	"local_link_integrity_errors",
	"port_rcv_constraint_errors",
	"port_rcv_errors",
	"port_rcv_remote_physical_errors",
	"port_rcv_switch_relay_errors",
	"port_xmit_constraint_errors",
	"port_xmit_discards",
	"symbol_error",
	"duplicate_request",
	"implied_nak_seq_err",
	"local_ack_timeout_err",
	"out_of_buffer",
	"out_of_sequence",
	"packet_seq_err",
	"req_cqe_error",
	"req_cqe_flush_error",
	"req_remote_access_errors",
	"req_remote_invalid_request",
	"resp_cqe_error",
	"resp_cqe_flush_error",
	"resp_local_length_error",
	"resp_remote_access_errors",
	"rnr_nak_retry_err",
	"roce_adp_retrans",
	"rx_icrc_encapsulated",
	"netdev_rx_discards",
	"netdev_rx_crc_errors",
	"netdev_tx_timeouts",
	"netdev_fec_uncorrectable",
	"netdev_symbol_errors",
	"netdev_phy_drops",
	"netdev_pause_storms",
	"netdev_module_faults",
	"netdev_carrier_down_count",
};

static void add_port(struct sample *sample, int index)
{
	struct port_sample *ps = port_samples_insert(
		&sample->ports, format_path("mlx5_%d", index), number_of(1));

	ps->permanent = true;
	ps->guid = 0x946dae0300cde72c + index;
	ps->new_drops = 10;
	ps->link.state = number_of(IBV_PORT_ACTIVE);
	ps->link.rate_mbps = number_of(400000);
	port_sample_set_driver(ps, driver_by_name("mlx5"));
	port_sample_add_series(ps, "port_rcv_data");
	port_sample_add_series(ps, "port_xmit_data");
	for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
		port_sample_add_series(ps, errors[i]);
}

int main(int argc, char **argv)
{
	struct writer writer = { .max_size = UINT32_MAX };
	struct sample sample = { .elapsed_ms = DAY_MS };
	uint64_t start;

	if (argc != 3 || !parse_u64(argv[2], &start))
		die("usage: simulate-year DIR START");
	writer.path = argv[1];
	if (!writer_open(&writer))
		return 1;
	for (int i = 0; i < PORTS; i++)
		add_port(&sample, i);
	for (uint64_t day = 1; day <= DAYS; day++) {
		sample.time_ms = start * 1000 + day * DAY_MS;
		vec_for_each(ps, &sample.ports)
			vec_for_each(series, &ps->series)
				series->reading = series->delta =
					number_of(series_is_error(series) ?
							  (uint64_t)random() %
								  MOST_ERRORS :
							  12500000 * DAY_MS);
		writer_add(&writer, &sample);
	}
	sample_free(&sample);
	return !writer_close(&writer);
}

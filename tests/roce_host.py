# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""The node on which the recorder's memory and series are measured."""

from fixture import ETHERNET, Host

# mlx5's; with counters/ they make 50.
HW_COUNTERS = """
    duplicate_request implied_nak_seq_err local_ack_timeout_err np_cnp_sent np_ecn_marked_roce_packets out_of_buffer
    out_of_sequence packet_seq_err req_cqe_error req_cqe_flush_error req_remote_access_errors
    req_remote_invalid_request req_rnr_retries_exceeded req_transport_retries_exceeded resp_cqe_error
    resp_cqe_flush_error resp_local_length_error resp_remote_access_errors rnr_nak_retry_err roce_adp_retrans
    roce_adp_retrans_to roce_slow_restart rp_cnp_handled rp_cnp_ignored rx_atomic_requests rx_dct_connect
    rx_icrc_encapsulated rx_read_requests rx_write_requests""".split()


def make_roce_host(path):
    """8 rails with every source beneath the port. A snapshot's replies stand in for the kernel's."""
    host, ports = Host(path), []
    statistics = """pfc.enabled pfc.rx.3 pfc.tx.3 rx_prio3_pause_duration tx_prio3_pause_duration pause.rx pause.tx
        tx_pause_storm_error_events rx_discards_phy rx_crc_errors_phy fec.corrected_bits fec.corrected_blocks
        fec.uncorrectable_blocks link.drops module_unplug module_high_temp""".split()
    host.update({"ibv_health-snapshot/format": 1, "dev/kmsg": "6,0,0,-;Linux", "proc/uptime": "9.00 9.00"})
    for n in range(8):
        device = host.add_device(f"mlx5_{n}", {**ETHERNET, "gid_attrs/ndevs/0": f"eth{n}",
                                               **{f"hw_counters/{name}": 1000 for name in HW_COUNTERS}})
        ports.append(device.port)
        device.pci.update({"aer_dev_correctable": "TOTAL_ERR_COR 0", "aer_dev_nonfatal": "TOTAL_ERR_NONFATAL 0",
                           "aer_dev_fatal": "TOTAL_ERR_FATAL 0", "hwmon/hwmon0/temp1_input": 50000,
                           "hwmon/hwmon0/temp1_crit": 105000, "hwmon/hwmon0/temp2_input": 50000, "hwmon/hwmon0/temp2_crit": 75000})
        host.update({f"sys/class/net/eth{n}/carrier_down_count": 1, f"sys/class/net/eth{n}/queues/tx-0/tx_timeout": 0,
                     f"ibv_health-snapshot/replies/eth{n}/ethtool": "\n".join(f"8 {name}" for name in statistics),
                     f"ibv_health-snapshot/replies/{device.pci.path.name}/devlink":
                         "0 fw:errors\n0 fw:failed\n0 fw_fatal:errors\n0 fw_fatal:failed"})
    return host, ports

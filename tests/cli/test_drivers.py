# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Each driver's counters, under the names that its source gives them."""

import pytest

from fixture import ETHERNET
from recording import history, metrics, port, running, wait_for, watching
from verdict import check

# For each bus driver: received and sent bytes and packets, each
# the sum of the counters named; then its counters of losses, failed work and adapter faults.
DRIVERS = {
    "mlx5_core": ("rdma_rx_bytes", "rdma_tx_bytes", "rdma_rx_packets", "rdma_tx_packets",
                  "local_ack_timeout_err,packet_seq_err,roce_adp_retrans_to,vport_out_of_sequence",
                  "rnr_nak_retry_err,out_of_buffer,req_transport_retries_exceeded", ""),
    "mlx4_core": ("", "", "", "", "rq_num_oos,sq_num_oos,rq_num_dup,sq_num_to",
                  "sq_num_tree,sq_num_rree,rq_num_rnr,sq_num_rnr", ""),
    "bnxt_en": ("rx_bytes", "tx_bytes", "rx_pkts", "tx_pkts",
                "to_retransmits,oos_drop_count,missing_resp,dup_req,rx_roce_errors,tx_roce_errors",
                "unrecoverable_err,max_retry_exceeded,rnr_naks_rcvd,rx_out_of_buffer", "res_tx_pci_err,res_rx_pci_err"),
    "ice": ("ip4InOctets,ip6InOctets", "ip4OutOctets,ip6OutOctets", "ip4InPkts,ip6InPkts", "ip4OutPkts,ip6OutPkts",
            "ip4InTruncatedPkts,ip6InTruncatedPkts,Nak Sequence Error,Nak Sequence Error Implied,Rcvd Out of order packets",
            "RNR sent,RNR received", ""),
    "ionic": ("rx_rdma_ucast_bytes", "tx_rdma_ucast_bytes", "rx_rdma_ucast_pkts", "tx_rdma_ucast_pkts",
              "tx_rdma_retx_pkts,tx_rdma_ack_timeout,req_rx_pkt_seq_err,req_rx_impl_nak_seq_err,resp_rx_outouf_seq,"
              "resp_rx_dup_request,rx_rdma_mtu_discard_pkts", "req_tx_retry_excd_err,req_rx_rnr_retry_err,resp_rx_outof_buf", ""),
    "erdma": ("rx_bytes_cnt", "tx_bytes_cnt", "rx_packets_cnt", "tx_packets_cnt",
              "tx_bps_limit_drop_cnt,tx_pps_limit_drop_cnt,tx_disable_drop_cnt,rx_disable_drop_cnt", "", ""),
    "hns3": ("", "", "rx_pkt", "tx_pkt", "rx_err_pkt,tx_err_pkt", "", ""),
    "mana": ("rx_bytes", "tx_bytes", "rx_packets", "tx_packets",
             "requester_timeout,requester_oos_nak,requester_implicit_nak,responder_oos,responder_dup_request",
             "requester_retries_exceeded,requester_rnr_nak_retries_exceeded,total_fatal_error", "general_hw_error"),
    "hfi1": ("", "", "", "", "RcResend,RcTimeOut,RcSeqNak,PktDrop", "RnrNak", "DcUnctblErr"),
    "efa": ("rx_bytes", "tx_bytes", "rx_pkts", "tx_pkts", "rx_drops,retrans_pkts", "rdma_read_wr_err", ""),
    None: ("rcvd_bytes", "sent_bytes", "rcvd_pkts", "sent_pkts", "duplicate_request", "send_err", ""),
}
TRAFFIC = "rx_bytes", "tx_bytes", "rx_packets", "tx_packets"


def columns(driver):
    return [[name for name in names.split(",") if name] for names in DRIVERS[driver]]


def add(host, driver, files=None, name=None):
    """It has the name that udev would give, so that only the bus tells the driver."""
    hw = {f"hw_counters/{name}": 0 for names in columns(driver) for name in names}
    return host.add_device(name or "roce0", {**ETHERNET, **hw, **(files or {})}, {} if driver else {"parent": "eth0"},
                           counters=False, driver=driver)


def between_runs(host, folder, files, *args):
    state = host.path.parent / "state"
    check(host, "--state-file", state, *args)
    folder.update(files)
    return check(host, "--state-file", state, *args)


def severities(verdict):
    return {finding["counter"]: finding["severity"] for finding in verdict.findings}


@pytest.mark.parametrize("driver", DRIVERS)
def test_traffic(host, tmp_path, driver):
    device, textfile, sums = add(host, driver), tmp_path / "prom", {}
    with running(host, "record", "--dir", tmp_path / "history", "--interval", "30ms", "--textfile", textfile):
        wait_for(textfile.exists)
        for n, (key, names) in enumerate(zip(TRAFFIC, columns(driver))):
            device.port.update({f"hw_counters/{name}": 1000 * (n + 1) for name in names})
            sums[key] = 1000 * (n + 1) * len(names) or None
        wait_for(lambda: metrics(textfile).get('port_transmitted_packets_total{device="roce0",port="1"}') == sums["tx_packets"])
        last = metrics(textfile)["last_sample_timestamp_seconds"]
        wait_for(lambda: metrics(textfile)["last_sample_timestamp_seconds"] > last)
    lines = history(tmp_path / "history")
    assert {key: sum(port(line, "roce0")[key] or 0 for line in lines) or None for key in TRAFFIC} == sums


@pytest.mark.parametrize("driver", DRIVERS)
def test_grades(host, driver):
    device = add(host, driver)
    loss, work, adapter = columns(driver)[4:]
    once = between_runs(host, device.port, {f"hw_counters/{name}": 1 for name in loss + work + adapter})
    assert severities(once) == {**dict.fromkeys(work, "notice"), **dict.fromkeys(adapter, "warning")}
    many = between_runs(host, device.port, {f"hw_counters/{name}": 10**6 for name in loss + work})
    assert severities(many) == {**dict.fromkeys(work, "notice"), **dict.fromkeys(loss + adapter, "warning")}


def test_cxgb4_counts_for_the_whole_adapter(host):
    names = "ip4InSegs ip6InSegs ip4OutSegs ip6OutSegs ip4RetransSegs ip6RetransSegs".split()
    device = host.add_device("cxgb4_0", ETHERNET, {f"hw_counters/{name}": 0 for name in names}, driver="cxgb4")
    assert between_runs(host, device, {"hw_counters/ip4InSegs": 10**6, "hw_counters/ip4RetransSegs": 1000}).findings == []
    assert severities(between_runs(host, device, {"hw_counters/ip6RetransSegs": 1000})) == {"ip6RetransSegs": "warning"}
    with watching(host) as watch:
        device.write("hw_counters/ip6InSegs", 7)
        watch.until(lambda line: line["devices"][0]["rx_packets"] == 7)


@pytest.mark.parametrize("driver, file, before, after, delta", [
    ("mlx5_core", "hw_counters/rx_write_requests", 4294966296, 5000, 6000),
    ("mlx5_core", "hw_counters/out_of_sequence", 2**32 - 1, 0, 1),
    ("mlx5_core", "hw_counters/out_of_sequence", 1000, 0, None),
    ("mlx5_core", "hw_counters/np_cnp_sent", 4294966296, 5000, None),
    ("mlx5_core", "hw_counters/rp_cnp_handled", 4294966296, 5000, None),
    ("mlx5_core", "hw_counters/rdma_rx_bytes", 4294966296, 5000, None),
    ("mlx4_core", "hw_counters/sq_num_to", 4294966296, 5000, 6000),
    ("bnxt_en", "hw_counters/out_of_sequence", 4294966296, 5000, None),
    ("bnxt_en", "counters/port_rcv_errors", 65530, 65535, 5),
    ("bnxt_en", "counters/port_xmit_discards", 65535, 2, 3),
    ("bnxt_en", "counters/port_rcv_constraint_errors", 100, 2, 158),
    ("mlx5_core", "counters/port_xmit_discards", 65534, 2, None),
    ("bnxt_en", "hw_counters/db_fifo_register", 5, 9, None),
    ("mana", "hw_counters/current_rate", 5, 9, None),
    ("ionic", "hw_counters/tx_rdma_retx_pkts", 5, 2**64 - 1, None)])
def test_widths_and_gauges(host, driver, file, before, after, delta):
    device, name = add(host, driver, {file: before}), file.split("/")[1]
    with watching(host, "--counter", "*") as watch:
        device.port.write(file, after)
        changed = watch.until(lambda line: port(line, "roce0")["readings"][name] == after or
                              (after == 2**64 - 1 and port(line, "roce0")["deltas"][name] is None))
    assert port(changed, "roce0")["deltas"][name] == delta


def test_hfi1_means_something_else(host):
    files = {"counters/local_link_integrity_errors": 0, "counters/excessive_buffer_overrun_errors": 0}
    rises = dict.fromkeys(files, 3)
    assert between_runs(host, add(host, "hfi1", files).port, rises).findings == []
    assert between_runs(host, add(host, "mlx5_core", files, "roce1").port, rises).status == "critical"


def test_efa_peers_that_do_not_answer(host):
    device = add(host, "efa", {"hw_counters/unresponsive_remote_events": 0})
    verdict = between_runs(host, device.port, {"hw_counters/unresponsive_remote_events": 5000, "hw_counters/tx_pkts": 50 * 10**6})
    assert severities(verdict) == {"unresponsive_remote_events": "notice"}


def test_qedr_has_files_that_never_read(host):
    device = host.add_device("qedr0", ETHERNET, driver="qede")
    for path in list((device.port.path / "counters").iterdir()):
        device.port.make_unreadable(f"counters/{path.name}")
    assert between_runs(host, device.port, {}).findings == []


@pytest.mark.parametrize("section, rise, severity", [
    ("[counter np_cnp_sent]\nlimit = 1e6", 1000, None), ("[counter np_cnp_sent]\nlimit = 5\nper = 1h", 6, "warning"),
    ("[counter np_cnp_sent]\nlimit = 5\nper = 1h", 5, None), ("[counter np_*]\nseverity = critical", 1, "critical"),
    ("[counter np_*]\n[counter np_cnp_sent]\nlimit = 1e6", 1000, None)])
def test_a_limit_by_name(host, section, rise, severity):
    host.write("etc/rdma/ibv_health.conf", section + "\n[counter CRC errors]\nlimit = 1000")
    device = add(host, "mlx5_core", {"hw_counters/np_cnp_sent": 0, "hw_counters/CRC errors": 0})
    verdict = between_runs(host, device.port, {"hw_counters/np_cnp_sent": rise, "hw_counters/CRC errors": 9})
    assert severities(verdict) == ({"np_cnp_sent": severity} if severity else {})


@pytest.mark.parametrize("driver, module", [("bnxt_en", "bnxt_re"), ("ice", "irdma"), ("qede", "qedr"), ("cxgb4", "iw_cxgb4")])
def test_versions_names_the_rdma_driver(host, driver, module):
    host.add_device("roce0", ETHERNET, driver=driver)
    host.update({f"sys/module/{driver}/version": "1.10.3", f"sys/module/{module}/version": "230.0.1"})
    text = host.run("versions").stdout
    assert f"driver {module} 230.0.1" in text and "1.10.3" not in host.run("versions", "--json").stdout

# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""explain --log: each library's lines, as its source prints them, and what follows from several."""

import gzip
import json
import textwrap

import pytest

from fixture import run, validate
from jobs import Job
from segments import START

NCCL = "n1:70:71 [0] transport/net_ib.cc:1296 NCCL WARN "
GOT = NCCL + "NET/IB : Got completion from peer 192.168.0.2<53412> with "
UCX = "[n1:2007 :0:2007] ib_mlx5_log.c:177  "
EFA = (NCCL + "NET/OFI Request 0x7f10 completed with error. RC: 103. Error: {} ({} My EFA addr: fi_addr_efa://[fe80::1]:0:7 "
       "My host id: i-0aa Peer EFA addr: fi_addr_efa://[fe80::2]:1:9 Peer host id: {}). Completed length: 0")
GIDS = "n1 10.1.0.1", "10.1.0.2 192.168.0.2"
LINES = [
    (NCCL + "NET/IB : Got completion with error 12, opcode 0, len 0, vendor err 129", "no_reply", "n1", ""),
    (GOT + "error 12, opcode 0, len 0, vendor err 129 (Recv) localGid ::ffff:10.1.0.1 remoteGid ::ffff:10.1.0.2", "no_reply", *GIDS),
    (GOT + "status=12 opcode=0 len=0 vendor err 129 (Flush) localGid ::ffff:10.1.0.1 remoteGids::ffff:10.1.0.2", "no_reply", *GIDS),
    ("[2026-01-05 03:06:30] " + NCCL + "NET/IB: Got completion from peer fe80::1%ib0<33397> with status=IBV_WC_RETRY_EXC_ERR(12) "
     "opcode=IBV_WC_SEND(0) reqSize=0 vendor_err=129 req_type=Recv hca mlx5_3", "no_reply", "n1 mlx5_3", "fe80::1"),
    ("[rank3]: NET/IB : Got completion from peer n2<53412> with error 12, opcode 0", "no_reply", "", "n2"),
    (GOT + "status=4 opcode=0 len=0 vendor err 81 (Send) hca mlx5_3", "protection", "n1 mlx5_3", "192.168.0.2"),
    (GOT + "error 5, opcode 0, len 0, vendor err 249", "flush", "", ""),
    (GOT + "error 21, opcode 0, len 0, vendor err 1 (Flush)", "unknown", "n1", "192.168.0.2"),
    (NCCL + "NET/IB : mlx5_3:1 Got async event : port error", "port_down", "n1 mlx5_3 1", ""),
    (NCCL + "NET/IB : mlx5_3:1 Got non-fatal async event: port error(10)", "port_down", "n1 mlx5_3 1", ""),
    (NCCL + "NET/IB : mlx5_3:1 async fatal event: local catastrophic error", "device_failed", "n1 mlx5_3 1", ""),
    (NCCL + "NET/IB : mlx5_3:1 async fatal event on QP (0x1): local work queue catastrophic error", "bad_access", "n1 mlx5_3 1", ""),
    (NCCL + "Call to ibv_modify_qp failed with 110 Connection timed out, on dev mlx5_3:1, curr state INIT, next state RTR, "
     "local GID index 3, local GID ::ffff:10.1.0.1, remote GID ::ffff:10.1.0.2", "never_reached", "n1 mlx5_3 1 10.1.0.1", "10.1.0.2"),
    (NCCL + "Call to ibv_modify_qp failed with error Invalid argument", "bad_gid", "n1", ""),
    ("n1:70:71 [0] NCCL INFO NET/IB : No device found.", "tcp", "n1", ""),
    (EFA.format(13, "Unresponsive receiver.", "i-0bb"), "no_reply", "n1 fe80::1 i-0aa", "fe80::2 i-0bb"),
    (EFA.format(15, "Unreachable remote", "N/A"), "never_reached", "n1 fe80::1 i-0aa", "fe80::2"),
    (EFA.format(4126, "Unresponsive receiver (reachable by EFA device but handshake failed)", "N/A"), "never_reached",
     "n1 fe80::1 i-0aa", "fe80::2"),
    (EFA.format(9, "Invalid receiver queue pair (QP) number", "N/A"), "peer_gone", "n1 fe80::1 i-0aa", "fe80::2"),
    (NCCL + "NET/OFI Request 0x7f10 completed with error. RC: 5. Error: 15 (NO_SPACE)", "unknown", "n1", ""),
    (GOT + "error 12, opcode 0, len 0, vendor err 129\nTraining on gpu0", "no_reply", "n1", "192.168.0.2"),
    ("Receiver not ready My EFA addr: fi_addr_efa://[fe80::1]:0:7 My host id: N/A Peer EFA addr: fi_addr_efa://[fe80::2]:1:9",
     "not_ready", "fe80::1", "fe80::2"),
    (f"{UCX}Transport retry count exceeded on mlx5_0:1/IB (synd 0x15 vend 0x81 hw_synd 0/0)\n"
     f"{UCX}DCI QP 0x1 wqe[0]: SEND s-e [rqpn 0x1b9 rlid 488] [inl len 10]", "no_reply", "n1 mlx5_0 1", "488"),
    (f"{UCX}Remote access error on mlx5_0:1/RoCE (synd 0x13 vend 0x88 hw_synd 0/0)\n"
     f"{UCX}RC QP 0x1 wqe[0]: RDMA_READ s-- [rqpn 0x90 dlid=0 sl=0 port=1 src_path_bits=0 dgid=::ffff:10.1.0.2 sgid_index=3]",
     "bad_access", "n1 mlx5_0 1", "10.1.0.2"),
    (UCX + "RNR retry count exceeded on mlx5_0:1/IB (synd 0x16 vend 0x87)", "not_ready", "n1 mlx5_0 1", ""),
    ("[n1:2007 :0:2007] ud_ep.c:280  Fatal: UD endpoint 0x55 to <no debug data>: unhandled timeout error", "no_reply", "n1", ""),
    ("[[1,1],0][btl_openib_component.c:3645:handle_wc] from n1 to: n2 error polling LP CQ with status RETRY EXCEEDED ERROR "
     "status number 12 for wr_id 1 opcode 0", "no_reply", "n1", "n2"),
    ("mpirun noticed that process rank 1 with PID 7 on node n2 exited on signal 9 (Killed).", "killed", "n2", ""),
    ("srun: error: n2: task 3: Out Of Memory", "killed", "n2", ""),
    ("srun: error: Node failure on n2", "node_failed", "n2", ""),
    ("E0105 03:06:30.1 7 worker_pool.cpp:281] Worker: Process failed for slice (opcode: 0, length: 4096, local_nic: mlx5_7, "
     "peer_nic: 10.0.0.2:12001@mlx5_4, dest_rkey: 1, retry_cnt: 0): transport retry counter exceeded", "no_reply",
     "mlx5_7", "mlx5_4 10.0.0.2"),
    ("[rank3]:[E105 03:06:30.1 ProcessGroupNCCL.cpp:616] [Rank 3] Watchdog caught collective operation timeout", "watchdog", "", ""),
]


def alone(text, *args):
    result = run("explain", "--log", "-", "--json", *args, input=text if isinstance(text, bytes) else text.encode())
    assert (result.returncode, result.stderr) == (0, b"")
    return validate(json.loads(result.stdout), "explain")


def errors(text):
    return [(it["code"], *(" ".join(str(value) for value in it[end].values() if value) for end in ("local", "remote")))
            for it in alone(text)["log"]["errors"]]


def failure(host, peer, second=None, device="mlx5_1"):
    stamp = "" if second is None else f"[{START + second}.000001] "
    return (f"{stamp}[{host}:7 :0:7] ib_mlx5_log.c:177  Transport retry count exceeded on {device}:1/RoCE (synd 0x15 vend 0x81)\n"
            f"{stamp}[{host}:7 :0:7] ib_mlx5_log.c:177  RC QP 0x1 [rqpn 0x90 dlid=0 dgid=::ffff:10.{device[-1]}.0.{peer} sgid_index=3]")


def edges(*pairs):
    return "".join(f"n{a}:70:71 [0] NCCL WARN NET/IB : Got completion from peer n{b}<1> with error 12, opcode 0\n" for a, b in pairs)


def accused(document):
    return " ".join(f"{it['cause']}:{it['host']}{'?' * it['weak']}" for it in document["suspects"])


@pytest.mark.parametrize("line, code, local, remote", LINES)
@pytest.mark.parametrize("label", ["", "3: ", "[1,3]<stderr>:", "2026-01-05T03:06:30.123Z ", "[12:00:01] ", "\r 45%|##  | 9/20\r"])
def test_each_wording_behind_each_label(line, code, local, remote, label):
    assert errors("loss 0.5\n" + textwrap.indent(line, label) + "\nloss 0.4") == [(code, local, remote)]


@pytest.mark.parametrize("line", [
    NCCL + "NET/IB : mlx5_3:1 Got async event : port active", NCCL + "NET/IB : mlx5_3:1 Got async event : GID table change",
    "n1:70:71 [0] NCCL INFO Using network IB", "srun: error: n2: task 3: Terminated", "srun: error: Unable to allocate resources",
    "[n1:7 :0:7] [rqpn 0x90 dlid=4]", "the test completed with error 12", ""])
def test_other_lines_are_no_errors(line):
    document = alone(line)
    assert (document["log"]["errors"], document["suspects"], document["outcome"]) == ([], [], "unclear")


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, lambda text: text.encode("utf-16"),
    lambda text: text.replace(" ", "\u00a0"), lambda text: textwrap.indent(text, "> "),
    lambda text: text.replace("NCCL WARN", "\x1b[31mNCCL WARN\x1b[0m"), lambda text: b"\xff\xfe\x00caf\xe9\n" + text.encode(),
    lambda text: text.replace(" with ", " with\n").replace(" remoteGid ", "\n  remoteGid "),
    lambda text: "x" * 9_000_000 + "\n" + text.replace("NCCL WARN", "\x1b[31mNCCL WARN\x1b[0m")])
def test_a_log_as_people_save_it(save):
    text = f"{LINES[1][0]}\n{failure('n3', 4)}\n"
    assert errors(save(text)) == errors(text) and len(errors(text)) == 2


def test_a_line_across_the_pieces_that_are_read(tmp_path):
    for shift in range(0, 220, 11):
        (tmp_path / "log").write_text("x" * (2 * 65536 - shift) + f"\n{LINES[1][0]}\n" + "y\n" * 40000)
        error, = json.loads(run("explain", "--json", "--log", tmp_path / "log").stdout)["log"]["errors"]
        assert (error["lines"], error["local"]["host"], error["remote"]["address"]) == (1, "n1", "10.1.0.2")


@pytest.mark.parametrize("text, code, local, remote", [
    (EFA.format(4126, "Unresponsive receiver (handshake failed)", "i-0bb").replace(" My ", "\n My ").replace(" Peer ", "\n Peer "),
     "never_reached", "n1 fe80::1 i-0aa", "fe80::2 i-0bb"),
    (f"{UCX[1:]}Transport retry count exceeded on mlx5_0:1/IB (synd 0x15 vend 0x81)\n{UCX}DCI QP 0x1 [rqpn 0x1b9 rlid 488]\n"
     '==>   136   "%s on %s (synd 0x%x vend 0x%x)"', "no_reply", "n1 mlx5_0 1", "488"),
])
def test_as_pasted_into_a_ticket(text, code, local, remote):
    assert errors(text) == [(code, local, remote)]


def test_ranks_that_interleave():
    (a1, a2), (b1, b2) = failure("n1", 2).split("\n"), failure("n3", 4).split("\n")
    assert errors(f"[n9:00581] {a1}{b1}\nstep 7\n{b2}\n[n9:00581] *** Process received signal ***\n{a2}\n") == [
        ("no_reply", "n1 mlx5_1 1", "10.1.0.2"), ("no_reply", "n3 mlx5_1 1", "10.1.0.4")]


def test_a_compressed_log_is_named():
    result = run("explain", "--log", "-", input=gzip.compress(LINES[0][0].encode()))
    assert (result.returncode, result.stdout) == (1, b"") and b"it is compressed" in result.stderr


def test_nothing_of_the_log_but_names_is_shown():
    text = run("explain", "--log", "-", input=f"token=hunter2 {LINES[1][0]} \x1b]0;hunter2\x07").stdout
    assert "hunter2" not in text and "A peer stopped answering" in text


def test_a_flood_is_cut_and_its_start_counts():
    document = alone(edges((1, 2), (3, 2), *((n, 2) for n in range(10, 30000))))
    assert document["log"]["cut"] and len(document["log"]["errors"]) == 64 and accused(document) == "silent_port:n2"


@pytest.mark.parametrize("pairs, suspects", [
    ([(1, 2), (0, 1)], "silent_port:n1"),
    ([(3, 1), (1, 3), (0, 1)], "silent_port:n1"),
    ([(1, 2), (3, 2), (4, 1), (5, 1), (6, 1), (7, 3)], "silent_port:n2"),  # the rest are echoes
    ([(1, 2)], "silent_port:n2? silent_port:n1?"),
    ([(1, 2), (2, 1), (1, 2)], "silent_port:n2? silent_port:n1?"),
    ([(n, n + 1) for n in range(1, 12)], "fabric:n1?"),
    ([(n, n + 1) for n in range(1, 12, 2)], "fabric:n1?")])
def test_the_common_end(pairs, suspects):
    document = alone(edges(*pairs))
    assert accused(document) == suspects and all(it["log_alone"] for it in document["suspects"])
    assert all("rests on the log alone" in it["evidence"][-1] for it in document["suspects"])
    assert document["outcome"] == ("unclear" if "?" in suspects else "network")


def test_the_logs_own_lines_tell_whose_an_address_is():
    text = "n2:9:9 [0] NCCL INFO NET/IB : Using [0]mlx5_0:1/IB [RO]; OOB eth0:192.168.0.2<0>\n" + GOT + "error 12\n" + GOT.replace("n1:", "n3:") + "error 12\n"
    result = run("explain", "--log=-", "--format=hostlist", input=text)
    assert (result.stdout, result.stderr) == ("n2\n", "ibv_health: n2 is a suspect by the log alone\n")
    assert accused(alone(text + "srun: error: n2: task 1: Killed\n")) == ""
    assert alone(text + "srun: error: n2: task 1: Killed\n")["first_to_exit"] == "n2"


def test_what_is_not_the_networks_has_no_suspect():
    text = run("explain", "--log=-", input=LINES[5][0]).stdout
    assert text.startswith("No suspect: the job failed, and not by the network") and "What to do: " in text


@pytest.mark.parametrize("line, outcome", [
    (LINES[5][0], "exited"), ("srun: error: n1: task 0: Exited with exit code 1", "exited"),
    ("[n1:70] Watchdog caught collective operation timeout", "hung")])
def test_a_host_that_failed_by_itself_is_not_blamed_for_its_peers_timeouts(line, outcome):
    document = alone(f"{line}\n" + edges((2, 1), (3, 1)))
    assert (document["suspects"], document["outcome"]) == ([], outcome)
    assert accused(alone(edges((2, 1), (3, 1)) + line)) == "silent_port:n1"


def test_a_requeued_jobs_last_run_counts():
    assert alone("\n".join([failure("n1", 2, 0), failure("n3", 2, 1), failure("n1", 5, 7200), failure("n3", 5, 7201)]))[
        "suspects"][0]["address"] == "10.1.0.5"


@pytest.fixture
def job(tmp_path):
    job = Job(tmp_path, counters=["duplicate_request"])
    job.address()
    return job


def test_the_records_bear_a_log_out_or_deny_it(job):
    job.run_until(412)
    log = job.log(failure("n1", 5), failure("n2", 5))
    suspect, = job.json(log)["suspects"]
    assert suspect["weak"] and "no timeouts on record" in " ".join(suspect["evidence"])
    job.time_out(400)
    suspect, = job.json(log)["suspects"]
    assert (suspect["host"], suspect["device"], suspect["weak"], suspect["log_alone"]) == ("n5", "mlx5_1", False, True)
    job[4].drop("mlx5_1", 400)
    assert [(it["cause"], it["log_alone"]) for it in job.json(log)["suspects"]] == [("link", False)]


def test_a_log_of_another_time_accuses_nobody(job):
    job.time_out(400)
    assert job.suspects(job.log(failure("n1", 5, 86400), failure("n2", 5, 86400))) == []


def test_a_peer_whose_process_left_first_is_no_suspect(job):
    for node in job:
        node.runs(1, 401 if node is job[4] else 431)
    job.time_out(404)
    for args in [job.log(failure("n1", 5), failure("n2", 5))], []:
        document = job.json(*args)
        assert (document["suspects"], document["outcome"], document["first_to_exit"]) == ([], "exited", "n5")


def test_duplicates_tell_the_ends_of_one_edge_apart(job):
    job.run_until(412)
    job[0].rise("mlx5_1", "local_ack_timeout_err", 400, 406, 1)
    log = job.log(failure("n1", 5))
    assert job.suspects(log) == [("silent_port", "n5", "mlx5_1"), ("silent_port", "n1", "mlx5_1")]
    job[0].rise("mlx5_1", "duplicate_request", 400, 406, 30)
    assert job.firm(log) == [("silent_port", "n1", "mlx5_1")]
    job[4].drop("mlx5_1", 400)
    assert job.suspects(log) == [("link", "n5", "mlx5_1")]


def test_an_instance_id_names_its_host(job):
    job[3].holds(1, "", "-", "boot", "", "id=1", "instance=i-0bb")
    assert job.suspects(job.log(LINES[15][0]))[0][:2] == ("silent_port", "n4")

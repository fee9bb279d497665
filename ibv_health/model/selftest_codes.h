/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The rows of finding_codes.h that come from moving data. */
/* clang-format off */
FINDING(DATA_CORRUPT, "data_corrupt", CRITICAL, NONE,
	"The device reported success for data that did not arrive intact. Take the node out of service.")
FINDING(SELFTEST_FAILED, "selftest_failed", CRITICAL, NONE,
	"See the kernel log, and run ibv_health doctor.")
FINDING(CABLES_CROSSED, "cables_crossed", CRITICAL, NONE,
	"One of the two hosts has its cables, or its devices' names, in another order. A test with a third host tells which, and so does ibv_health review.")
FINDING(RAIL_UNPAIRED, "rail_unpaired", CRITICAL, NONE,
	"Run ibv_health check on that host. If the hosts differ by design, name the ports to pair on both.")
FINDING(BANDWIDTH_LOW, "bandwidth_low", CRITICAL, NONE,
	"Check that the node is idle, the PCIe link with ibv_health doctor, and the error counters with ibv_health watch.")
FINDING(LATENCY_HIGH, "latency_high", CRITICAL, NONE,
	"Check that the node is idle, its power saving, and that the test may use CPUs of the adapter's NUMA node.")
FINDING(PEER_FAILED, "peer_failed", UNKNOWN, NONE,
	"This says nothing about the rails. See the output of the other end, and check the address, any firewall and IBV_HEALTH_TOKEN.")
FINDING(PEER_DISAGREES, "peer_disagrees", UNKNOWN, NONE,
	"Give the option at one end only, or the same value at both.")
FINDING(SELFTEST_INCOMPLETE, "selftest_incomplete", UNKNOWN, NONE,
	"Run it again with a longer --timeout. If it stops at the same step, the driver is stuck: see the kernel log.")
FINDING(RC_UNSUPPORTED, "rc_unsupported", UNKNOWN, NONE,
	"Try --transport ud, or a tool for its own transport: libfabric's fi_pingpong for EFA, rping for iWARP.")
FINDING(RAIL_SLOW, "rail_slow", WARNING, NONE,
	"On both hosts, compare this port's rate and PCIe link with its siblings' in ibv_health doctor, and see its error counters.")
FINDING(DATAGRAMS_LOST, "datagrams_lost", WARNING, NONE,
	"The receiver had room for each one, so the path dropped them: look for congestion, or a bad link.")
FINDING(DEFAULT_PKEY_FAILS, "default_pkey_fails", WARNING, NONE,
	"Put the jobs' partition at index 0, with indx0 in partitions.conf. Or have jobs name its index, as with NCCL_IB_PKEY, and test with --pkey.")
FINDING(CABLE_UNTESTED, "cable_untested", NOTICE, NONE,
	"To test the cable, use --listen here and --peer on another host.")
FINDING(GID_FALLBACK, "gid_fallback", NOTICE, NONE,
	"IPv4 between two netdevs of one host needs accept_local=1 and rp_filter 0 or 2 on both; jobs between hosts do not.")
FINDING(PEER_RELEASE_DIFFERS, "peer_release_differs", NOTICE, NONE,
	"They speak one protocol, but may judge the same results differently.")

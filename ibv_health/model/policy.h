/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What a host is held to: the configuration, with the command line over it. */
#ifndef IBV_HEALTH_MODEL_POLICY_H
#define IBV_HEALTH_MODEL_POLICY_H

#include "model/finding.h"

/* The format of the configuration file. */
#define CONFIG_VERSION 1

#define EXPECT_ALL_PORTS UINT64_MAX

/* 0 and NULL are no demand. */
struct minimums {
	uint64_t rate_mbps, lanes, mtu_bytes;
	const char *link_layer; /* one of LINK_LAYER_* */
};

/* A port that must be there and good. */
struct expected_port {
	char *device;
	uint32_t num;
	struct minimums minimums;
	/* What it had on the good node; 0 and NULL are no demand. */
	uint64_t mtu_bytes, netdev_mtu, pkey;
	char *bond_members;
	const char *ipoib;
};

struct expected_device {
	char *name;
	/* 0 and NULL are no demand. */
	char *firmware, *pci_address;
	double pcie_gts;
	uint64_t pcie_lanes;
};

struct gpu_row {
	char *name;
	uint64_t ports, rate_mbps;
};

/* It replaces the catalogue's limit for the counters that match. */
struct named_limit {
	char *glob;
	double count;
	uint64_t per_ms; /* 0 for a second */
	enum severity severity; /* SEVERITY_OK for a warning */
};

struct counter_limits {
	VEC(struct named_limit) named;
	double symbol_ber;
	uint64_t symbol_errors;
	double recoveries_per_minute;
	double rcv_errors_per_second;
	double discards_per_second;
	double loss_percent;
	double loss_per_second;
	uint64_t loss_events;
	double pcie_corrected_per_minute;
	double fec_ber;
	double pause_percent, ecn_percent;
	uint64_t temperature; /* 0 for each sensor's own limit */
};

struct flap_limits {
	uint64_t warning_ms;
	uint64_t window_ms;
	uint64_t critical_drops;
};

struct policy {
	uint64_t expect_ports; /* 0 for no expectation */
	/* A count from the command line replaces the list of expected ports. */
	bool count_is_forced;
	/* A flag outranks an expected port's minimum, which outranks these. */
	struct minimums minimums, forced;
	VEC(struct expected_port) ports;
	VEC(struct expected_device) devices;
	char *gpu;
	VEC(struct gpu_row) gpus;
	bool no_open;
	uint64_t log_window_ms;
	struct counter_limits counters;
	struct flap_limits flaps;
	enum severity severities[FINDING_CODES]; /* for report_finish() */
};

void policy_init(struct policy *policy);
void policy_free(struct policy *policy);

#endif

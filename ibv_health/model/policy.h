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
	char *device; /* a name or a glob, as is that of an expected device */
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
	double fec_ber, fec_block_ratio;
	double pause_percent, ecn_percent;
	uint64_t temperature; /* 0 for each sensor's own limit */
};

/* How long events last. */
struct lifetimes {
	uint64_t quiet_ms;
	uint64_t drop_ms, log_ms; /* 0 for the quiet time */
	uint64_t flaps_ms; /* the window in which drops add up */
};

static inline uint64_t lifetime_of_drop(const struct lifetimes *lifetimes)
{
	return lifetimes->drop_ms ?: lifetimes->quiet_ms;
}

static inline uint64_t lifetime_of_line(const struct lifetimes *lifetimes)
{
	return lifetimes->log_ms ?: lifetimes->quiet_ms;
}

/* What the command line says, which outranks the configuration. */
struct overrides {
	struct minimums minimums; /* over a [port] section's too */
	uint64_t ports; /* it replaces the list of expected ports */
	char *gpu;
	bool no_open;
	bool never_opens; /* so it cannot judge an MTU, and does not try */
};

struct policy {
	struct overrides given;
	uint64_t expect_ports; /* 0 for no expectation */
	struct minimums minimums; /* an expected port's outrank these */
	VEC(struct expected_port) ports;
	VEC(struct expected_device) devices;
	char *gpu;
	VEC(struct gpu_row) gpus;
	bool no_open;
	struct counter_limits counters;
	struct lifetimes lifetimes;
	uint64_t critical_drops;
	enum severity severities[FINDING_CODES]; /* for report_finish() */
};

void policy_init(struct policy *policy);
/* Forgets the configuration, and keeps what was given. */
void policy_reset(struct policy *policy);
/* After the configuration is read: lets what was given override it. */
void policy_apply_given(struct policy *policy);

/* Where top makes no demand, that of below. */
struct minimums minimums_overlay(struct minimums top, struct minimums below);
/*
 * All the sections that match, laid over each other: globs in their order, then
 * the name itself. The strings are borrowed, and the name is NULL if none matches.
 */
struct expected_port policy_for_port(const struct policy *policy,
				     const char *device, uint32_t num);
struct expected_device policy_for_device(const struct policy *policy,
					 const char *name);
void policy_free(struct policy *policy);

#endif

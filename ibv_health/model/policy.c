// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The defaults of a policy, and what it asks of one port or device. */
#include <fnmatch.h>

#include "base/clock.h"
#include "model/policy.h"
#include "model/selection.h"

void policy_init(struct policy *policy)
{
	*policy = (struct policy){
		.counters = {
			.symbol_ber = 1e-12,
			.symbol_errors = 10,
			.recoveries_per_minute = 5,
			.rcv_errors_per_second = 10,
			.discards_per_second = 100,
			.loss_percent = 0.5,
			.loss_per_second = 10,
			.loss_events = 50,
			.pcie_corrected_per_minute = 100,
			.fec_ber = 1e-5,
			.fec_block_ratio = 1e-10,
			.pause_percent = 50,
			.ecn_percent = 50,
		},
		.lifetimes = {
			.quiet_ms = 10 * MINUTE_MS,
			.flaps_ms = 12 * HOUR_MS,
		},
		.critical_drops = 3,
	};
}

void policy_reset(struct policy *policy)
{
	struct overrides given = policy->given;

	policy->given.gpu = NULL;
	policy_free(policy);
	policy_init(policy);
	policy->given = given;
}

void policy_apply_given(struct policy *policy)
{
	const struct overrides *given = &policy->given;

	policy->expect_ports = given->ports ?: policy->expect_ports;
	policy->no_open |= given->no_open;
	if (given->gpu)
		xreplace(&policy->gpu, given->gpu);
	if (!given->never_opens)
		return;
	policy->minimums.mtu_bytes = 0;
	vec_for_each(port, &policy->ports)
		port->minimums.mtu_bytes = port->mtu_bytes = 0;
}

struct minimums minimums_overlay(struct minimums top, struct minimums below)
{
	return (struct minimums){
		.rate_mbps = top.rate_mbps ?: below.rate_mbps,
		.lanes = top.lanes ?: below.lanes,
		.mtu_bytes = top.mtu_bytes ?: below.mtu_bytes,
		.link_layer = top.link_layer ?: below.link_layer,
	};
}

static bool title_matches(const char *title, const char *name, bool exactly)
{
	if (!strcmp(title, name))
		return exactly;
	return !exactly && name_is_glob(title) && !fnmatch(title, name, 0);
}

struct expected_port policy_for_port(const struct policy *policy,
				     const char *device, uint32_t num)
{
	struct expected_port all = { .num = num };

	for (int exactly = 0; exactly <= 1; exactly++) {
		vec_for_each(one, &policy->ports) {
			if (one->num != num ||
			    !title_matches(one->device, device, exactly))
				continue;
			all.device = one->device;
			all.minimums =
				minimums_overlay(one->minimums, all.minimums);
			all.mtu_bytes = one->mtu_bytes ?: all.mtu_bytes;
			all.netdev_mtu = one->netdev_mtu ?: all.netdev_mtu;
			all.pkey = one->pkey ?: all.pkey;
			all.bond_members =
				one->bond_members ?: all.bond_members;
			all.ipoib = one->ipoib ?: all.ipoib;
		}
	}
	return all;
}

struct expected_device policy_for_device(const struct policy *policy,
					 const char *name)
{
	struct expected_device all = {};

	for (int exactly = 0; exactly <= 1; exactly++) {
		vec_for_each(one, &policy->devices) {
			if (!title_matches(one->name, name, exactly))
				continue;
			all.name = one->name;
			all.firmware = one->firmware ?: all.firmware;
			all.pci_address = one->pci_address ?: all.pci_address;
			if (one->pcie_gts > 0)
				all.pcie_gts = one->pcie_gts;
			all.pcie_lanes = one->pcie_lanes ?: all.pcie_lanes;
		}
	}
	return all;
}

void policy_free(struct policy *policy)
{
	vec_for_each(limit, &policy->counters.named)
		free(limit->glob);
	vec_free(&policy->counters.named);
	vec_for_each(port, &policy->ports) {
		free(port->device);
		free(port->bond_members);
	}
	vec_free(&policy->ports);
	vec_for_each(device, &policy->devices) {
		free(device->name);
		free(device->firmware);
		free(device->pci_address);
	}
	vec_free(&policy->devices);
	vec_for_each(gpu, &policy->gpus)
		free(gpu->name);
	vec_free(&policy->gpus);
	xreplace(&policy->gpu, NULL);
	xreplace(&policy->given.gpu, NULL);
}

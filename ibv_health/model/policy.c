// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The defaults of a policy. */
#include "model/policy.h"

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
			.pause_percent = 50,
			.ecn_percent = 50,
		},
		.log_window_ms = 10 * 60 * 1000,
		.flaps = {
			.warning_ms = 10 * 60 * 1000,
			.window_ms = 12 * 3600 * 1000,
			.critical_drops = 3,
		},
	};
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
}

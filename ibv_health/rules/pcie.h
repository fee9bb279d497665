/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Holds each PCIe link on the way to an adapter to what both of its ends can do. */
#ifndef IBV_HEALTH_RULES_PCIE_H
#define IBV_HEALTH_RULES_PCIE_H

#include "rules/rule_input.h"

/* The minimum rate of a port that the node needs. */
struct pcie_need {
	const struct device *device;
	uint64_t mbps;
};

struct pcie_needs {
	struct pcie_need *at;
	size_t len, cap;
};

/* Whether a link on the way to the device is degraded to below that rate. */
bool pcie_starves(const struct device *device, uint64_t mbps);
/* A degraded link is critical if it cannot carry one of the needs. */
void judge_pcie(const struct rule_input *input, const struct pcie_needs *needs);
/* The ports that are faster than a link on their way could ever be. */
void judge_pcie_slots(const struct rule_input *input);
/* Returns how many links there are, and how many of them show enough to be judged. */
size_t count_pcie_links(const struct host *host, size_t *compared);

#endif

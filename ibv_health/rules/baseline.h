/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Holds adapters and ports to what the configuration says that a good node has. */
#ifndef IBV_HEALTH_RULES_BASELINE_H
#define IBV_HEALTH_RULES_BASELINE_H

#include "rules/rule_input.h"

void judge_adapters(const struct rule_input *input);
void judge_settings(const struct rule_input *input, const struct device *device,
		    const struct port *port,
		    const struct expected_port *expected);

/* The adapter's own link; all of it is unknown if it has none. */
const struct pcie_hop *device_pcie_link(const struct device *device);
/* "eth0 eth1", for the caller to free; empty if the port is no bond. */
char *bond_member_list(const struct port *port);

#endif

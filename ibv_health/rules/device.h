/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges what concerns a whole device, or a device that should be there. */
#ifndef IBV_HEALTH_RULES_DEVICE_H
#define IBV_HEALTH_RULES_DEVICE_H

#include "rules/port.h"
#include "rules/rule_input.h"

/* Returns the fault that all of its ports share, or FAULT_NONE. */
enum port_fault judge_device(const struct host *host, bool expected,
			     const struct device *device,
			     struct report *report);
/* The host's own sources that are late or lost, and devices that were stuck. */
void judge_host_sources(const struct host *host, const struct sample *sample,
			struct report *report);
/* What a port, or with none a device, gave before and no longer does. */
void judge_lost_sources(const struct rule_input *input,
			const struct device *device, const struct port *port,
			const struct port_sample *ps);
/* PCI functions that have no RDMA device. */
void judge_pci(const struct host *host, struct report *report);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges what concerns a whole device, or a device that should be there. */
#ifndef IBV_HEALTH_RULES_DEVICE_H
#define IBV_HEALTH_RULES_DEVICE_H

#include "model/selection.h"
#include "rules/port.h"

/* Returns the fault that all of its ports share, or FAULT_NONE. */
enum port_fault judge_device(const struct host *host,
			     const struct device *device,
			     struct report *report);
void judge_firmware(const struct host *host, const struct policy *policy,
		    struct report *report);
void judge_late_sources(const struct host *host, struct report *report);
/* PCI functions that have no RDMA device. */
void judge_pci(const struct host *host, struct report *report);

#endif

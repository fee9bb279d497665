/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges one port against its minimums, through libibverbs' own evaluation. */
#ifndef IBV_HEALTH_RULES_PORT_H
#define IBV_HEALTH_RULES_PORT_H

#include "model/host.h"
#include "model/policy.h"

/* Why a port is not good. */
enum port_fault {
	FAULT_NONE,
	FAULT_DOWN,
	FAULT_DISABLED,
	FAULT_NOT_ACTIVE,
	FAULT_SLOW,
	FAULT_NARROW,
	FAULT_MTU,
	FAULT_LINK_LAYER,
	FAULT_NO_ROCE,
	FAULT_UNUSABLE, /* its device cannot be opened */
	FAULT_UNREAD,
	FAULTS
};

/* Adds a finding for each member that does not work. */
void judge_bond(const struct device *device, const struct port *port,
		struct report *report);
/*
 * Adds its findings at their default severity, and returns the main fault. The
 * host, which may be NULL, has the ports to compare it with.
 */
enum port_fault judge_port(const struct host *host, const struct device *device,
			   const struct port *port,
			   const struct minimums *minimums,
			   struct report *report);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The verdict on a port's facts, shared by libibverbs and ibv_health. */
#ifndef PORT_HEALTH_EVALUATE_H
#define PORT_HEALTH_EVALUATE_H

#include <stdbool.h>

#include "port_health.h"

/* PortInfo:PortPhysicalState, which verbs.h does not name. */
enum port_phys_state {
	PORT_PHYS_SLEEP = 1,
	PORT_PHYS_POLLING,
	PORT_PHYS_DISABLED,
	PORT_PHYS_TRAINING,
	PORT_PHYS_LINK_UP,
	PORT_PHYS_ERROR_RECOVERY,
	PORT_PHYS_TEST,
};

/* What the verdict needs beyond the facts in struct ibv_port_health. */
struct port_health_traits {
	/* The link state, rate and width are constants of the driver (EFA). */
	bool nominal_link;
	/* The port is InfiniBand, and lid was read. */
	bool has_lid;
	uint32_t lid;
};

/* Sets status, checked and failed from the other members of health. */
void port_health_evaluate(struct ibv_port_health *health,
			  const struct port_health_traits *traits,
			  const struct ibv_port_health_expect *expect);

#endif

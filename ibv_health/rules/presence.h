/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reports the devices and ports that should be there, and are not. */
#ifndef IBV_HEALTH_RULES_PRESENCE_H
#define IBV_HEALTH_RULES_PRESENCE_H

#include "rules/exam.h"

struct expected_ports {
	struct expected_port *at;
	size_t len, cap;
};

/* What the count of good ports came to. */
struct tally {
	bool expected; /* some count, or some port, is */
	bool shortfall;
};

/* named are the policy's ports that the exam is about. */
void judge_presence(const struct exam *exam, const struct expected_ports *named,
		    struct tally tally);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reports the devices and ports that should be there, and are not. */
#ifndef IBV_HEALTH_RULES_MISSING_PORTS_H
#define IBV_HEALTH_RULES_MISSING_PORTS_H

#include "rules/rule_input.h"

/* What the count of good ports came to. */
struct count_outcome {
	bool expected; /* some count, or some port, is */
	bool shortfall;
};

/* Whether the input is about that [port] section. */
bool section_applies(const struct rule_input *input,
		     const struct expected_port *section);
void judge_missing_ports(const struct rule_input *input,
			 struct count_outcome tally);

/* Whether a host without devices shows no sign that it should have any. */
bool lacks_adapter(const struct host *host, const struct sample *sample);

#endif

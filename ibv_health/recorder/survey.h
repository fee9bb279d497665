/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Lists the lasting facts that one reading of a host shows. */
#ifndef IBV_HEALTH_RECORDER_SURVEY_H
#define IBV_HEALTH_RECORDER_SURVEY_H

#include "model/finding.h"
#include "model/host.h"
#include "model/lasting_fact.h"

/* Their times are left for the caller to fill in. */
void survey_host(const struct host *host, const struct report *verdict,
		 struct lasting_facts *all);

#endif

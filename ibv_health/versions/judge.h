/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Findings about the libraries that running processes use. */
#ifndef IBV_HEALTH_VERSIONS_JUDGE_H
#define IBV_HEALTH_VERSIONS_JUDGE_H

#include "model/finding.h"
#include "model/host.h"

void judge_versions(const struct host *host, struct report *report);

#endif

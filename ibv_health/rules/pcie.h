/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Holds each PCIe link on the way to an adapter to what both of its ends can do. */
#ifndef IBV_HEALTH_RULES_PCIE_H
#define IBV_HEALTH_RULES_PCIE_H

#include "rules/exam.h"

void judge_pcie(const struct exam *exam);
/* And how many of them show enough to be judged. */
size_t count_pcie_links(const struct host *host, size_t *compared);

#endif

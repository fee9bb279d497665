/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads the efa driver's table of library versions, in DEVICE/host_info/. */
#ifndef IBV_HEALTH_COLLECT_EFA_H
#define IBV_HEALTH_COLLECT_EFA_H

#include "model/efa.h"

/*
 * Returns a table for each of host->devices, in their order, within the
 * timeout. The host must have been read with COLLECT_TOPOLOGY.
 */
struct efa_table *efa_collect(const struct host *host, uint64_t timeout_ms);
void efa_tables_free(struct efa_table *tables, size_t count);

/* Adds the rows of the file "versions", cutting it up. False if one is bad. */
bool efa_parse_rows(char *text, struct efa_table *table);

#endif

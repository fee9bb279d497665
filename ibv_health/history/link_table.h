/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A month of links by day as a table; Documentation/history-format.md describes it. */
#ifndef IBV_HEALTH_HISTORY_LINK_TABLE_H
#define IBV_HEALTH_HISTORY_LINK_TABLE_H

#include "history/link_days.h"

#define LINK_TABLE_MAGIC "ibv_health-links"
#define LINK_TABLE_VERSION 1
#define LINK_TABLE_MAX_SIZE (64 << 20)

/* Sorts the rows, and prints them all. */
void link_table_print(FILE *out, struct link_days *days);
/*
 * Hands over the rows of a table, and cuts its text up. Returns 0; EPROTO if a later
 * release wrote it; or EBADMSG if it is damaged, with the rows that are not.
 */
int link_table_read(char *text, link_day_fn *take, void *context);

#endif

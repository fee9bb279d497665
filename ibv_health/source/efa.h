/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Parses the efa driver's table of library versions. */
#ifndef IBV_HEALTH_SOURCE_EFA_H
#define IBV_HEALTH_SOURCE_EFA_H

#include "model/setup.h"

/* Adds the rows of the file "versions", cutting it up. False if one is bad. */
bool efa_parse_rows(char *text, struct efa_table *table);
/* Fills in setup->efa. False for another driver's device. */
bool efa_read_table(const char *device, struct device_setup *setup);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Parsers for the values in sysfs. What does not parse is unknown. */
#ifndef IBV_HEALTH_SOURCE_VALUES_H
#define IBV_HEALTH_SOURCE_VALUES_H

#include "model/host.h"

/* "75" or "0x4b", with white space around it at most. */
struct number value_number(const char *text);
struct number value_u32(const char *text);
/* "4: ACTIVE" */
struct number value_code(const char *text);
/* "946d:ae03:00cd:e72c" */
struct number value_guid(const char *text);
/* The port's GUID: the lower half of a GID. */
struct number value_gid_guid(const char *text);
/* "400 Gb/sec (4X NDR)", or ibstat's "40 (FDR10)": rate, lanes and speed. */
bool value_rate(const char *text, struct port *port);
/* "0000:3b:00.0" */
bool value_is_pci_address(const char *text);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A port's or a host's address, in one spelling: "37" for a LID, or inet_ntop()'s. */
#ifndef IBV_HEALTH_MODEL_ADDRESS_H
#define IBV_HEALTH_MODEL_ADDRESS_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Takes a LID, a GID or an IP address as programs print them: "lid 0x25",
 * "10.0.0.5<43210>", "[fe80::1%ib0]:18515". NULL if it is none of these.
 */
char *address_parse(const char *text);
/* A recorded address may also be a range of LIDs, as "32-39". */
bool address_matches(const char *recorded, const char *address);
/* The two halves of a GID. False, with zeros, for any other address. */
bool address_split_gid(const char *address, uint64_t *prefix, uint64_t *guid);
/* "lid", "gid" or "ip"; an IPv6 address counts as a GID. */
const char *address_type(const char *address);
/* Whether two names are one host's: a scheduler calls n1.example "n1". */
bool host_names_match(const char *a, const char *b);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Test data that can be checked without a second copy. */
#ifndef IBV_HEALTH_SELFTEST_PATTERN_H
#define IBV_HEALTH_SELFTEST_PATTERN_H

#include <stddef.h>
#include <stdint.h>

/*
 * The bytes depend on the seed and on their position, and none is zero, so a
 * cleared buffer shows each byte that was lost or put in another place.
 */
void pattern_fill(uint8_t *bytes, size_t len, uint64_t seed);
/* Returns the offset of the first wrong byte, or len. */
size_t pattern_check(const uint8_t *bytes, size_t len, uint64_t seed);

#endif

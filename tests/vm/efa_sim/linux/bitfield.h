/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the driver's headers expect from the kernel; they include this name. */
#ifndef EFA_SIM_BITFIELD_H
#define EFA_SIM_BITFIELD_H

#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
#define BIT(n) (1ULL << (n))
#define GENMASK(hi, lo) ((BIT(hi) << 1) - BIT(lo))
#define FIELD_GET(mask, reg) (((reg) & (mask)) >> __builtin_ctzll(mask))
#define FIELD_PREP(mask, val) (((u64)(val) << __builtin_ctzll(mask)) & (mask))

#endif

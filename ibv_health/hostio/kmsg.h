/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads the records of the kernel's log, without consuming any. */
#ifndef IBV_HEALTH_HOSTIO_KMSG_H
#define IBV_HEALTH_HOSTIO_KMSG_H

#include <stdio.h>

#include "model/number.h"

struct kmsg_record {
	uint64_t sequence, time_ms;
	unsigned int level;
	const char *text;
	const char *device; /* as "0000:3b:00.0" or "mlx5_0", or NULL */
};

/* Returns whether the record is of use, and so belongs in a snapshot. */
typedef bool kmsg_take_fn(void *context, const struct kmsg_record *record);

/*
 * Gives the records that the kernel itself wrote. *log starts as NULL, and keeps
 * the place in a live log for the next call. Returns 0 or a positive errno.
 */
int kmsg_read(FILE **log, kmsg_take_fn *take, void *context);
/* The time on the log's clock. */
struct number kmsg_now_ms(void);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Disk space that the recorder holds, to spend on faults once the disk is full. */
#ifndef IBV_HEALTH_HISTORY_RESERVE_H
#define IBV_HEALTH_HISTORY_RESERVE_H

#include <stdbool.h>
#include <stdint.h>

/* Set fd to -1, and zero the rest. */
struct reserve {
	int fd;
	uint64_t size, full_size;
};

/* Takes up to so much, but little of what is free; or adopts what a last run left. */
void reserve_take(struct reserve *reserve, int dir, uint64_t most);
/* Gives up enough for a write of that length. False if nothing is left. */
bool reserve_spend(struct reserve *reserve, uint64_t len);
/* Takes back what was spent. False if the disk is still too full. */
bool reserve_refill(struct reserve *reserve);
/* With keep, it stays for the next run. */
void reserve_end(struct reserve *reserve, int dir, bool keep);

#endif

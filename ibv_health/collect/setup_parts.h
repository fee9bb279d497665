/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The readers behind setup_collect(). They run in the reading process. */
#ifndef IBV_HEALTH_COLLECT_SETUP_PARTS_H
#define IBV_HEALTH_COLLECT_SETUP_PARTS_H

#include "hostio/hostfs.h"
#include "model/setup.h"

/* setup_device.c */
void setup_read_device(const struct setup *setup, const struct device *device,
		       struct device_setup *result);
/* An absolute path; ABSENT only if its absence is known to be real. */
enum presence setup_presence(const char *path, bool absence_is_real);

/* setup_pcie.c */
void setup_read_hops(const struct hostdir *dir, struct device_setup *result);

/* setup_library.c */
void setup_read_library(struct library *library);

/* setup_process.c */
void setup_read_ibstat(struct setup *setup);
void setup_read_process(struct setup *setup);
/* Reads a file of up to 1 MiB; NULL if it cannot. */
char *setup_read_text(const char *path);

#endif

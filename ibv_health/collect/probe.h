/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads one device over and over, on one thread of the sampling process. */
#ifndef IBV_HEALTH_COLLECT_PROBE_H
#define IBV_HEALTH_COLLECT_PROBE_H

#include "collect/wire.h"
#include "hostio/hostfs.h"
#include "model/selection.h"

struct probe;

/* Takes over dir. Only probe_read() can get stuck. */
struct probe *probe_new(struct hostdir dir, const struct selection *selection);
/* Returns whether more than the counters' values may have changed. */
bool probe_read(struct probe *probe, const char *name);
struct device *probe_device(struct probe *probe);
void probe_free(struct probe *probe);

/* Carries the whole device, or else the values of its counters alone. */
void probe_carry(struct wire *wire, struct device *device, bool whole);

#endif

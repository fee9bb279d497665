/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The code behind each row of model/source_list.h, and the freeing of a host. */
#ifndef IBV_HEALTH_SOURCE_TABLE_H
#define IBV_HEALTH_SOURCE_TABLE_H

#include "model/host.h"
#include "source/fields.h"

struct read_context;

struct source {
	/* In the reading process, on any thread. It may block for ever. */
	void (*read)(struct read_context *ctx);
	/* In the struct of its scope. The counters that it adds need none. */
	const struct field *fields;
	/* After each round, with all sources in: what follows from several. */
	void (*relate)(struct host *host);
};

#define SOURCE(id, name, ...) extern const struct source source_##name;
#include "model/source_list.h"
#undef SOURCE

extern const struct source *const sources[SOURCES];

/* Clears what those sources filled in; all must be of the owner's scope. */
void sources_clear(source_set set, void *owner);

void port_free(struct port *port);
/* Forgets what the device and its ports said, but not its name or its setup. */
void device_forget(struct device *device);
void device_free(struct device *device);
void host_free(struct host *host);
void hosts_free(struct hosts *hosts);

#endif

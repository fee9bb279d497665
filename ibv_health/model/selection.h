/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which devices and ports a command is about. A zeroed one takes them all. */
#ifndef IBV_HEALTH_MODEL_SELECTION_H
#define IBV_HEALTH_MODEL_SELECTION_H

#include "base/vec.h"
#include "model/number.h"

struct selector {
	char *device;
	struct number port; /* unknown: every port */
};

struct selection {
	VEC(struct selector) only;
	struct strings exclude; /* globs */
};

/* Parses DEVICE or DEVICE/PORT. On success the caller frees the name. */
bool selector_parse(const char *text, struct selector *selector);

bool selection_excludes(const struct selection *selection, const char *device);
bool selection_has_device(const struct selection *selection,
			  const char *device);
bool selection_has_port(const struct selection *selection, const char *device,
			uint32_t port);
void selection_free(struct selection *selection);

#endif

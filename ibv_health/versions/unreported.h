/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Why opens of an EFA device brought no version. The driver cannot tell. */
#ifndef IBV_HEALTH_VERSIONS_UNREPORTED_H
#define IBV_HEALTH_VERSIONS_UNREPORTED_H

#include "model/efa.h"
#include "model/host.h"
#include "model/json.h"

/* What is known of the libefa in a process that had the device open. */
struct efa_library {
	bool seen, mapped;
	struct number patched;
	const char *release, *job, *scheduler; /* each may be NULL */
};

/* Adds the reason that it gives, if any, unless that is there. */
void unreported_add_holder(struct strings *reasons, struct efa_library library);
/* After the holders: adds what else it may be, or takes all out if none went unreported. */
void unreported_finish(struct strings *reasons, struct efa_opens opens);
/* Both of those, for the device's holders as they are now. */
void unreported_explain(struct strings *reasons,
			const struct device_setup *setup);

void unreported_print(FILE *out, const struct strings *reasons);
void unreported_put_json(struct json_object *object, struct efa_opens opens,
			 const struct strings *reasons);

#endif

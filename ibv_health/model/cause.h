/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What can kill a job. */
#ifndef IBV_HEALTH_MODEL_CAUSE_H
#define IBV_HEALTH_MODEL_CAUSE_H

/* On one device, each of the first five can bring about those after it. */
enum cause {
	CAUSE_PCIE,
	CAUSE_ADAPTER,
	CAUSE_LINK,
	CAUSE_CONGESTION,
	CAUSE_SILENT_PORT,
	CAUSE_HOST,
	CAUSE_FABRIC,
	CAUSE_SLOW_PORT,
	CAUSE_LOSSY_PORT,
	CAUSE_PATH,
	CAUSE_NONE, /* an effect, such as a timeout */
};

/* NULL for CAUSE_NONE, which is also what an unknown name gives. */
const char *cause_name(enum cause cause);
enum cause cause_from_name(const char *name);
const char *cause_advice(enum cause cause);

#endif

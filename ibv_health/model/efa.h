/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the efa driver says of version reporting: Documentation/host-info.md. */
#ifndef IBV_HEALTH_MODEL_EFA_H
#define IBV_HEALTH_MODEL_EFA_H

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"

/* The format of host_info/ that we can read. */
#define EFA_TABLE_FORMAT 1

struct efa_row {
	char *version; /* or "(unreported)", "(invalid)" or "(other)" */
	uint64_t opens, live;
	char *status; /* NULL in those three rows */
};

enum efa_read {
	EFA_NOT_EFA, /* another driver's device */
	EFA_UNREADABLE,
	EFA_NO_TABLE,
	EFA_READ,
};

struct efa_table {
	enum efa_read read;
	char *problem; /* with EFA_UNREADABLE */
	/* With EFA_NO_TABLE */
	bool out_of_tree;
	char *source_dir; /* of the loaded module's version, if it is on the host */
	/* With EFA_READ */
	char *state;
	uint64_t error; /* the errno of the send that failed */
	struct strings sent; /* oldest first */
	VEC(struct efa_row) rows;
};

/* Contexts that were created, and those of them that brought no usable version. */
struct efa_opens {
	uint64_t all, unreported, invalid;
};

struct efa_opens efa_count_opens(const struct efa_table *table);
void efa_opens_add(struct efa_opens *sum, struct efa_opens more);
/* Makes "2 of 3 opens were not reported"; NULL if all were. */
char *efa_describe_opens(struct efa_opens opens);

/* The one step that keeps versions from reaching the device. */
enum efa_step {
	EFA_STEP_NONE, /* reporting works */
	EFA_STEP_UNKNOWN,
	EFA_STEP_STOCK_DRIVER,
	EFA_STEP_PARAMETER_OFF,
	EFA_STEP_FEATURE_ABSENT,
	EFA_STEP_DEVICE_ERROR,
	EFA_STEP_CAPPED,
	/* The driver would send, but no library has reported a version. */
	EFA_STEP_NO_REPORT,
};

enum efa_step efa_missing_step(const struct efa_table *table);
/* "stock_driver"; NULL for EFA_STEP_NONE. */
const char *efa_step_name(enum efa_step step);
/* What the step of that name, or of none, means. */
const char *efa_step_message(const char *name);
/* Makes a line that says what to do about it; NULL if there is nothing to do. */
char *efa_advise(const struct efa_table *table);
/* Makes a line that names the missing step, or says what the device was sent. */
char *efa_describe(const struct efa_table *table);

#endif

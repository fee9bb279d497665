/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Findings, and the report that holds them with its verdict. */
#ifndef IBV_HEALTH_MODEL_FINDING_H
#define IBV_HEALTH_MODEL_FINDING_H

#include "base/vec.h"
#include "model/number.h"
#include "model/role.h"
#include "model/source.h"

/* In rising order of rank. */
enum severity {
	SEVERITY_OK, /* a status only; no finding has it */
	SEVERITY_NOTICE,
	SEVERITY_WARNING,
	SEVERITY_UNKNOWN,
	SEVERITY_CRITICAL,
};

enum finding_code {
#define FINDING(id, ...) FINDING_##id,
#include "model/finding_codes.h"
#undef FINDING
	FINDING_CODES
};

struct finding {
	enum finding_code code;
	enum severity severity;
	char *device; /* NULL for the whole host */
	struct number port;
	char *counter; /* or NULL */
	char *function; /* the address of a PCI function, or NULL */
	source_set sources; /* that could not be read */
	const char *step; /* of doctor */
	uint64_t seen_ms; /* of a rise, on CLOCK_BOOTTIME */
	char *message; /* what was found and what was expected */
	char *advice; /* the likely cause and what to do */
};

struct report {
	VEC(struct finding) findings;
	/* Set by report_finish(); never SEVERITY_NOTICE. */
	enum severity status;
	/* Ports that were judged, and those of them that are good. */
	unsigned int ports, good_ports;
	unsigned int left_out[PORT_ROLES]; /* of the count, by role */
};

const char *severity_name(enum severity severity);
/* The Nagios exit status. */
int severity_exit_status(enum severity severity);
const char *finding_code_name(enum finding_code code);

/*
 * Adds a finding with its code's default severity and advice, which the caller
 * may change through the result until the next one is added.
 */
struct finding *report_add(struct report *report, enum finding_code code,
			   const char *device, struct number port,
			   const char *fmt, ...) PRINTF(5, 6);
void finding_advise(struct finding *finding, const char *fmt, ...) PRINTF(2, 3);
/* Each makes a string: "mlx5_0/1" or "", and "mlx5_0/1: message". */
char *finding_place(const struct finding *finding);
char *finding_line(const struct finding *finding);

/*
 * Applies the configured severities (SEVERITY_OK leaves a code as it is),
 * sorts the worst finding first and sets the status.
 */
void report_finish(struct report *report,
		   const enum severity configured[FINDING_CODES]);
void finding_free(struct finding *finding);
void report_free(struct report *report);

#endif

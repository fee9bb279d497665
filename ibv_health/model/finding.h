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

/* How a fault ends. */
enum lifetime {
	LIFETIME_STATE, /* when a reading shows it gone */
	LIFETIME_EVENT, /* after a quiet time */
	LIFETIME_GIVEN_UP, /* at the device's recovery, its next probe or a reboot */
};

struct finding {
	enum finding_code code;
	enum severity severity;
	char *device; /* NULL for the whole host */
	struct number port;
	char *counter; /* or NULL */
	/* What else tells it from others of its code and place, or NULL. */
	char *subject;
	source_set sources; /* that could not be read */
	enum doctor_step step;
	char *message; /* what was found and what was expected */
	char *advice; /* the likely cause and what to do */
	/* By a topology, if there is one; no fault keeps them. */
	char *switch_name, *switch_port;
	const char *switch_doubt;

	enum lifetime lifetime;
	/* Its absence counts only in a round that has read these sources. */
	source_set rests_on;
	uint64_t since_ms; /* since the epoch; 0 if nothing remembers that */
	uint64_t until_ms; /* when an event ends, on CLOCK_BOOTTIME */
	bool has_lasted; /* a round that was over before this one found it too */
	bool is_unread; /* it stands only because this round could not look */
};

struct report {
	VEC(struct finding) findings;
	/* Set by report_finish(); never SEVERITY_NOTICE. */
	enum severity status;
	/* Ports that were judged, and those of them that are good. */
	unsigned int ports, good_ports;
	unsigned int left_out[PORT_ROLES]; /* of the count, by role */
	uint64_t boot_ms; /* when the host was read */
	struct strings config_files; /* those that applied */
};

const char *severity_name(enum severity severity);
/* The Nagios exit status. */
int severity_exit_status(enum severity severity);
const char *finding_code_name(enum finding_code code);
/* Each returns false for a name that is not known. */
bool severity_from_name(const char *name, enum severity *severity);
bool finding_code_from_name(const char *name, enum finding_code *code);
/* The step of doctor that a code belongs to, unless its rule says otherwise. */
enum doctor_step finding_code_step(enum finding_code code);

/*
 * Adds a finding with its code's default severity and advice, which the caller
 * may change through the result until the next one is added.
 */
struct finding *report_add(struct report *report, enum finding_code code,
			   const char *device, struct number port,
			   const char *fmt, ...) PRINTF(5, 6);
void finding_advise(struct finding *finding, const char *fmt, ...) PRINTF(2, 3);
struct finding finding_copy(const struct finding *finding);
/* Whether both are about the same thing, whatever their words and severities. */
bool finding_same(const struct finding *a, const struct finding *b);
/* The first that is the same as key, or NULL. */
struct finding *report_find(const struct report *report,
			    const struct finding *key);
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

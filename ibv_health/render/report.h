/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A report as text, for a person or for a scheduler's drain reason. */
#ifndef IBV_HEALTH_RENDER_REPORT_H
#define IBV_HEALTH_RENDER_REPORT_H

#include "model/finding.h"
#include "model/host.h"

/* The first line is at most this long, which suits a drain reason. */
#define REPORT_SUMMARY_MAX 120
/* With its newline, a short line fits node-problem-detector's 80 bytes. */
#define REPORT_SHORT_MAX 79

/* The severity in capitals, coloured if asked. */
void report_print_severity(FILE *out, enum severity severity, bool colour);
/* The worst finding, shortened to fit, or all_well if the status is ok. */
char *report_summary(const struct report *report, const char *all_well);
/* "STATUS: " and that, on one line. */
void report_print_summary(FILE *out, const struct report *report,
			  const char *all_well, bool colour);
/* "STATUS: " and the text, or the summary, as one short line. */
void report_print_short(FILE *out, enum severity status, const char *text);
void report_print_short_summary(FILE *out, const struct report *report,
				const char *all_well);
/* What follows "It clears", for the caller to free. */
char *report_describe_end(const struct report *report,
			  const struct finding *finding);
/* Each finding, with its advice under it. */
void report_print_findings(FILE *out, const struct report *report, bool colour);

/* What check says when all is well: "8 good ports (up: 8 at 400 Gb/s)". */
char *report_describe_ports(const struct report *report,
			    const struct host *host);
/* One line that is the same on hosts that are alike: no GUIDs or counts. */
char *report_brief(const struct report *report, const struct host *host);
/* The same without its "STATUS: ". */
char *report_brief_details(const struct report *report,
			   const struct host *host);
/* A line about the ports that were not counted, if there are any. */
void report_print_left_out(FILE *out, const struct report *report);

#endif

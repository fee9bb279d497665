// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A report as text, for a person or for a scheduler's drain reason. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "render/report.h"

static const struct {
	const char *word, *colour;
} severities[] = {
	[SEVERITY_OK] = { "OK", "32" },
	[SEVERITY_NOTICE] = { "NOTICE", "36" },
	[SEVERITY_WARNING] = { "WARNING", "33" },
	[SEVERITY_UNKNOWN] = { "UNKNOWN", "35" },
	[SEVERITY_CRITICAL] = { "CRITICAL", "1;31" },
};

void report_print_severity(FILE *out, enum severity severity, bool colour)
{
	if (colour)
		fprintf(out, "\033[%sm%s\033[0m", severities[severity].colour,
			severities[severity].word);
	else
		fputs(severities[severity].word, out);
}

/* Takes over text. Cuts between characters, and marks the cut. */
static char *shorten(char *text, size_t max)
{
	char *printable = text_printable(text);
	size_t len = max - strlen("...");

	free(text);
	/* Nagios would take what follows a bar as performance data. */
	for (char *bar = printable; (bar = strchr(bar, '|'));)
		*bar = '/';
	if (strlen(printable) > max) {
		while ((printable[len] & 0xc0) == 0x80)
			len--;
		memcpy(printable + len, "...", sizeof("..."));
	}
	return printable;
}

char *report_summary(const struct report *report, const char *all_well)
{
	size_t room = REPORT_SUMMARY_MAX - strlen("CRITICAL: "), serious = 0;
	char more[FORMAT_SIZE] = "", *worst, *summary;

	if (report->status == SEVERITY_OK)
		return shorten(xstrdup(all_well), room);
	vec_for_each(finding, &report->findings)
		serious += finding->severity > SEVERITY_NOTICE;
	/* A shortfall already names the ports behind it. */
	if (serious > 1 && report->findings.at->code != FINDING_TOO_FEW_PORTS)
		snprintf(more, sizeof(more), " (+%zu more)", serious - 1);
	worst = shorten(finding_line(report->findings.at), room - strlen(more));
	summary = xasprintf("%s%s", worst, more);
	free(worst);
	return summary;
}

void report_print_summary(FILE *out, const struct report *report,
			  const char *all_well, bool colour)
{
	char *summary = report_summary(report, all_well);

	report_print_severity(out, report->status, colour);
	fprintf(out, ": %s\n", summary);
	free(summary);
}

void report_print_findings(FILE *out, const struct report *report, bool colour)
{
	const struct finding *end =
		report->findings.at ?
			report->findings.at + report->findings.len :
			NULL;

	vec_for_each(finding, &report->findings) {
		char *line = finding_line(finding);

		report_print_severity(out, finding->severity, colour);
		fprintf(out, " [%s] ", finding_code_name(finding->code));
		text_print(out, line);
		fputc('\n', out);
		free(line);
		/* A run of findings with the same advice gives it once. */
		if (finding->advice &&
		    !(finding + 1 < end &&
		      text_equal(finding->advice, finding[1].advice))) {
			fputs("    ", out);
			text_print(out, finding->advice);
			fputc('\n', out);
		}
	}
}

/* Prints each distinct word once, in order, with its count if asked. */
static void print_distinct(FILE *out, struct strings *words, bool counted)
{
	strings_sort(words);
	for (size_t i = 0, next; i < words->len; i = next) {
		for (next = i + 1; next < words->len &&
				   !strcmp(words->at[i], words->at[next]);
		     next++)
			;
		fputs(i ? ", " : "", out);
		if (counted)
			fprintf(out, "%zu ", next - i);
		text_print(out, words->at[i]);
	}
	strings_free(words);
}

static char *describe_rate(const struct device *device, const struct port *port)
{
	if (port_is_nominal(device, port))
		return xstrdup("EFA");
	if (!port->rate_mbps.known)
		return xstrdup("at an unknown rate");
	return xasprintf("at %s Gb/s", format_gbps(port->rate_mbps.value));
}

char *report_describe_ports(const struct report *report,
			    const struct host *host)
{
	struct strings rates = {};
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	if (report->good_ports == report->ports)
		fprintf(out, "%u good port%s", report->ports,
			plural(report->ports));
	else
		fprintf(out, "%u of %u ports good", report->good_ports,
			report->ports);
	vec_for_each(device, &host->devices)
		vec_for_each(port, &device->ports)
			if (port_is_up(port) && !device->is_smi)
				strings_add(&rates,
					    describe_rate(device, port));
	if (rates.len) {
		fputs(" (up: ", out);
		print_distinct(out, &rates, true);
		fputc(')', out);
	}
	return strbuf_close(&buf);
}

char *report_brief(const struct report *report, const struct host *host)
{
	struct strings firmware = {}, faults = {};
	char *ports = report_describe_ports(report, host);
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	fprintf(out, "%s: %s", severities[report->status].word, ports);
	free(ports);

	vec_for_each(finding, &report->findings) {
		char *place = finding_place(finding);

		if (finding->severity > SEVERITY_NOTICE)
			strings_add(&faults,
				    xasprintf("%s%s%s",
					      finding_code_name(finding->code),
					      *place ? " " : "", place));
		free(place);
	}
	fputs(faults.len ? "; " : "", out);
	print_distinct(out, &faults, false);

	vec_for_each(device, &host->devices)
		if (device->firmware && *device->firmware)
			strings_add(&firmware, xstrdup(device->firmware));
	fputs(firmware.len ? "; firmware " : "", out);
	print_distinct(out, &firmware, false);
	return strbuf_close(&buf);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A report as text, for a person or for a scheduler's drain reason. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/names.h"
#include "render/report.h"
#include "render/view.h"

/* So many notices of one kind become one line, which names some of their places. */
#define FOLD_FROM 3
#define FOLDED_PLACES 8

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
		len = view_whole_numbers(printable, len);
		memcpy(printable + len, "...", sizeof("..."));
	}
	return printable;
}

static char *summarize(const struct report *report, const char *all_well,
		       size_t max)
{
	size_t room = max - strlen("CRITICAL: "), serious = 0;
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

char *report_summary(const struct report *report, const char *all_well)
{
	return summarize(report, all_well, REPORT_SUMMARY_MAX);
}

void report_print_short(FILE *out, enum severity status, const char *text)
{
	char *line = shorten(xasprintf("%s: %s", severities[status].word, text),
			     REPORT_SHORT_MAX);

	fprintf(out, "%s\n", line);
	free(line);
}

void report_print_short_summary(FILE *out, const struct report *report,
				const char *all_well)
{
	char *summary = summarize(report, all_well, REPORT_SHORT_MAX);

	report_print_short(out, report->status, summary);
	free(summary);
}

void report_print_summary(FILE *out, const struct report *report,
			  const char *all_well, bool colour)
{
	char *summary = report_summary(report, all_well);

	report_print_severity(out, report->status, colour);
	fprintf(out, ": %s\n", summary);
	free(summary);
}

static bool are_alike(const struct finding *a, const struct finding *b)
{
	return a->severity == SEVERITY_NOTICE &&
	       b->severity == SEVERITY_NOTICE && a->code == b->code &&
	       a->device && b->device && text_equal(a->advice, b->advice);
}

/* " (and 9 like it: mlx5_1/1, mlx5_2/1, ...)" */
static void print_folded(FILE *out, const struct finding *first, size_t count)
{
	struct strings places = {};

	for (size_t i = 1; i < count && places.len <= FOLDED_PLACES; i++) {
		char *place = finding_place(first + i);

		if (strings_have(&places, place))
			free(place);
		else
			strings_add(&places, place);
	}
	fprintf(out, " (and %zu like it", count - 1);
	for (size_t i = 0; i < places.len; i++) {
		fputs(i ? ", " : ": ", out);
		text_print(out, i < FOLDED_PLACES ? places.at[i] : "...");
	}
	fputc(')', out);
	strings_free(&places);
}

char *report_describe_end(const struct report *report,
			  const struct finding *finding)
{
	uint64_t left_s =
		(minus_capped(finding->until_ms, report->boot_ms) + 500) / 1000;

	if (finding->lifetime == LIFETIME_GIVEN_UP)
		return xstrdup(
			"when the driver recovers the device or probes it anew, at a reboot, or by ibv_health repaired");
	if (finding->lifetime == LIFETIME_STATE)
		return xasprintf(
			"when a reading shows it gone%s",
			finding->is_unread ? "; this one could not look" : "");
	if (!left_s)
		return xstrdup("after this check");
	return xasprintf("in %s unless it happens again",
			 format_duration(1000 * left_s));
}

/* A state that nothing remembers is simply what was found. */
static void print_lifetime(FILE *out, const struct report *report,
			   const struct finding *finding)
{
	char *end;

	if (finding->severity == SEVERITY_NOTICE ||
	    (!finding->since_ms && finding->lifetime == LIFETIME_STATE))
		return;
	end = report_describe_end(report, finding);
	fputs("    ", out);
	if (finding->since_ms)
		fprintf(out, "Since %s. ",
			view_local(finding->since_ms, VIEW_DATE_TIME, false));
	fprintf(out, "It clears %s.\n", end);
	free(end);
}

void report_print_findings(FILE *out, const struct report *report, bool colour)
{
	const struct finding *all = report->findings.at;

	for (size_t i = 0, next; i < report->findings.len; i = next) {
		char *line = finding_line(&all[i]);

		for (next = i + 1; next < report->findings.len &&
				   are_alike(&all[i], &all[next]);
		     next++)
			;
		if (next - i < FOLD_FROM)
			next = i + 1;
		report_print_severity(out, all[i].severity, colour);
		fprintf(out, " [%s] ", finding_code_name(all[i].code));
		text_print(out, line);
		if (next > i + 1)
			print_folded(out, &all[i], next - i);
		fputc('\n', out);
		free(line);
		print_lifetime(out, report, &all[i]);
		/* A run of findings with the same advice gives it once. */
		if (all[i].advice &&
		    !(next < report->findings.len &&
		      text_equal(all[i].advice, all[next].advice))) {
			fputs("    ", out);
			text_print(out, all[i].advice);
			fputc('\n', out);
		}
	}
}

void report_print_left_out(FILE *out, const struct report *report)
{
	static const char *const why[PORT_ROLES] = {
		[PORT_VIRTUAL] = "on another port's cable",
		[PORT_REPRESENTOR] = "inside a switchdev adapter",
		[PORT_MANAGEMENT] = "SMI or NVSwitch",
		[PORT_FOREIGN] = "without a device node here",
	};
	bool any = false;

	for (enum port_role role = PORT_VIRTUAL; role < PORT_ROLES; role++) {
		unsigned int count = report->left_out[role];

		if (count)
			fprintf(out, "%s%u %s port%s (%s)",
				any ? ", " : "Left out of the count: ", count,
				role_name(number_of(role)), plural(count),
				why[role]);
		any |= count;
	}
	fputs(any ? "\n" : "", out);
}

/* Prints each distinct word once, in order, with its count if asked. */
static void print_distinct(FILE *out, struct strings *words, bool counted)
{
	vec_sort(words, strings_natural_order);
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
			if (port_is_up(port) && port_role(port) == PORT_NETWORK)
				strings_add(&rates,
					    describe_rate(device, port));
	if (rates.len) {
		fputs(" (up: ", out);
		print_distinct(out, &rates, true);
		fputc(')', out);
	}
	return strbuf_close(&buf);
}

char *report_brief_details(const struct report *report, const struct host *host)
{
	struct strings firmware = {}, faults = {}, mtus = {};
	char *ports = report_describe_ports(report, host);
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	fputs(ports, out);
	free(ports);

	vec_for_each(device, &host->devices)
		vec_for_each(port, &device->ports)
			if (port->mtu_bytes.known && port_is_up(port) &&
			    port_role(port) == PORT_NETWORK)
				strings_add(&mtus,
					    xasprintf("at MTU %" PRIu64,
						      port->mtu_bytes.value));
	fputs(mtus.len ? "; " : "", out);
	print_distinct(out, &mtus, true);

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
		if (device->firmware && *device->firmware &&
		    device_has_role(device, PORT_NETWORK))
			strings_add(&firmware, xstrdup(device->firmware));
	fputs(firmware.len ? "; firmware " : "", out);
	print_distinct(out, &firmware, false);
	return strbuf_close(&buf);
}

char *report_brief(const struct report *report, const struct host *host)
{
	char *details = report_brief_details(report, host);
	char *line =
		xasprintf("%s: %s", severities[report->status].word, details);

	free(details);
	return line;
}

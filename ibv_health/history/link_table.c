// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A month of links by day as a table. */
#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/parse.h"
#include "history/fields.h"
#include "history/format.h"
#include "history/link_table.h"

#define DAY_FORMAT "%Y-%m-%d"
/* Only a month with a repair has this column, as its last. */
#define REPAIRED "repaired_ms"
#define HEADINGS \
	"day\tguid\tdevice\tport\trecorded_ms\tdown_ms\tdrops\trx_bytes\ttx_bytes\tlowest_mbps"

static int compare_rows(const void *a, const void *b)
{
	const struct link_day *x = a, *y = b;
	int order = ORDER(x->day, y->day);

	order = order ?: strverscmp(x->device, y->device);
	order = order ?: ORDER(x->port, y->port) ?: ORDER(x->guid, y->guid);
	return order ?: ORDER(x->repaired_ms, y->repaired_ms);
}

static void print_number(FILE *out, struct number number)
{
	fprintf(out, "\t%s", number.known ? format_u64(number.value) : "-");
}

static void print_text(FILE *out, const char *text)
{
	char escape[FIELD_ESCAPE_SIZE];

	fputc('\t', out);
	while (*text)
		fputs(field_escape(escape, *text++), out);
}

static void print_row(FILE *out, const struct link_day *row,
		      const struct strings *names)
{
	time_t seconds = (time_t)(row->day * (DAY_MS / 1000));
	char day[FORMAT_SIZE] = "";
	struct tm tm;

	if (gmtime_r(&seconds, &tm))
		strftime(day, sizeof(day), DAY_FORMAT, &tm);
	fputs(day, out);
	if (row->guid)
		fprintf(out, "\t0x%016" PRIx64, row->guid);
	else
		fputs("\t-", out);
	print_text(out, row->device);
	print_number(out, number_of(row->port));
	print_number(out, number_of(row->recorded_ms));
	print_number(out, number_of(row->down_ms));
	print_number(out, number_of(MAX(row->drops, 0)));
	print_number(out, row->rx_bytes);
	print_number(out, row->tx_bytes);
	print_number(out, row->lowest_mbps);
	vec_for_each(name, names) {
		const struct day_count *count =
			link_day_find_error(row, *name, name - names->at);

		print_number(out,
			     count ? number_of(count->rise) : NUMBER_UNKNOWN);
		if (count && count->at_least)
			fputc('+', out);
	}
}

void link_table_print(FILE *out, struct link_days *days)
{
	struct strings names = {};
	bool has_repair = false;

	vec_sort(days, compare_rows);
	vec_for_each(row, days) {
		has_repair |= row->repaired_ms;
		vec_for_each(count, &row->errors)
			if (names.len < HISTORY_MAX_COUNTERS - 1 &&
			    !strings_have(&names, count->name))
				strings_add(&names, xstrdup(count->name));
	}
	fprintf(out, LINK_TABLE_MAGIC "\t%d\n" HEADINGS, LINK_TABLE_VERSION);
	vec_for_each(name, &names)
		print_text(out, *name);
	fputs(has_repair ? "\t" REPAIRED "\n" : "\n", out);
	vec_for_each(row, days) {
		print_row(out, row, &names);
		if (has_repair)
			print_number(out, number_if_nonzero(row->repaired_ms));
		fputc('\n', out);
	}
	strings_free(&names);
}

static uint64_t take_day(struct fields *fields)
{
	struct tm tm = {};
	const char *rest = strptime(take_field(fields), DAY_FORMAT, &tm);
	time_t seconds = timegm(&tm);

	if (!rest || *rest || seconds < 0)
		fields_fail(fields, "a bad day");
	return seconds / (DAY_MS / 1000);
}

static uint64_t take_guid(struct fields *fields)
{
	const char *text = take_field(fields);
	uint64_t guid = 0;

	if (*text != '-' && !parse_u64(text, &guid))
		fields_fail(fields, "a bad GUID");
	return guid;
}

static bool parse_row(struct fields *fields, const struct strings *names,
		      link_day_fn *take, void *context)
{
	struct link_day row = {};

	row.day = take_day(fields);
	row.guid = take_guid(fields);
	row.device = take_text(fields);
	row.port = take_at_most(fields, UINT64_MAX);
	row.recorded_ms = take_at_most(fields, UINT64_MAX);
	row.down_ms = take_at_most(fields, UINT64_MAX);
	row.drops = (int64_t)take_at_most(fields, INT64_MAX);
	row.rx_bytes = take_number(fields);
	row.tx_bytes = take_number(fields);
	row.lowest_mbps = take_number(fields);
	vec_for_each(name, names) {
		bool at_least;
		struct number rise = take_marked_number(fields, &at_least);

		if (**name == *REPAIRED && !strcmp(*name, REPAIRED))
			row.repaired_ms = rise.value;
		else if (rise.known)
			*vec_push(&row.errors) =
				(struct day_count){ *name, rise.value,
						    at_least };
	}
	if (fields->next)
		fields_fail(fields, "more fields than headings");
	if (!fields->fault)
		take(context, &row);
	vec_free(&row.errors);
	return !fields->fault;
}

/* An editor may have changed the ends of the lines. */
static struct fields take_line(char **text)
{
	char *line = strsep(text, "\n");

	if (line)
		line[strcspn(line, "\r")] = '\0';
	return (struct fields){ line, NULL };
}

int link_table_read(char *text, link_day_fn *take, void *context)
{
	struct fields fields = take_line(&text);
	struct strings names = {};
	uint64_t version;
	bool whole = true;

	if (!strstr(take_field(&fields), LINK_TABLE_MAGIC))
		return EBADMSG;
	version = take_at_most(&fields, UINT64_MAX);
	if (version > LINK_TABLE_VERSION)
		return EPROTO;
	fields = take_line(&text);
	if (!version || !fields.next ||
	    strncmp(fields.next, HEADINGS, strlen(HEADINGS)))
		return EBADMSG;
	fields.next += strlen(HEADINGS);
	take_field(&fields);
	while (fields.next && names.len < HISTORY_MAX_COUNTERS)
		*vec_push(&names) = take_text(&fields);
	while (text) {
		fields = take_line(&text);
		whole &= !*fields.next ||
			 parse_row(&fields, &names, take, context);
	}
	vec_free(&names);
	return whole ? 0 : EBADMSG;
}

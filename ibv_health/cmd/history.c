// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* history: what the recorder saw, as a table, CSV, JSON or a picture. */
#include <errno.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "cmd/commands.h"
#include "cmd/sampling.h"
#include "history/digest.h"
#include "history/reader.h"
#include "history/segment.h"
#include "history/when.h"
#include "render/plot.h"

struct history {
	struct history_query query;
	struct view view;
	uint64_t step_ms;
	bool events;
	char *plot_path;

	struct samples_printer printer;
	struct plot plot;
	bool plotting; /* the time axis is known, and samples are drawn */
	struct sample sum; /* of the current step */
	bool has_sum;
	struct rows errors_seen;
	/* What the selection and --counter have matched. */
	VEC(bool) found_port, found_counter;
};

static void note_matches(struct history *history, const struct row *row)
{
	const struct view *view = &history->view;

	for (size_t i = 0; i < view->selection->only.len; i++) {
		const struct selector *only = &view->selection->only.at[i];

		history->found_port.at[i] |=
			(row->port.known || !only->port.known) &&
			selector_matches(only, row->device, row->port);
	}
	for (size_t i = 0; i < view->counters.len; i++) {
		const struct view one = { .counters = { view->counters.at + i,
							1, 1 } };
		bool *found = &history->found_counter.at[i];

		for (size_t j = 0; !*found && j < row->series.len; j++)
			*found = view_has_counter(&one, row->series.at[j].name);
	}
}

static void show(struct history *history, const struct sample *sample)
{
	if (history->plotting)
		plot_add(&history->plot, sample);
	else
		samples_print(&history->printer, sample);
}

static void end_step(struct history *history)
{
	if (history->has_sum)
		show(history, &history->sum);
	sample_free(&history->sum);
	history->sum = (struct sample){};
	history->has_sum = false;
}

static bool take(void *context, struct sample *sample, const char *host)
{
	struct history *history = context;
	uint64_t step_ms = history->step_ms;

	vec_for_each(row, &sample->rows)
		note_matches(history, row);
	if (history->events || history->plotting)
		sample_mark_errors(sample, &history->errors_seen);
	if (!step_ms) {
		show(history, sample);
		return !ferror(stdout);
	}
	/* A picture draws a step as one stretch, so a gap must end it. */
	if (step_number(sample, step_ms) !=
		    step_number(&history->sum, step_ms) ||
	    (history->plotting &&
	     (events_find(&sample->events, EVENT_GAP) ||
	      events_find(&history->sum.events, EVENT_GAP))))
		end_step(history);
	sample_add(&history->sum, sample);
	history->has_sum = true;
	return !ferror(stdout);
}

static bool take_extent(void *context, struct sample *sample, const char *host)
{
	struct plot *plot = &((struct history *)context)->plot;
	uint64_t start =
		sample->time_ms - MIN(sample->elapsed_ms, sample->time_ms);

	plot->from_ms = plot->to_ms ? MIN(plot->from_ms, start) : start;
	plot->to_ms = MAX(plot->to_ms, MAX(sample->time_ms, start + 1));
	if (!plot->host)
		plot->host = xstrdup(host);
	return true;
}

static bool report_unmatched(const struct history *history)
{
	const struct view *view = &history->view;
	bool any = false;

	for (size_t i = 0; i < history->found_port.len; i++) {
		const struct selector *only = &view->selection->only.at[i];
		char *place = view_place(only->device, only->port);

		if (!history->found_port.at[i])
			diag("these samples have no '%s'", place);
		any |= !history->found_port.at[i];
		free(place);
	}
	for (size_t i = 0; i < history->found_counter.len; i++) {
		if (!history->found_counter.at[i])
			diag("these samples have no counter '%s'",
			     view->counters.at[i]);
		any |= !history->found_counter.at[i];
	}
	return any;
}

/* False after an error message. */
static bool scan(struct history *history, struct history_result *result)
{
	const char *path = history->query.path;
	int err = history_read(&history->query, result);

	end_step(history);
	if (err)
		diag("cannot read the history in %s: %s%s", path, strerror(err),
		     err == ENOENT ? "; ibv_health record makes it" : "");
	else if (!result->segments)
		diag("there is no history in %s; ibv_health record makes it",
		     path);
	else if (!result->samples)
		diag("%s has no sample%s", path,
		     result->damaged ? " that can be read" : " of that time");
	return !err && result->segments &&
	       (result->samples || !result->damaged);
}

static bool print_history(struct history *history)
{
	struct history_result result;

	history->query.take = take;
	if (!scan(history, &result))
		return false;
	samples_finish(&history->printer);
	if (history->events && history->printer.form == SAMPLES_TEXT &&
	    result.samples && !history->printer.has_header)
		puts("No events.");
	return !result.samples || !report_unmatched(history);
}

/* The first pass finds the time axis, so that the second can bin as it reads. */
static bool plot_history(struct history *history)
{
	struct history_result result;
	struct strbuf svg;
	int err;

	history->query.take = take_extent;
	if (!scan(history, &result) || !result.samples)
		return false;
	history->query.take = take;
	history->query.quiet = history->plotting = true;
	history->query.until_ms = history->plot.to_ms;
	if (!scan(history, &result) || report_unmatched(history))
		return false;

	plot_print_svg(strbuf_open(&svg), &history->plot);
	strbuf_close(&svg);
	if (!strcmp(history->plot_path, "-"))
		err = fputs(svg.text, stdout) < 0 ? errno : 0;
	else
		err = file_replace(history->plot_path, 0644, svg.text, svg.len);
	if (err)
		diag("cannot write %s: %s", history->plot_path,
		     err == EINVAL ? "it is not a regular file" :
				     strerror(err));
	free(svg.text);
	return !err;
}

static void parse_when(const struct cli *cli, const char *option, char *text,
		       uint64_t now_ms, uint64_t *ms)
{
	if (text && !when_parse(text, now_ms, ms))
		cli_usage_error(
			cli,
			"bad value '%s' for --%s: expected a time such as -10m, 14:05, '2026-01-05 14:05' or 2026-01-05T14:05:00Z",
			text, option);
	free(text);
}

/* Returns --dir, or NULL. */
static char *parse_options(struct cli *cli, struct history *history)
{
	char *dir = NULL, *since = NULL, *until = NULL;
	const struct cli_option options[] = {
		{ "dir", "DIR", "where the history is kept (" HISTORY_DIR ")",
		  SETTING_STRING, &dir },
		{ "since", "TIME",
		  "from then on: -10m, 14:05, 2026-01-05 14:05", SETTING_STRING,
		  &since },
		{ "until", "TIME", "up to then", SETTING_STRING, &until },
		{ "step", "DUR", "add samples up into intervals of this length",
		  SETTING_DURATION, &history->step_ms },
		{ "counter", "GLOB", "show these counters; repeatable",
		  SETTING_LIST, &history->view.counters },
		{ "events", NULL, "show only what went wrong", SETTING_FLAG,
		  &history->events },
		{ "plot", "FILE.svg", "draw it; - is standard output",
		  SETTING_STRING, &history->plot_path },
		{},
	};
	uint64_t now_ms = clock_ms(CLOCK_REALTIME);
	struct history_query *query = &history->query;

	cli_parse(cli, options);
	query->until_ms = UINT64_MAX;
	parse_when(cli, "since", since, now_ms, &query->since_ms);
	parse_when(cli, "until", until, now_ms, &query->until_ms);
	if (query->since_ms > query->until_ms)
		cli_usage_error(cli, "--since is later than --until");
	if (history->plot_path && cli->format != FORMAT_TEXT)
		cli_usage_error(cli, "--plot draws SVG and takes no --format");
	return dir;
}

static int run(struct cli *cli)
{
	struct history history = { .view.selection = &cli->selection };
	char *dir = parse_options(cli, &history);
	bool ok;

	history.query.path = dir ?: HISTORY_DIR;
	history.query.context = &history;
	history.plot.view = &history.view;
	history.printer = (struct samples_printer){
		.out = stdout,
		.view = &history.view,
		.form = sampling_form(cli),
		.events_only = history.events,
	};
	while (history.found_port.len < cli->selection.only.len)
		(void)vec_push(&history.found_port);
	while (history.found_counter.len < history.view.counters.len)
		(void)vec_push(&history.found_counter);

	ok = history.plot_path ? plot_history(&history) :
				 print_history(&history);
	plot_free(&history.plot);
	rows_free(&history.errors_seen);
	vec_free(&history.found_port);
	vec_free(&history.found_counter);
	strings_free(&history.view.counters);
	free(history.plot_path);
	free(dir);
	return !ok;
}

const struct command cmd_history = {
	.name = "history",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Show what the recorder saw.",
	.formats = FORMAT(JSON) | FORMAT(CSV),
	.flags = COMMAND_SELECTS,
	.run = run,
};

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* history: what the recorder saw, as a table, CSV, JSON or a picture. */
#include <errno.h>
#include <sys/param.h>

#include "base/file.h"
#include "base/parse.h"
#include "base/progress.h"
#include "base/tty.h"
#include "cmd/archive.h"
#include "cmd/commands.h"
#include "history/timeline.h"
#include "plot/gather.h"

/* About the most that is printed on a terminal, unless --step says otherwise. */
#define TERMINAL_LINES 200

struct history {
	struct archive archive;
	struct view view;
	uint64_t step_ms;
	bool events;
	char *plot_path;

	/* What the selection and --counter have matched. */
	VEC(bool) found_port, found_counter;
};

static void note_matches(struct history *history, const struct port_sample *ps)
{
	const struct view *view = &history->view;

	for (size_t i = 0; i < view->selection->only.len; i++) {
		const struct selector *only = &view->selection->only.at[i];

		history->found_port.at[i] |=
			(ps->port.known || !only->port.known) &&
			selector_matches(only, ps->device, ps->port);
	}
	for (size_t i = 0; i < view->counters.len; i++)
		history->found_counter.at[i] =
			history->found_counter.at[i] ||
			port_sample_has_counter(ps, view->counters.at[i]);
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

static int host_width(const struct strings *dirs)
{
	size_t width = strlen("HOST");

	vec_for_each(dir, dirs) {
		struct history_reader reader = { .path = *dir };
		char *host;

		history_open(&reader);
		host = history_host_label(&reader);
		width = MAX(width, strlen(host));
		free(host);
		history_close(&reader);
	}
	return (int)width;
}

/* The lines of a history without steps, and the time that they cover; beyond an hour, a guess. */
static void measure(const struct history *history, const char *dir,
		    uint64_t *lines, uint64_t *ms, size_t *per_sample)
{
	struct history_reader reader = { .path = dir,
					 .window = history->archive.window,
					 .quiet = true };
	const struct view *view = &history->view;
	const struct sample *sample;
	size_t rows = 0;
	uint64_t read_ms = 0;

	if (!history_open(&reader))
		while ((sample = history_next(&reader)) &&
		       (read_ms < HOUR_MS || !history_segments_left(&reader))) {
			rows = samples_text_lines(view, sample);
			*lines += rows;
			read_ms += sample->elapsed_ms;
		}
	*ms = MAX(*ms, read_ms + history_segments_left(&reader) * HOUR_MS);
	*per_sample += rows;
	history_close(&reader);
}

/* The shortest round step that gives a person few enough lines, or 0 for none. */
static uint64_t fitting_step(const struct history *history)
{
	static const uint64_t seconds[] = { 5,	  10,	30,    60,    300,  600,
					    1800, 3600, 10800, 21600, 43200 };
	uint64_t lines = 0, ms = 0;
	size_t per_sample = 0;

	vec_for_each(dir, &history->archive.dirs)
		measure(history, *dir, &lines, &ms, &per_sample);
	if (lines <= TERMINAL_LINES)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(seconds); i++)
		if (ms / (seconds[i] * 1000) <=
		    MAX(TERMINAL_LINES / (per_sample ?: 1), 1))
			return seconds[i] * 1000;
	return DAY_MS;
}

static bool print_history(struct history *history, enum samples_form form)
{
	const struct strings *dirs = &history->archive.dirs;
	struct samples_printer printer = {
		.out = stdout,
		.view = &history->view,
		.form = form,
		.events_only = history->events,
		.host_width = dirs->len > 1 ? host_width(dirs) : 0,
	};
	struct timeline timeline = {
		.step_ms = history->step_ms,
		.surges = history->events,
		.last_gap = history->events || form == SAMPLES_TEXT,
	};
	const struct sample *sample;

	if (!timeline.step_ms && !history->events && form == SAMPLES_TEXT &&
	    tty_is_usable(STDOUT_FILENO))
		timeline.step_ms = fitting_step(history);
	printer.step_ms = timeline.step_ms;
	timeline_open(&timeline, dirs, &history->archive.window);
	while (!ferror(stdout) && (sample = timeline_next(&timeline))) {
		vec_for_each(ps, &sample->ports)
			note_matches(history, ps);
		if (!history->events || sample->events.len)
			progress_clear();
		samples_print(&printer, sample);
	}
	timeline_close(&timeline);
	if (timeline.failed)
		return false;
	samples_finish(&printer);
	if (timeline.step_ms != history->step_ms)
		printf("A line adds up %s. For more detail, use --since, --until or --step.\n",
		       format_duration(timeline.step_ms));
	if (history->events && form == SAMPLES_TEXT && timeline.samples &&
	    !printer.has_header)
		puts("No events.");
	return !timeline.samples || !report_unmatched(history);
}

static bool find_extent(struct history *history, struct plot *plot)
{
	struct timeline timeline = {};
	const struct sample *sample;

	timeline_open(&timeline, &history->archive.dirs,
		      &history->archive.window);
	while ((sample = timeline_next(&timeline))) {
		vec_for_each(ps, &sample->ports)
			note_matches(history, ps);
		plot_widen(plot, sample);
	}
	timeline_close(&timeline);
	return !timeline.failed && timeline.samples &&
	       !report_unmatched(history);
}

static bool save_plot(const char *path, const struct plot *plot)
{
	struct strbuf svg;
	int err;

	plot_print_svg(strbuf_open(&svg), plot);
	strbuf_close(&svg);
	if (!strcmp(path, "-"))
		err = fputs(svg.text, stdout) < 0 ? errno : 0;
	else
		err = file_replace(path, 0644, svg.text, svg.len);
	if (err)
		diag("cannot write %s: %s", path,
		     err == EINVAL ? "it is not a regular file" :
				     strerror(err));
	free(svg.text);
	return !err;
}

static bool plot_history(struct history *history)
{
	struct plot plot = { .view = &history->view };
	bool ok = find_extent(history, &plot);

	if (ok) {
		plot_gather(&plot, &history->archive.dirs,
			    history->archive.window, history->step_ms);
		ok = save_plot(history->plot_path, &plot);
	}
	plot_free(&plot);
	return ok;
}

static bool is_other_picture(const char *path)
{
	static const char *const endings[] = {
		".png", ".pdf", ".jpg", ".jpeg", ".gif", ".eps", ".ps", ".webp"
	};
	const char *ending = strrchr(path, '.');

	for (size_t i = 0; ending && i < ARRAY_SIZE(endings); i++)
		if (!strcasecmp(ending, endings[i]))
			return true;
	return false;
}

static void parse_options(struct cli *cli, struct history *history)
{
	const struct cli_option options[] = {
		ARCHIVE_OPTIONS(&history->archive),
		{ "step", "DUR", "add samples up into intervals of this length",
		  SETTING_DURATION, &history->step_ms },
		{ "counter", "GLOB", "show these counters; repeatable",
		  SETTING_LIST, &history->view.counters },
		{ "events", NULL, "show only what happened", SETTING_FLAG,
		  &history->events },
		{ "plot", "FILE.svg", "draw it; - is standard output",
		  SETTING_STRING, &history->plot_path },
		{},
	};

	cli_parse(cli, options);
	archive_finish_options(&history->archive, cli);
	if (history->plot_path && cli->format != FORMAT_TEXT)
		cli_usage_error(cli, "--plot draws SVG and takes no --format");
	if (history->plot_path && is_other_picture(history->plot_path))
		cli_usage_error(
			cli,
			"--plot draws only SVG, so '%s' would be misnamed; end the name in .svg, and convert it with rsvg-convert",
			history->plot_path);
}

static int run(struct cli *cli)
{
	struct history history = { .view.selection = &cli->config.selection };
	bool ok;

	parse_options(cli, &history);
	while (history.found_port.len < cli->config.selection.only.len)
		(void)vec_push(&history.found_port);
	while (history.found_counter.len < history.view.counters.len)
		(void)vec_push(&history.found_counter);

	ok = history.plot_path ? plot_history(&history) :
				 print_history(&history, cli_samples_form(cli));
	vec_free(&history.found_port);
	vec_free(&history.found_counter);
	strings_free(&history.view.counters);
	free(history.plot_path);
	archive_free(&history.archive);
	return !ok;
}

const struct command cmd_history = {
	.name = "history",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Show what the recorder saw",
	.formats = FORMAT(JSON) | FORMAT(CSV),
	.flags = COMMAND_SELECTS | COMMAND_NO_HOST,
	.run = run,
};

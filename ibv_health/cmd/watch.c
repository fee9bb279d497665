// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* watch: what is happening now, as a live table or as a stream of lines. */
#include "base/tty.h"
#include "cmd/commands.h"
#include "reader/sampling.h"
#include "render/problems.h"
#include "screen/screen.h"
#include "screen/terminal.h"

static bool is_counted(const struct sampling *sampling, const char *glob)
{
	vec_for_each(ps, &sampling->tracker.sample.ports)
		if (port_sample_has_counter(ps, glob))
			return true;
	return false;
}

/* A device that has not appeared or answered yet may have any counter. */
static bool knows_all_counters(const struct host *host)
{
	vec_for_each(device, &host->devices)
		if (device->read != READ_DONE)
			return false;
	return host->devices.len;
}

/* A name that is not there at the start is taken for a mistake. */
static bool accept_first(const struct cli *cli, const struct sampling *sampling,
			 const struct view *view)
{
	const struct host *host = &sampling->reader.host;
	bool unmatched = false;

	if (print_missing_devices(&cli->config.selection, host))
		return false;
	vec_for_each(glob, &view->counters) {
		if (is_counted(sampling, *glob))
			continue;
		diag("no counter matches '%s'; --counter '*' shows them all",
		     *glob);
		unmatched = true;
	}
	return !unmatched || !knows_all_counters(host);
}

static bool watch_stream(const struct cli *cli, struct sampling *sampling,
			 const struct view *view)
{
	struct samples_printer printer = { .out = stdout,
					   .view = view,
					   .form = cli_samples_form(cli) };
	enum sampling_step step;

	while ((step = sampling_next(sampling))) {
		if (step == SAMPLING_SAMPLE)
			samples_print(&printer, &sampling->tracker.sample);
		else if (!accept_first(cli, sampling, view))
			return false;
		else if (!sampling->reader.host.devices.len)
			diag("there is no RDMA device yet; any that appears is shown");
		if (!output_flush())
			return false;
	}
	return true;
}

static bool watch_live(const struct cli *cli, struct sampling *sampling,
		       const struct view *view)
{
	struct live live = { .view = view,
			     .interval_ms = sampling->interval_ms,
			     .colour = cli_colour(),
			     .unicode = terminal_is_unicode() };
	char *host = NULL;
	bool ok = true;

	screen_prepare(sampling, &cli->config);
	if (sampling_next(sampling)) {
		ok = accept_first(cli, sampling, view);
		live.host = host = xstrdup(sampling->reader.host.name);
		if (ok)
			screen_run(sampling, &cli->config, &live);
	}
	live_free(&live);
	free(host);
	return ok;
}

static int run(struct cli *cli)
{
	struct sampling sampling = {};
	struct view view = { .selection = &cli->config.selection,
			     .host = &sampling.reader.host };
	const struct cli_option options[] = {
		SAMPLING_OPTIONS(&sampling),
		{ "counter", "GLOB", "show these counters; repeatable",
		  SETTING_LIST, &view.counters },
		{},
	};
	bool ok;

	cli_parse(cli, options);
	sampling_start(&sampling, run_config_reading(&cli->config),
		       &cli->config.policy.lifetimes);
	if (cli->format == FORMAT_TEXT && tty_is_usable(STDOUT_FILENO))
		ok = watch_live(cli, &sampling, &view);
	else
		ok = watch_stream(cli, &sampling, &view);
	sampling_free(&sampling);
	strings_free(&view.counters);
	return !ok;
}

const struct command cmd_watch = {
	.name = "watch",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Show traffic, errors and events as they happen",
	.formats = FORMAT(JSON) | FORMAT(CSV),
	.flags = COMMAND_SELECTS,
	.run = run,
};

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What history and explain share: the directories, and the window of time. */
#include <errno.h>
#include <sys/param.h>
#include <sys/utsname.h>

#include "base/clock.h"
#include "cmd/archive.h"
#include "explain/node/summary_builder.h"
#include "history/when.h"

static void __attribute__((noreturn))
refuse_time(const struct cli *cli, const char *option, const char *text)
{
	cli_usage_error(
		cli,
		"bad value '%s' for --%s: expected a time such as -10m, 14:05, '2026-01-05 14:05' or 2026-01-05T14:05:00Z",
		text, option);
}

void archive_finish_options(struct archive *archive, const struct cli *cli)
{
	struct window *window = &archive->window;

	*window = (struct window){ .until_ms = UINT64_MAX,
				   .has_since = archive->since,
				   .has_until = archive->until,
				   .now_ms = clock_ms(CLOCK_REALTIME) };
	if (archive->since && !when_parse_start(archive->since, window->now_ms,
						&window->since_ms))
		refuse_time(cli, "since", archive->since);
	if (archive->until &&
	    !when_parse_end(archive->until, window->now_ms,
			    (struct number){ window->has_since,
					     window->since_ms },
			    &window->until_ms))
		refuse_time(cli, "until", archive->until);
	if (window->since_ms > window->until_ms)
		cli_usage_error(cli, "--since is later than --until");
	if (!archive->dirs.len)
		strings_add(&archive->dirs, xstrdup(HISTORY_DIR));
}

void archive_free(struct archive *archive)
{
	strings_free(&archive->dirs);
	free(archive->since);
	free(archive->until);
}

char *archive_why_empty(const struct history_reader *reader, int err,
			bool *failed)
{
	*failed = err || !reader->segments.len ||
		  (!reader->samples && reader->damaged);
	if (err)
		return xasprintf(
			"cannot read the history in %s: %s%s", reader->path,
			strerror(err),
			err == ENOENT ? "; ibv_health record makes it" : "");
	if (!reader->segments.len)
		return xasprintf(
			"there is no history in %s; ibv_health record makes it",
			reader->path);
	if (reader->samples)
		return NULL;
	return xasprintf("%s has no sample%s", reader->path,
			 reader->damaged ? " that can be read" :
					   " of that time");
}

char *archive_host(const struct history_reader *reader)
{
	char *host = history_host(reader);
	struct utsname own;

	if (host)
		return host;
	return xstrdup(strcmp(reader->path, HISTORY_DIR) || uname(&own) ?
			       reader->path :
			       own.nodename);
}

struct examination {
	const struct window *window;
	const struct selection *selection;
	const char *path;
	bool failed, wants_earlier;
};

static void examine(struct examination *exam, uint64_t from_ms,
		    struct account *account)
{
	const struct window *window = exam->window;
	struct history_reader reader = {
		.path = exam->path,
		.window = { .since_ms = from_ms, .until_ms = window->until_ms },
		.quiet = exam->wants_earlier,
	};
	struct inquiry inquiry = { .account = account,
				   .selection = exam->selection };
	int err = history_open(&reader);
	const struct sample *sample;

	*account = (struct account){
		.since_ms = window->since_ms,
		.until_ms = window->has_until ? window->until_ms : 0,
		.due_ms = MIN(window->until_ms, window->now_ms),
	};
	while (!err && (sample = history_next(&reader))) {
		account->interval_ms = reader.interval_ms;
		inquiry_add(&inquiry, sample);
	}
	exam->wants_earlier = inquiry.surges.wants_earlier;
	inquiry_finish(&inquiry);
	if (!account->last_ms) {
		struct account none = { .since_ms = account->since_ms,
					.until_ms = account->until_ms,
					.due_ms = account->due_ms };

		account_free(account);
		*account = none;
		reader.samples = 0;
	} else if (reader.damaged) {
		strings_add(&account->limits,
			    xstrdup("a part of its history is damaged"));
	}
	account->no_data = archive_why_empty(&reader, err, &exam->failed);
	account->host = archive_host(&reader);
	history_close(&reader);
}

/*
 * A segment is read from its start, so its part before the window costs nothing.
 * An earlier one is opened only if a counter's usual rate may lie there.
 */
bool archive_examine(const struct archive *archive,
		     const struct selection *selection,
		     struct accounts *accounts)
{
	uint64_t since_ms = archive->window.since_ms;
	uint64_t hour_ms = since_ms / HOUR_MS * HOUR_MS;
	bool ok = true;

	vec_for_each(dir, &archive->dirs) {
		struct examination exam = { .window = &archive->window,
					    .selection = selection,
					    .path = *dir };
		struct account *account = vec_push(accounts);

		examine(&exam, hour_ms, account);
		if (exam.wants_earlier && hour_ms &&
		    since_ms - hour_ms < USUAL_MS) {
			account_free(account);
			examine(&exam, minus_capped(since_ms, USUAL_MS),
				account);
		}
		if (exam.failed)
			diag("%s", account->no_data);
		ok &= !exam.failed;
	}
	return ok;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the commands that read a history share: the directories, and the window of time. */
#include "base/clock.h"
#include "cmd/archive.h"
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

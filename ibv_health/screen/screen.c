// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Keeps watch's screen up to date, and answers its keys. */
#include "base/diag.h"
#include "screen/screen.h"
#include "screen/terminal.h"

/* The frame goes out in one piece, so that it does not flicker. */
static bool draw(struct live *live, const struct sample *sample, bool screen)
{
	unsigned int columns, lines;
	struct strbuf frame;

	terminal_size(&columns, &lines);
	live_draw(live, sample, strbuf_open(&frame), columns,
		  screen ? lines : 0);
	fputs(strbuf_close(&frame), stdout);
	free(frame.text);
	return output_flush();
}

static void scroll(struct live *live, enum terminal_input input)
{
	bool page = input == INPUT_PAGE_UP || input == INPUT_PAGE_DOWN;
	size_t by = page ? live->page : 1;

	if (input == INPUT_UP || input == INPUT_PAGE_UP)
		live->first -= by < live->first ? by : live->first;
	else if (input == INPUT_DOWN || input == INPUT_PAGE_DOWN)
		live->first += by;
}

void screen_run(struct sampling *sampling, struct live *live)
{
	const struct sample *sample = &sampling->tracker.sample;
	enum terminal_input input = INPUT_NONE;
	enum sampling_step step = SAMPLING_FIRST;
	struct terminal terminal;

	terminal_open(&terminal);
	while (step && input != INPUT_QUIT) {
		if (step != SAMPLING_WOKEN)
			live_add(live, sample);
		if (!draw(live, sample, true))
			break;
		sampling->wake_fds[0] = terminal.signal_fd;
		sampling->wake_fds[1] = terminal.key_fd;
		step = sampling_next(sampling);
		input = terminal_input(&terminal);
		scroll(live, input);
	}
	if (input == INPUT_QUIT && step == SAMPLING_SAMPLE)
		live_add(live, sample);
	terminal_close(&terminal);
	/* The last table stays, as ordinary output. */
	draw(live, sample, false);
}

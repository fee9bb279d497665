// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* One line on standard error that says what takes so long, if that is a terminal. */
#include <stdlib.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/text.h"
#include "base/tty.h"

static bool is_shown;

void progress_show(const char *fmt, ...)
{
	char *text;
	va_list ap;

	if (!tty_is_usable(STDERR_FILENO))
		return;
	va_start(ap, fmt);
	text = xvasprintf(fmt, ap);
	va_end(ap);
	progress_clear();
	text_print(stderr, text);
	is_shown = true;
	free(text);
}

void progress_clear(void)
{
	if (!is_shown)
		return;
	fputs("\r\033[K", stderr);
	is_shown = false;
}

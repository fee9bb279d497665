// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Messages on standard error. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/diag.h"
#include "base/progress.h"
#include "base/text.h"

void diag(const char *fmt, ...)
{
	char *message, *printable;
	va_list ap;

	va_start(ap, fmt);
	message = xvasprintf(fmt, ap);
	va_end(ap);
	printable = text_printable(message);
	progress_clear();
	fprintf(stderr, "ibv_health: %s\n", printable);
	free(printable);
	free(message);
}

bool output_flush(void)
{
	static bool lost;
	int err = fflush(stdout) ? errno : 0;

	if (!lost && (err || ferror(stdout))) {
		lost = true;
		/* A reader that has seen enough, like head, needs no message. */
		if (err != EPIPE)
			diag("cannot write the output%s%s", err ? ": " : "",
			     err ? strerror(err) : "");
	}
	return !lost;
}

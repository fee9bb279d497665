// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Messages on standard error. */
#include <stdlib.h>

#include "base/diag.h"
#include "base/text.h"

void diag(const char *fmt, ...)
{
	char *message, *printable;
	va_list ap;

	va_start(ap, fmt);
	message = xvasprintf(fmt, ap);
	va_end(ap);
	printable = text_printable(message);
	fprintf(stderr, "ibv_health: %s\n", printable);
	free(printable);
	free(message);
}

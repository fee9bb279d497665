// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Messages on standard error. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/diag.h"
#include "base/text.h"

static int failure_status = 1;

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

void diag_die(const char *message)
{
	fprintf(stderr, "ibv_health: %s\n", message);
	_exit(failure_status);
}

void diag_set_failure_status(int status)
{
	failure_status = status;
}

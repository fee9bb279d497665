// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Guest memory, reached over QEMU's qtest channel. */
#include <err.h>
#include <inttypes.h>
#include <string.h>

#include "sim.h"

static FILE *qtest_in, *qtest_out;

void dma_connect(int fd)
{
	qtest_in = fdopen(fd, "r");
	qtest_out = fdopen(fd, "w");
	if (!qtest_in || !qtest_out)
		err(1, "fdopen");
}

/* Ends the request begun on qtest_out and returns what follows "OK". */
static const char *qtest_reply(void)
{
	static char line[2 * MAX_HOST_INFO + 16];

	fputc('\n', qtest_out);
	if (fflush(qtest_out) || !fgets(line, sizeof(line), qtest_in))
		errx(1, "QEMU closed the qtest channel");
	if (strncmp(line, "OK", 2))
		errx(1, "qtest: %s", line);
	return line + 2;
}

void dma_read(u64 addr, void *buf, size_t len)
{
	const char *hex;

	fprintf(qtest_out, "read %" PRIu64 " %zu", addr, len);
	hex = qtest_reply() + strlen(" 0x");
	for (size_t i = 0; i < len; i++)
		if (sscanf(hex + 2 * i, "%2hhx", (u8 *)buf + i) != 1)
			errx(1, "qtest: short read");
}

void dma_write(u64 addr, const void *buf, size_t len)
{
	fprintf(qtest_out, "write %" PRIu64 " %zu 0x", addr, len);
	for (size_t i = 0; i < len; i++)
		fprintf(qtest_out, "%02x", ((const u8 *)buf)[i]);
	qtest_reply();
}

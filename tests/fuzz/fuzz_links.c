// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A month of links by day. Whatever is read from one is written so that it reads whole. */
#include "fuzz.h"
#include "history/link_table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct link_days days = {}, again = {};
	char *text = fuzz_copy(data, size);
	struct strbuf buf;

	link_table_read(text, link_days_take, &days);
	link_table_print(strbuf_open(&buf), &days);
	assert(!link_table_read(strbuf_close(&buf), link_days_take, &again));
	assert(again.len == days.len);
	link_days_free(&again);
	link_days_free(&days);
	free(buf.text);
	free(text);
	return 0;
}

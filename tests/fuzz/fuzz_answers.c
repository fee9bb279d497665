// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The nodes' answers to explain, through to the merged result; and --peer. */
#include "fuzz.h"
#include "explain/merge/summaries.h"
#include "model/address.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_copy(data, size), *address = address_parse(text);
	char *again = address ? address_parse(address) : NULL;
	struct node_summaries summaries = {};
	const struct answer_sink sink = summaries_sink(&summaries);

	assert(!address ||
	       (text_equal(address, again) && address_matches(address, again)));
	assert(answers_parse(text, size, &sink) <= summaries.len);
	summaries_settle(&summaries);
	if (summaries.len)
		fuzz_explain(&summaries, NULL);
	node_summaries_free(&summaries);
	free(again);
	free(address);
	free(text);
	return 0;
}

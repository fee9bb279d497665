// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The nodes' answers to review, and after a form feed a topology, through to each output. */
#include "fuzz.h"
#include "review/merge/merge.h"
#include "review/print.h"
#include "topology/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_copy(data, size), *listing = memchr(text, '\f', size);
	size_t len = listing ? (size_t)(listing - text) : size;
	struct reviewed_nodes nodes = {};
	const struct answer_sink sink = review_sink(&nodes);
	struct topology topology = {};
	struct review review;
	struct strbuf buf;

	text[len] = '\0';
	if (listing)
		topology_parse(&topology, "file", listing + 1, size - len - 1,
			       1000);
	topology_finish(&topology);
	answers_parse(text, len, &sink);
	review_merge(&nodes, topology.files.len ? &topology : NULL, &review);
	vec_for_each(node, &nodes)
		assert(!node->no_data || review.status != SEVERITY_OK);

	review_print_text(strbuf_open(&buf), &review, size % 2, false);
	fuzz_expect_printable(&buf);
	review_print_csv(strbuf_open(&buf), &review, true);
	fuzz_expect_printable(&buf);
	review_print_json(strbuf_open(&buf), &review,
			  nodes.len == 1 && review.with_data);
	fuzz_expect_json(&buf);
	review_free(&review);
	reviewed_nodes_free(&nodes);
	topology_free(&topology);
	free(text);
	return 0;
}

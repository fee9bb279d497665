// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A job's output through to the explanation, whole and in pieces; and --peer. */
#include "fuzz.h"
#include "explain/explanation.h"
#include "explain/log/ends.h"
#include "explain/log/scan.h"

static void explain_log(const struct clues *clues)
{
	struct node_summaries summaries = {};

	fuzz_explain(&summaries, clues);
	for (int i = 1; i <= 2; i++) {
		struct node_summary *node = vec_push(&summaries);
		struct port_summary *port = vec_push(&node->ports);

		node->host = xasprintf("n%d", i);
		node->first_ms = 1;
		node->last_ms = UINT32_MAX * 1000ULL;
		port->device = xstrdup("mlx5_0");
		port->transport.timeouts_ms = port->transport.counts_timeouts =
			i;
		strings_add(&port->addresses, xasprintf("10.0.%d.1", i));
	}
	fuzz_explain(&summaries, clues);
	node_summaries_free(&summaries);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_copy(data, size);
	struct job_log pieces = {};
	struct clues clues = {};

	job_log_parse(&clues.log, text, size, size + 1);
	job_log_parse(&pieces, text, size, 7);
	vec_for_each(error, &clues.log.errors)
		assert(log_meanings[(*error)->meaning].words &&
		       (*error)->lines);
	if (log_read_peer(text, &(struct log_end){}))
		strings_add(&clues.peers, xstrdup(text));
	explain_log(&clues);
	strings_free(&clues.peers);
	job_log_free(&clues.log);
	job_log_free(&pieces);
	free(text);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Things to say of hosts, of which those with the same words are said once. */
#include <sys/param.h>

#include "base/text.h"
#include "render/hostlist.h"
#include "render/remarks.h"
#include "render/view.h"

static int compare_remarks(const void *a, const void *b)
{
	const struct remark *x = a, *y = b;

	return strverscmp(x->words, y->words) ?: strverscmp(x->host, y->host);
}

static void print_group(FILE *out, const struct remark *first,
			const struct remark *end, const char *time_format)
{
	struct hostlist hosts = {}, devices = {};
	uint64_t from_ms = first->from_ms, to_ms = 0;

	for (const struct remark *it = first; it < end; it++) {
		hostlist_add(&hosts, it->host);
		if (it->device)
			hostlist_add(&devices, it->device);
		from_ms = MIN(from_ms, it->from_ms);
		to_ms = MAX(to_ms, it->to_ms);
	}
	hostlist_sort(&devices);
	fputs("  ", out);
	hostlist_print(out, &hosts, SIZE_MAX);
	fputs(devices.len ? " " : "", out);
	hostlist_print(out, &devices, FEW_RANGES);
	fputs(*first->words ? ": " : "", out);
	text_print(out, first->words);
	if (from_ms)
		fprintf(out, "; from %s",
			view_local(from_ms, time_format, false));
	if (to_ms && to_ms != UINT64_MAX)
		fprintf(out, from_ms ? " to %s" : "; until %s",
			view_local(to_ms, time_format, false));
	fputc('\n', out);
	vec_free(&hosts);
	vec_free(&devices);
}

void remarks_print(FILE *out, const char *heading, struct remarks *remarks,
		   size_t most, const char *time_format)
{
	size_t groups = 0;

	if (!remarks->len)
		return;
	fputs(heading, out);
	vec_sort(remarks, compare_remarks);
	vec_for_each_run(first, end, remarks, !strcmp(end->words, first->words))
		if (groups++ < most)
			print_group(out, first, end, time_format);
	if (groups > most)
		fprintf(out, "  and %zu more; --json has all\n", groups - most);
	vec_for_each(remark, remarks)
		free(remark->words);
	vec_free(remarks);
}

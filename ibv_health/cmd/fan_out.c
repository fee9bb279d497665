// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the commands that merge nodes' answers share: --from and --nodes. */
#include "cmd/fan_out.h"
#include "saved/nodeset.h"

void fan_out_finish_options(struct fan_out *fan_out, const struct cli *cli)
{
	vec_for_each(set, &fan_out->sets)
		if (nodeset_expand(*set, &fan_out->nodes))
			cli_usage_error(
				cli,
				"bad value '%s' for --nodes: expected at most %d names, as n[1-64],login1",
				*set, NODESET_MAX);
}

bool fan_out_gather(const struct fan_out *fan_out,
		    const struct answer_sink *sink)
{
	bool ok = true;

	vec_for_each(path, &fan_out->from)
		ok &= answers_read(*path, sink);
	vec_for_each(node, &fan_out->nodes)
		sink->miss(sink->context, *node, "it gave no answer",
			   fan_out->from.len);
	return ok;
}

void fan_out_free(struct fan_out *fan_out)
{
	strings_free(&fan_out->from);
	strings_free(&fan_out->sets);
	strings_free(&fan_out->nodes);
}

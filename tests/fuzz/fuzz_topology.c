// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Saved listings of ibnetdiscover and lldpcli, through to the far ends that are printed. */
#include "fuzz.h"
#include "topology/far_end.h"
#include "topology/read.h"

static void look_up(const struct topology *topology, const struct cable *cable)
{
	struct strings netdevs = { .at = (char **)&cable->name,
				   .len = !cable->guid };
	struct far_ends ends = {};
	struct strbuf buf;
	char *words;

	far_ends_find(topology,
		      &(struct near_end){ .host = cable->host,
					  .guid = cable->guid,
					  .netdevs = &netdevs },
		      &ends);
	assert(ends.len == 1 && ends.at->cable == cable);
	assert(*cable->switch_name && *cable->switch_port);
	words = far_ends_describe(&ends);
	text_print(strbuf_open(&buf), words);
	fuzz_expect_printable(&buf);
	free(words);
	vec_free(&ends);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_copy(data, size);
	struct topology topology = {};
	const char *why = topology_parse(&topology, "file", text, size, 1000);

	assert(!why == !!topology.cables.len);
	topology_finish(&topology);
	vec_for_each(cable, &topology.cables) {
		const struct cable *by_lid =
			topology_find_lid(&topology, cable->lid, NULL);

		assert(!by_lid || by_lid == cable);
		look_up(&topology, cable);
	}
	topology_free(&topology);
	free(text);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What a GPU product implies about a node's ports. */
#include <ctype.h>

#include "rules/judge.h"

static const struct gpu_row built_in[] = {
	{ (char *)"A100", 1, 200000 },
	{ (char *)"H100", 8, 400000 },
	{ (char *)"H200", 8, 400000 },
	{ (char *)"B200", 8, 400000 },
};

/* As a whole word: an A1000 is no A100, and a GH200 no H200. */
static bool has_word(const char *product, const char *word)
{
	size_t len = strlen(word);

	for (const char *at = product; (at = strcasestr(at, word)); at++)
		if ((at == product || !isalnum((unsigned char)at[-1])) &&
		    !isalnum((unsigned char)at[len]))
			return true;
	return false;
}

/* The longest name is the most specific; among equals, the later row wins. */
static const struct gpu_row *best_row(const struct gpu_row *best,
				      const struct gpu_row *rows, size_t count,
				      const char *product)
{
	for (size_t i = 0; i < count; i++)
		if (has_word(product, rows[i].name) &&
		    (!best || strlen(rows[i].name) >= strlen(best->name)))
			best = &rows[i];
	return best;
}

char *judge_apply_gpu(struct policy *policy, const struct host *host)
{
	const struct gpu_row *known, *row;
	const char *product = policy->gpu;

	if (!product)
		return NULL;
	if (!strcasecmp(product, "auto"))
		product = host->gpu_model;
	if (!product)
		return xasprintf(
			"--gpu auto found no NVIDIA GPU in /proc/driver/nvidia/gpus; name the product, as in --gpu H100");

	known = best_row(NULL, built_in, ARRAY_SIZE(built_in), product);
	row = best_row(NULL, policy->gpus.at, policy->gpus.len, product) ?:
									   known;
	if (!row)
		return xasprintf(
			"unknown GPU product '%s'; there are A100, H100, H200 and B200, and a [gpu NAME] section in the configuration adds one",
			product);
	known = known ?: row;
	policy->expect_ports = policy->expect_ports ?:
				       row->ports   ?:
						      known->ports;
	policy->minimums.rate_mbps = policy->minimums.rate_mbps ?:
					     row->rate_mbps	?:
					     known->rate_mbps;
	return NULL;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What doctor's steps share. */
#include "base/text.h"
#include "doctor/steps.h"

const struct uverbs_node *node_of(const struct rule_input *input,
				  const struct device *device)
{
	static const struct uverbs_node unknown;

	vec_for_each(node, &input->host->nodes)
		if (text_equal(node->name, device->uverbs))
			return node;
	return &unknown;
}

const char *next_hidden_device(const struct rule_input *input, size_t *at)
{
	while (*at < input->host->uverbs.len) {
		const char *name = input->host->uverbs.at[(*at)++].device;

		if (!host_find_device(input->host, name))
			return name;
	}
	return NULL;
}

enum step_reach step_says(FILE *detail, enum step_reach reach, const char *fmt,
			  ...)
{
	va_list ap;

	va_start(ap, fmt);
	vfprintf(detail, fmt, ap);
	va_end(ap);
	return reach;
}

enum step_reach step_has_none(const struct rule_input *input, FILE *detail,
			      const char *kind)
{
	vec_for_each(device, &input->host->devices)
		if (!has_answered(device))
			return step_says(detail, REACH_NOT_CHECKED,
					 "%s did not answer", device->name);
	return step_says(detail, REACH_NOT_APPLICABLE, "no %s", kind);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The configuration file, and a verdict under whatever it accepts. */
#include <ctype.h>

#include "config/config.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct selection selection = {};
	struct tracker tracker = {};
	struct policy policy;
	struct config_values config = { .policy = &policy,
					.exclude = &selection.exclude };
	char *error;

	policy_init(&policy);
	error = config_parse(fuzz_copy(data, size), size, &config);
	strings_free(&config.topology);
	if (error)
		assert(isdigit((unsigned char)*error)); /* it names the line */
	else
		fuzz_judge(&policy, &tracker);
	match_applies(&config.match,
		      &(struct host){ .name = (char *)"n1.example",
				      .product = (char *)"DGXH100",
				      .gpu_model = (char *)"NVIDIA H100" });
	match_free(&config.match);
	free(error);
	tracker_free(&tracker);
	selection_free(&selection);
	policy_free(&policy);
	return 0;
}

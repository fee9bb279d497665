// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* check's state file: load it, judge with it, and load what would be saved. */
#include "fuzz.h"
#include "track/state_file.h"

static void expect_loadable(const struct tracker *tracker)
{
	char *text = state_format(tracker);
	struct tracker again = {};
	enum state_content content = state_parse(text, strlen(text), &again);

	assert(content == STATE_GOOD &&
	       again.sample.absent.len >= tracker->sample.ports.len);
	tracker_free(&again);
	free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_copy(data, size);
	struct tracker tracker = {};
	struct policy policy;

	if (state_parse(text, size, &tracker) == STATE_GOOD) {
		policy_init(&policy);
		fuzz_judge(&policy, &tracker);
		expect_loadable(&tracker);
		policy_free(&policy);
	} else {
		assert(!tracker.sample.absent.len && !tracker.boot_id);
	}
	tracker_free(&tracker);
	free(text);
	return 0;
}

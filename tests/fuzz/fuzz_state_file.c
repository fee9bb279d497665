// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* check's state file: load it, judge with it, and load what would be saved. */
#include "fuzz.h"
#include "track/state_file.h"

static void expect_loadable(const struct memory *memory)
{
	char *text = state_format(memory);
	struct memory again = {};
	enum state_content content = state_parse(text, strlen(text), &again);

	assert(content == STATE_GOOD && again.ports.len == memory->ports.len);
	memory_free(&again);
	free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_copy(data, size);
	struct memory memory = {};
	struct policy policy;

	if (state_parse(text, size, &memory) == STATE_GOOD) {
		policy_init(&policy);
		fuzz_judge(&policy, &memory);
		expect_loadable(&memory);
		policy_free(&policy);
	} else {
		assert(!memory.ports.len && !memory.boot_id);
	}
	memory_free(&memory);
	free(text);
	return 0;
}

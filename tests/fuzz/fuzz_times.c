// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Times and durations as people type them. What we print must parse back. */
#include "base/parse.h"
#include "fuzz.h"
#include "history/format.h"
#include "history/when.h"
#include "render/view.h"

#define NOW_MS 1767607200000ULL

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_copy(data, size);
	uint64_t ms, again;

	if (when_parse_start(text, NOW_MS, &ms) && ms <= HISTORY_MAX_TIME)
		assert(when_parse_start(view_utc(ms), NOW_MS, &again) &&
		       again == ms);
	if (when_parse_start(text, NOW_MS, &ms))
		assert(when_parse_end(text, NOW_MS, number_of(ms), &again) &&
		       again >= ms);
	if (parse_duration_ms(text, &ms)) {
		char *ago = xasprintf("-%s", text);

		assert(when_parse_start(ago, NOW_MS, &again));
		assert(again == (ms < NOW_MS ? NOW_MS - ms : 0));
		assert(*format_duration(ms));
		free(ago);
	}
	free(text);
	return 0;
}

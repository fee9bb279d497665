// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The writer writes nothing that the reader refuses, and keeps the gravest events first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/parse.h"
#include "base/text.h"
#include "history/backlog.h"

static char *escapes(size_t len)
{
	return memset(xcalloc(len + 1, 1), '\1', len);
}

/* Frees the sample. A second one must still be read after it. */
static void expect_read_with_a_word(struct sample *sample,
				    enum history_part part)
{
	struct encoder encoder = {};
	struct decoder decoder = {};

	for (int round = 0; round < 2; round++) {
		encode_sample(&encoder,
			      &(struct segment_header){ .part = part }, sample,
			      false);
		assert_int_equal(decode_bytes(&decoder, encoder.text.data,
					      encoder.text.len),
				 encoder.text.len);
		assert_null(decoder.error);
		assert_true(decoder.has_sample);
		if (!round)
			assert_non_null(events_find(&decoder.sample.events,
						    EVENT_LEFT_OUT));
	}
	encoder_free(&encoder);
	decoder_free(&decoder);
	sample_free(sample);
}

static void too_many_holders(void **state)
{
	struct sample sample = { .time_ms = 1000 };

	for (size_t pid = 0; pid < HISTORY_MAX_FACTS + 10; pid++)
		lasting_facts_get(&sample.facts, FACT_HOLDER, "mlx5_0",
				  NUMBER_UNKNOWN, format_u64(pid));
	expect_read_with_a_word(&sample, PART_HOLDERS);
}

static void too_long_a_line_and_too_late_a_time(void **state)
{
	struct sample sample = { .time_ms = UINT64_MAX,
				 .elapsed_ms = UINT64_MAX };
	struct lasting_fact *one = lasting_facts_get(
		&sample.facts, FACT_ADDRESSES, "", NUMBER_UNKNOWN, "");
	char *text = escapes(HISTORY_MAX_LINE);

	for (int i = 0; i < 1000; i++)
		strings_add(&one->details, escapes(1000));
	one->since_ms = UINT64_MAX;
	events_add(&sample.events, EVENT_KERNEL_LOG, UINT64_MAX, text,
		   NUMBER_UNKNOWN, "%s", text)
		->lasted_ms = 5;
	free(text);
	expect_read_with_a_word(&sample, PART_PORTS);
}

static void too_many_counters_with_long_names(void **state)
{
	struct sample sample = { .time_ms = 1000 };
	struct port_sample *ps =
		port_samples_insert(&sample.ports, "mlx5_0", number_of(1));
	char *name = escapes(255);

	while (ps->series.len < HISTORY_MAX_COUNTERS + 10)
		port_sample_add_series(ps, name)->delta = number_of(UINT64_MAX);
	free(name);
	expect_read_with_a_word(&sample, PART_PORTS);
}

static void keep(struct backlog *backlog, const char *code, const char *device)
{
	struct sample sample = {};

	events_add(&sample.events, code, 1000, device, number_of(1), "%s",
		   code);
	backlog_keep(backlog, PART_PORTS, &sample);
	sample_free(&sample);
}

static void nothing_crowds_out_a_ports_one_drop(void **state)
{
	struct backlog backlog = {};
	struct events events;
	size_t found = 0;

	for (int i = 0; i < 3000; i++) {
		keep(&backlog, EVENT_DEVICE_OPENED, "mlx5_0");
		keep(&backlog, EVENT_ADDRESS_CHANGE, "mlx5_0");
		keep(&backlog, EVENT_LINK_FLAP, "mlx5_0");
	}
	keep(&backlog, EVENT_LINK_FLAP, "mlx5_1");
	events = backlog_with(&backlog, PART_PORTS, &(struct sample){});
	vec_for_each(event, &events)
		found += text_equal(event->device, "mlx5_1");
	assert_int_equal(found, 1);
	assert_int_equal(events.len, 1000 + 1000 + 1 + 1);
	assert_null(events_find(&events, EVENT_DEVICE_OPENED));
	assert_non_null(
		text_after(events_find(&events, EVENT_LEFT_OUT)->message,
			   "4000 more events"));
	events_free(&events);
	backlog_clear(&backlog);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(too_many_holders),
		cmocka_unit_test(too_long_a_line_and_too_late_a_time),
		cmocka_unit_test(too_many_counters_with_long_names),
		cmocka_unit_test(nothing_crowds_out_a_ports_one_drop),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

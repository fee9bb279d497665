// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The parsers of sysfs values, typed numbers and saved text. */
#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/parse.h"
#include "base/text.h"
#include "saved/text.h"
#include "source/table.h"
#include "source/values.h"

static void sysfs_numbers(void **state)
{
	static const char *const bad[] = {
		"",   " ",  "-1",	    "+1",  "1 2",
		"1x", "0x", "N/A (no PMA)", "1.5", "18446744073709551616"
	};

	assert_true(number_is(value_number("0x4b"), 75));
	assert_true(number_is(value_number(" 010\r"), 10));
	assert_true(
		number_is(value_number("18446744073709551615"), UINT64_MAX));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		assert_false(value_number(bad[i]).known);
		assert_false(value_code(bad[i]).known);
	}
	assert_true(number_is(value_code("4: ACTIVE"), 4));
	assert_false(value_code("4294967300: ACTIVE").known);
}

static void guids(void **state)
{
	assert_true(number_is(value_guid("946d:ae03:00cd:e72c"),
			      0x946dae0300cde72c));
	assert_true(number_is(
		value_gid_guid("fe80:0000:0000:0000:0002:c903:0001:0002"),
		0x0002c90300010002));
	assert_false(value_guid("946d:ae03:00cd").known);
	assert_false(value_guid("946d:ae03:00cd:e72c:0").known);
	assert_false(value_guid("946d:ae03:00cd:e72cc").known);
}

static void rates(void **state)
{
	struct port port = {};

	assert_true(value_rate("2.5 Gb/sec (1X SDR)", &port));
	assert_true(number_is(port.rate_mbps, 2500) &&
		    number_is(port.lanes, 1));
	assert_true(value_rate("2400 Gb/sec (12X XDR)", &port));
	assert_true(number_is(port.rate_mbps, 2400000) &&
		    number_is(port.lanes, 12));
	assert_true(value_rate("40 (FDR10)", &port));
	assert_string_equal(port.speed, "FDR10");
	assert_false(port.lanes.known);
	assert_false(value_rate("400 Mb/sec", &port));
	assert_false(value_rate("", &port));
	assert_false(port.rate_mbps.known);
	port_free(&port);
}

static void typed_values(void **state)
{
	static const char *const bad[] = { "",
					   "s",
					   "-1",
					   "nan",
					   "inf",
					   "0x10",
					   "1e99",
					   "5 parsecs",
					   "1s 1s",
					   "1,5",
					   "0.0000000000001" };
	uint64_t value;

	assert_true(parse_duration_ms("0.5", &value) && value == 500);
	assert_true(parse_duration_ms("200ms", &value) && value == 200);
	assert_true(parse_duration_ms("10 M", &value) && value == 600000);
	assert_true(parse_rate_mbps("400 Gb/s", &value) && value == 400000);
	assert_true(parse_size("1.5KiB", &value) && value == 1536);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		assert_false(parse_duration_ms(bad[i], &value));
		assert_false(parse_rate_mbps(bad[i], &value));
		assert_false(parse_size(bad[i], &value));
	}
}

static void durations_round_before_they_pick_a_unit(void **state)
{
	assert_string_equal(format_duration(119400), "119 s");
	assert_string_equal(format_duration(119999), "2 min");
	assert_string_equal(format_duration(7169000), "119 min");
	assert_string_equal(format_duration(7199999), "2 h");
}

static void printable_text(void **state)
{
	char *text =
		text_printable("a\tb\033\xc3\xa9\xc2\x9b\xff\xc0\x80\xe2\x82");

	assert_string_equal(
		text,
		"a\\x09b\\x1b\xc3\xa9\\xc2\\x9b\\xff\\xc0\\x80\\xe2\\x82");
	free(text);
}

static void text_is_cut_by_columns(void **state)
{
	/* One column, none for the accent, then two for each character */
	static const char text[] = "e\u0301\u7bc0\u9ede";
	static const size_t bytes[] = { 0, 3, 3, 6, 6, 9, 9 };
	static const unsigned int left[] = { 0, 0, 1, 0, 1, 0, 1 };

	for (unsigned int room = 0; room < ARRAY_SIZE(bytes); room++) {
		unsigned int columns = room;

		assert_int_equal(text_fit(text, &columns), bytes[room]);
		assert_int_equal(columns, left[room]);
	}
}

/* Wherever the text ends, a port is whole, or has unknown values: never wrong ones. */
static void every_truncation_of_saved_text(void **state)
{
	static const char text[] =
		"n1: CA 'mlx5_0'\r\nn1: \tNumber of ports: 1\r\nn1: \tPort 1:\r\nn1: \t\tState: \033[1mDown\033[0m\r\nn1: \t\tPhysical state: Polling\r\n";
	const struct selection all = {};

	for (size_t len = 0; len < sizeof(text); len++) {
		struct hosts hosts = {};
		struct saved_text *parser = saved_text_begin();
		char *error;

		/* A pipe may cut it anywhere, too. */
		for (size_t i = 0; i < len; i++)
			saved_text_add(parser, text + i, 1);
		error = saved_text_end(
			parser, &(struct saved_output){ .selection = &all,
							.hosts = &hosts });
		assert_int_equal(!error, len >= strlen("n1: CA 'mlx5_0'"));
		vec_for_each(host, &hosts) {
			vec_for_each(port, &host->devices.at->ports) {
				assert_true(!port->state.known ||
					    port->state.value == IBV_PORT_DOWN);
				assert_int_equal(number_is(port->phys_state,
							   PORT_PHYS_POLLING),
						 len >= sizeof(text) - 3);
			}
		}
		hosts_free(&hosts);
		free(error);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sysfs_numbers),
		cmocka_unit_test(guids),
		cmocka_unit_test(rates),
		cmocka_unit_test(typed_values),
		cmocka_unit_test(durations_round_before_they_pick_a_unit),
		cmocka_unit_test(printable_text),
		cmocka_unit_test(text_is_cut_by_columns),
		cmocka_unit_test(every_truncation_of_saved_text),
	};

	setlocale(LC_CTYPE, "C.UTF-8");
	return cmocka_run_group_tests(tests, NULL, NULL);
}

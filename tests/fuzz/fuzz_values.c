// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The small parsers, each on every input: sysfs values and option values. */
#include "base/parse.h"
#include "config/setting.h"
#include "fuzz.h"
#include "model/json.h"
#include "model/selection.h"
#include "source/efa.h"
#include "source/table.h"
#include "source/values.h"

static void sysfs_values(const char *text)
{
	struct counter counter = { .info = counter_info(NULL, "port_rcv_data"),
				   .source = SOURCE_COUNTERS,
				   .reading = value_number(text) };
	struct port port = {};
	bool has_rate = value_rate(text, &port);

	assert(has_rate == port.rate_mbps.known);
	assert(port.rate_mbps.value <= UINT32_MAX);
	port_free(&port);

	assert(value_code(text).value <= UINT8_MAX);
	assert(!value_guid(text).known || !value_gid_guid(text).known);
	assert(counter.reading.known || !counter_is_saturated(&counter, false));
}

static void option_values(const char *text)
{
	struct selection selection = {};
	struct selector selector = {};
	uint64_t value, again;

	for (enum setting_type type = SETTING_REAL; type <= SETTING_SEVERITY;
	     type++) {
		struct number target[2] = {}; /* room for any of them */

		setting_parse(type, text, target);
	}
	parse_bool(text, &(bool){ false });
	if (parse_rate_mbps(text, &value))
		assert(parse_rate_mbps(format_gbps(value), &again) &&
		       again == value);
	if (parse_duration_ms(text, &value))
		assert(*format_duration(value));
	if (selector_parse(text, &selector)) {
		assert(*selector.device);
		free(selector.device);
	}
	if (selection_add(&selection, text, false))
		assert(selection.only.len || selection.exclude.len);
	selection_has_port(&selection, "mlx5_0", 1);
	selection_free(&selection);
}

static void efa_rows(const char *text)
{
	struct device_setup setup = { .efa = { .read = EFA_READ,
					       .state = xstrdup(text) } };
	char *copy = xstrdup(text);

	if (efa_parse_rows(copy, &setup.efa))
		free(efa_describe(&setup.efa));
	sources_clear(FROM(EFA), &setup);
	free(copy);
}

static void escapes(const char *text)
{
	struct json_object *document = json_document();
	struct strbuf buf;

	text_print(strbuf_open(&buf), text);
	fuzz_expect_printable(&buf);
	json_put_text(document, text, text);
	json_print_line(strbuf_open(&buf), document);
	fuzz_expect_json(&buf);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_copy(data, size);

	sysfs_values(text);
	option_values(text);
	efa_rows(text);
	escapes(text);
	text_normalize(text, size);
	free(text);
	return 0;
}

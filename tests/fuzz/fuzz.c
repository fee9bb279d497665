// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Takes what a parser accepted on through the rules and the renderers. */
#include <locale.h>

#include "../rounds.h"
#include "explain/merge/explain.h"
#include "explain/print.h"
#include "explain/summary_json.h"
#include "fuzz.h"
#include "render/host_json.h"
#include "render/ibstat_json.h"
#include "render/prometheus.h"
#include "render/report.h"
#include "source/table.h"
#include "verdict/verdict.h"

/* As main() does */
static void __attribute__((constructor)) use_utf8(void)
{
	setlocale(LC_CTYPE, "C.UTF-8");
}

char *fuzz_copy(const uint8_t *data, size_t size)
{
	return memcpy(xcalloc(size + 1, 1), data, size);
}

void fuzz_expect_printable(struct strbuf *buf)
{
	char *text = strbuf_close(buf);

	for (size_t i = 0; i < buf->len; i++)
		assert((unsigned char)text[i] >= ' ' || text[i] == '\n' ||
		       text[i] == '\t');
	free(text);
}

static void expect_parsed(const struct strbuf *buf, int flags)
{
	struct json_tokener *tokener = json_tokener_new();
	struct json_object *document;

	json_tokener_set_flags(tokener, flags);
	document = json_tokener_parse_ex(tokener, buf->text, buf->len);
	assert(document);
	json_object_put(document);
	json_tokener_free(tokener);
}

void fuzz_expect_json(struct strbuf *buf)
{
	char *text = strbuf_close(buf);

	expect_parsed(buf, JSON_TOKENER_VALIDATE_UTF8);
	/* When strict, json-c 0.18 takes any byte above ASCII for a control. */
	for (size_t i = 0; i < buf->len; i++)
		if ((unsigned char)text[i] > 0x7f)
			text[i] = '?';
	expect_parsed(buf, JSON_TOKENER_STRICT);
	free(text);
}

void fuzz_render(const struct host *host, const struct report *report)
{
	char *ports = report_describe_ports(report, host);
	char *brief = report_brief(report, host);
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	assert(!strchr(brief, '\n'));
	fputs(brief, out);
	report_print_summary(out, report, ports, false);
	report_print_findings(out, report, false);
	prometheus_print_report(out, report);
	prometheus_print_host(out, host, NULL);
	fuzz_expect_printable(&buf);
	free(brief);
	free(ports);

	json_print(strbuf_open(&buf), json_host(host, report));
	fuzz_expect_json(&buf);
	ibstat_json_print(strbuf_open(&buf), host, report);
	fuzz_expect_json(&buf);
}

/* The device of tests/samples/state-1.json, with one port up and one down. */
static void make_host(struct host *host, uint64_t errors)
{
	static const char *const counters[] = {
		"link_downed",	    "local_link_integrity_errors",
		"symbol_error",	    "link_error_recovery",
		"port_rcv_errors",  "port_xmit_discards",
		"port_rcv_packets", "packet_seq_err",
	};
	struct device *device = vec_push(&host->devices);

	host->boot_id = xstrdup("boot-1");
	host->gpu_model = xstrdup("NVIDIA H100 80GB HBM3");
	device->name = xstrdup("mlx5_0");
	device->parent = xstrdup("0000:01:00.0");
	device->firmware = xstrdup("28.39.1002");
	device->read = READ_DONE;
	device->fresh = true;
	device->node_type = number_of(IBV_NODE_CA);
	device->node_guid = number_of(0x0200000000000000);
	device->port_count = number_of(2);
	for (uint32_t num = 1; num <= 2; num++) {
		struct port *port = vec_push(&device->ports);

		port->num = num;
		port->state =
			number_of(num == 1 ? IBV_PORT_ACTIVE : IBV_PORT_DOWN);
		port->phys_state = number_of(num == 1 ? PORT_PHYS_LINK_UP :
							PORT_PHYS_POLLING);
		port->rate_mbps = number_of(400000);
		port->lanes = number_of(4);
		port->lid = number_of(num);
		port->link_layer = xstrdup(LINK_LAYER_INFINIBAND);
		for (size_t i = 0; i < ARRAY_SIZE(counters); i++)
			counters_add(&port->counters, NULL, counters[i],
				     SOURCE_COUNTERS)
				->reading = number_of(errors);
	}
}

void fuzz_judge(const struct policy *policy, struct tracker *tracker)
{
	struct report report = {};
	struct host host = {};

	tracker->lifetimes = policy->lifetimes;
	for (uint64_t round = 0; round < 2; round++) {
		host_free(&host);
		make_host(&host, round ? 200 : 4);
		host.start_ms = 9000 + 1000 * round;
		host.end_ms = host.start_ms + 10;
		date_counters(&host, true);
		tracker_update(tracker, &host);
		verdict_note_rises(policy, tracker, &host);
	}
	verdict_judge(policy, tracker, &host, &report);
	assert(report.good_ports <= 1);
	fuzz_render(&host, &report);
	report_free(&report);
	host_free(&host);
}

void fuzz_explain(struct node_summaries *summaries, const struct clues *clues)
{
	struct explanation explanation;
	struct strbuf buf;

	explain(summaries, clues, &explanation);
	vec_for_each(suspect, &explanation.suspects)
		assert(cause_name(suspect->cause) && suspect->places.len &&
		       suspect->evidence.len);
	explain_print_text(strbuf_open(&buf), &explanation);
	fuzz_expect_printable(&buf);
	explain_print_json(
		strbuf_open(&buf), &explanation,
		summaries->len == 1 ? summary_to_json(summaries->at) : NULL);
	fuzz_expect_json(&buf);
	explanation_free(&explanation);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health selftest: does it move data, and how fast? */
#include <math.h>
#include <signal.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/text.h"
#include "cmd/commands.h"
#include "hostio/hostfs.h"
#include "selftest/judge.h"
#include "selftest/judge_rails.h"
#include "selftest/ports.h"
#include "selftest/print.h"
#include "selftest/print_rails.h"
#include "selftest/resolve.h"
#include "selftest/supervisor.h"
#include "selftest/two_hosts.h"

#define TOKEN_VARIABLE "IBV_HEALTH_TOKEN"

enum {
	/* Time for someone to start the other end, and then for eight rails. */
	PEER_TIMEOUT_MS = 120000,
	/* Six measurements, and time to set up and clean up. */
	DURATIONS_PER_TIMEOUT = 10,
	/* Kept back from the timeout, to leave a stuck child and to report. */
	LEAVE_MS = 200,
};

/* The options that are checked further, as they were given. */
struct given {
	char *listen, *peer, *latency, *transport;
	uint64_t gid_index, pkey, sl, tclass;
};

#define NOT_GIVEN UINT64_MAX

static uint64_t parse_latency_ns(const struct cli *cli, const char *text)
{
	static const struct {
		const char *name;
		double ns;
	} units[] = { { "", 1e3 },
		      { "ns", 1 },
		      { "us", 1e3 },
		      { "ms", 1e6 },
		      { "s", 1e9 } };
	size_t len = strlen(text);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		size_t digits = len - MIN(len, strlen(units[i].name));
		char *number = xstrndup(text, digits);
		double value;
		bool good = !strcmp(text + digits, units[i].name) &&
			    parse_real(text_trim(number), &value) &&
			    value > 0 && value * units[i].ns < 1e15;

		free(number);
		if (good)
			return MAX(llround(value * units[i].ns), 1);
	}
	cli_usage_error(
		cli,
		"bad value '%s' for --max-latency: expected microseconds, or a time such as 900ns, 5us or 2ms",
		text);
}

static struct number at_most(const struct cli *cli, const char *option,
			     uint64_t value, unsigned int max)
{
	if (value == NOT_GIVEN)
		return NUMBER_UNKNOWN;
	if (value > max)
		cli_usage_error(cli, "bad value for --%s: expected at most %u",
				option, max);
	return number_of(value);
}

static void parse_class(const struct cli *cli, const struct given *given,
			struct selftest_class *wanted)
{
	wanted->gid_index =
		at_most(cli, "gid-index", given->gid_index, UINT8_MAX);
	wanted->pkey = at_most(cli, "pkey", given->pkey, UINT16_MAX);
	wanted->sl = at_most(cli, "sl", given->sl, SELFTEST_MAX_SL);
	wanted->tclass = at_most(cli, "tclass", given->tclass, UINT8_MAX);
	if (wanted->pkey.known && !(wanted->pkey.value & PKEY_PARTITION))
		cli_usage_error(
			cli,
			"bad value for --pkey: expected a P_Key such as 0x8001, not an index");
	if (!given->transport)
		return;
	for (wanted->transport = SELFTEST_RC;
	     wanted->transport < SELFTEST_TRANSPORTS; wanted->transport++)
		if (!strcasecmp(given->transport,
				selftest_transport_name(wanted->transport)))
			return;
	cli_usage_error(cli,
			"bad value '%s' for --transport: expected rc or ud",
			given->transport);
}

static void parse_peer(struct cli *cli, const struct given *given,
		       struct selftest_request *request)
{
	if (given->listen && given->peer)
		cli_usage_error(
			cli,
			"give --listen at one end and --peer at the other");
	request->listens = given->listen;
	request->place = xstrdup(given->listen ?: given->peer);
	if (!resolve_parse(request->place, &request->host, &request->port) ||
	    (given->peer && !request->host))
		cli_usage_error(
			cli,
			"bad value '%s' for %s, with a port from 1 to 65535 and any IPv6 address in brackets",
			request->place,
			given->peer ? "--peer: expected HOST:PORT" :
				      "--listen: expected [ADDRESS:]PORT");
	request->token = getenv(TOKEN_VARIABLE);
	if (request->token &&
	    (!*request->token || strlen(request->token) > TOKEN_MAX))
		cli_usage_error(cli, TOKEN_VARIABLE " must have 1 to %d bytes",
				TOKEN_MAX);
	/* The usual default, and the configuration's, are for one device to answer. */
	if (!cli->config.timeout_given)
		cli->config.timeout_ms = PEER_TIMEOUT_MS;
}

static void check_usage(const struct cli *cli,
			const struct selftest_request *request)
{
	uint64_t duration_ms = request->duration_ms;

	if (!hostfs_is_live())
		cli_usage_error(
			cli,
			"selftest moves real data, so it cannot use --sysroot");
	if (!request->place && cli->format == FORMAT_CSV)
		cli_usage_error(
			cli,
			"no format 'csv' on one host: it lists the rails of --listen or --peer");
	vec_for_each(only, &cli->config.selection.only)
		if (selection_withdraws(&cli->config.selection, only))
			cli_usage_error(
				cli,
				"'%s' is excluded, by --exclude or the configuration",
				only->device);
	if (duration_ms * DURATIONS_PER_TIMEOUT > cli->config.timeout_ms)
		cli_usage_error(
			cli, "--duration %s needs a --timeout of %s or more",
			format_duration(duration_ms),
			format_duration(duration_ms * DURATIONS_PER_TIMEOUT));
}

static void parse_options(struct cli *cli, struct selftest_request *request)
{
	struct given given = { .gid_index = NOT_GIVEN,
			       .pkey = NOT_GIVEN,
			       .sl = NOT_GIVEN,
			       .tclass = NOT_GIVEN };
	const struct cli_option options[] = {
		{ "listen", "[ADDR:]PORT",
		  "wait for another host, and test each rail", SETTING_STRING,
		  &given.listen },
		{ "peer", "HOST:PORT", "the same, with a host that listens",
		  SETTING_STRING, &given.peer },
		{ "min-bandwidth", "GBPS", "fail if an operation is slower",
		  SETTING_RATE, &request->gates.min_mbps },
		{ "max-latency", "USEC",
		  "fail if a median round trip is longer", SETTING_STRING,
		  &given.latency },
		{ "duration", "DUR", "of each of six measurements (500ms)",
		  SETTING_DURATION, &request->duration_ms },
		{ "transport", "rc|ud", "rc, or datagrams where there is none",
		  SETTING_STRING, &given.transport },
		{ "gid-index", "INDEX", "use this GID", SETTING_NUMBER,
		  &given.gid_index },
		{ "pkey", "PKEY", "use this partition, such as 0x8001",
		  SETTING_NUMBER, &given.pkey },
		{ "sl", "LEVEL", "use this service level (0)", SETTING_NUMBER,
		  &given.sl },
		{ "tclass", "CLASS", "use this traffic class: DSCP times 4 (0)",
		  SETTING_NUMBER, &given.tclass },
		{ "timeout", "DUR",
		  "end the test by then (5s; 2m between hosts)",
		  SETTING_DURATION, &cli->config.timeout_ms },
		{},
	};

	cli_parse(cli, options);
	if (given.latency)
		request->gates.max_latency_ns =
			parse_latency_ns(cli, given.latency);
	parse_class(cli, &given, &request->wanted);
	if (given.listen || given.peer)
		parse_peer(cli, &given, request);
	free(given.listen);
	free(given.peer);
	free(given.latency);
	free(given.transport);
	check_usage(cli, request);
}

/* Each of these two returns the signal that ended the test, or 0. */
static int test_this_host(const struct cli *cli,
			  const struct selftest_request *request,
			  struct report *report)
{
	const struct reader_options options = {
		.selection = &cli->config.selection,
		.timeout_ms = deadline_left(request->deadline),
	};
	struct selftest test = { .wanted = request->wanted };
	struct json_object *document;
	struct waiter waiter = {};
	struct host host;
	char *error;

	reader_once(&options, FROM(HOST_NAME) | SELFTEST_SOURCES, &host);
	error = selftest_name_ends(&cli->config.selection, &host, &test);
	if (error)
		cli_usage_error(cli, "%s", error);
	if (selftest_find_ends(&host, &test)) {
		waiter_start(&waiter);
		selftest_supervise(&(struct supervision){
			.test = &test,
			.duration_ms =
				request->duration_ms ?: SELFTEST_DURATION_MS,
			.deadline = request->deadline,
			.waiter = &waiter });
		waiter_finish(&waiter);
	}

	judge_selftest(&test, &request->gates, report);
	report_finish(report, cli->config.policy.severities);
	if (cli->format == FORMAT_JSON) {
		document = json_selftest(host.name, &test, report);
		json_put_no_rails(document);
		json_print(stdout, document);
	} else {
		selftest_print_text(stdout, &test, report, cli_colour());
	}
	host_free(&host);
	return waiter.caught;
}

static int test_rails(const struct cli *cli,
		      const struct selftest_request *request,
		      struct report *report)
{
	struct rails rails = { .side = request->listens };
	int caught;

	if (!rails_make_terms(&cli->config, request, &rails.terms[rails.side]))
		cli_usage_error(cli,
				"one test takes at most %d ports: name fewer",
				RAILS_MAX);
	caught = rails_run(&cli->config, request, &rails);
	judge_rails(&rails, report);
	if (cli->format == FORMAT_JSON)
		json_print(stdout, json_rails(&rails, report));
	else if (cli->format == FORMAT_CSV)
		rails_print_csv(stdout, &rails, report);
	else
		rails_print_text(stdout, &rails, report, cli_colour());
	rails_free(&rails);
	return caught;
}

static int run_selftest(struct cli *cli)
{
	uint64_t start = clock_ms(CLOCK_MONOTONIC);
	struct selftest_request request = {};
	struct report report = {};
	int caught, status;

	parse_options(cli, &request);
	request.deadline = start + cli->config.timeout_ms -
			   MIN(LEAVE_MS, cli->config.timeout_ms / 4);
	caught = request.place ? test_rails(cli, &request, &report) :
				 test_this_host(cli, &request, &report);
	status = severity_exit_status(report.status);
	report_free(&report);
	free(request.place);
	free(request.host);

	/* A shell ends its loop only if we die of the signal. */
	if (caught) {
		output_flush();
		signal(caught, SIG_DFL);
		raise(caught);
	}
	return status;
}

const struct command cmd_selftest = {
	.name = "selftest",
	.operands = "[DEVICE[/PORT]...]",
	.summary =
		"Move data through ports, here or to another host, and time it",
	.formats = FORMAT(JSON) | FORMAT(CSV),
	.flags = COMMAND_NAGIOS | COMMAND_SELECTS | COMMAND_LIVE_ONLY,
	.run = run_selftest,
};

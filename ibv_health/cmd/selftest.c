// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health selftest: does it move data, and how fast? */
#include <math.h>
#include <signal.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/text.h"
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "hostio/hostfs.h"
#include "render/selftest.h"
#include "rules/selftest.h"
#include "selftest/supervisor.h"

enum {
	DEFAULT_DURATION_MS = 500,
	/* Six measurements, and time to set up and clean up. */
	DURATIONS_PER_TIMEOUT = 10,
	/* Kept back from the timeout, to leave a stuck child and to report. */
	LEAVE_MS = 200,
};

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

/* Returns the time for each measurement. */
static uint64_t parse_options(struct cli *cli, struct selftest_gates *gates)
{
	uint64_t duration_ms = 0;
	char *latency = NULL;
	const struct cli_option options[] = {
		{ "min-bandwidth", "GBPS", "fail if an operation is slower",
		  SETTING_RATE, &gates->min_mbps },
		{ "max-latency", "USEC",
		  "fail if a median round trip is longer", SETTING_STRING,
		  &latency },
		{ "duration", "DUR", "of each of six measurements (500ms)",
		  SETTING_DURATION, &duration_ms },
		{},
	};

	cli_parse(cli, options);
	if (latency)
		gates->max_latency_ns = parse_latency_ns(cli, latency);
	free(latency);
	if (!hostfs_is_live())
		cli_usage_error(
			cli,
			"selftest moves real data, so it cannot use --sysroot");
	if (cli->selection.only.len > 2)
		cli_usage_error(cli, "selftest takes one port or two, not %zu",
				cli->selection.only.len);
	vec_for_each(only, &cli->selection.only)
		if (selection_excludes(&cli->selection, only->device))
			cli_usage_error(
				cli,
				"'%s' is excluded, by --exclude or the configuration",
				only->device);
	if (duration_ms * DURATIONS_PER_TIMEOUT > cli->timeout_ms)
		cli_usage_error(
			cli, "--duration %s needs a --timeout of %s or more",
			format_duration(duration_ms),
			format_duration(duration_ms * DURATIONS_PER_TIMEOUT));
	return duration_ms ?: DEFAULT_DURATION_MS;
}

/* The one that was named; else the first that is up; else the first. */
static const struct port *choose_port(const struct device *device,
				      struct number named)
{
	if (named.known)
		return device_find_port(device, named.value);
	vec_for_each(port, &device->ports)
		if (port_is_up(port))
			return port;
	return device->ports.len ? device->ports.at : NULL;
}

/* libibverbs answers a refusal by waiting for udev, and loses errno. */
static bool check_node(struct selftest *test, const struct device *device)
{
	char *node;
	int err;

	if (!device->uverbs)
		return selftest_stop(test, SELFTEST_FAILED,
				     "it has no uverbs node");
	node = xasprintf(DEV_INFINIBAND "/%s", device->uverbs);
	err = hostfs_access(NULL, node);
	if (err)
		selftest_stop(test, SELFTEST_FAILED, "%s: %s", node,
			      strerror(err));
	free(node);
	return !err;
}

static bool find_end(struct selftest *test, const struct host *host,
		     const struct selector *wanted)
{
	const struct device *device = host_find_device(host, wanted->device);
	struct selftest_end *end = &test->ends[test->end];
	const struct port *port;

	if (!device)
		return selftest_stop(test, SELFTEST_ABSENT,
				     "there is no such RDMA device");
	if (device->read != READ_DONE)
		return selftest_stop(test, SELFTEST_OUT_OF_TIME, "%s",
				     device_read_problem(device));
	port = choose_port(device, wanted->port);
	if (!port)
		return selftest_stop(test, SELFTEST_ABSENT,
				     "there is no such port");
	end->port = number_of(port->num);
	if (!port_is_nominal(device, port))
		end->rate_mbps = port->rate_mbps;
	snprintf(end->netdev, sizeof(end->netdev), "%s", port->netdev ?: "");
	return check_node(test, device);
}

static bool same_port(const struct selftest_end *a,
		      const struct selftest_end *b)
{
	return !strcmp(a->device, b->device) && a->port.value == b->port.value;
}

static bool find_ends(const struct cli *cli, const struct host *host,
		      struct selftest *test)
{
	struct selector wanted[2] = {};
	size_t named = cli->selection.only.len;

	test->loopback = named < 2;
	if (!named && host->devices.len > 1)
		cli_usage_error(
			cli,
			"there are %zu devices: name the one to test, such as %s",
			host->devices.len, host->devices.at->name);
	if (!named && !host->devices.len)
		return selftest_stop(test, SELFTEST_ABSENT,
				     "there is no RDMA device");
	for (size_t i = 0; i < 2; i++) {
		if (named)
			wanted[i] = cli->selection.only.at[MIN(i, named - 1)];
		else
			wanted[i].device = host->devices.at->name;
		snprintf(test->ends[i].device, sizeof(test->ends[i].device),
			 "%s", wanted[i].device);
		test->ends[i].port = wanted[i].port;
	}
	for (test->end = 0; test->end < 2; test->end++)
		if (!find_end(test, host, &wanted[test->end]))
			return false;
	test->end = 0;
	test->loopback = same_port(&test->ends[0], &test->ends[1]);
	return true;
}

static int run_selftest(struct cli *cli)
{
	uint64_t start = clock_ms(CLOCK_MONOTONIC), duration_ms, deadline;
	struct reader_options options = { .selection = &cli->selection };
	struct selftest_gates gates = {};
	struct selftest test = {};
	struct report report = {};
	struct host host;
	int caught = 0, status;

	duration_ms = parse_options(cli, &gates);
	deadline = start + cli->timeout_ms - MIN(LEAVE_MS, cli->timeout_ms / 4);
	options.timeout_ms = deadline_left(deadline);
	reader_once(&options, FROM(HOST_NAME) | FROM_LINKS | FROM_TOPOLOGY,
		    &host);
	if (find_ends(cli, &host, &test))
		caught = selftest_supervise(&test, duration_ms, deadline);

	judge_selftest(&test, &gates, &report);
	report_finish(&report, cli->policy.severities);
	if (cli->format == FORMAT_JSON)
		selftest_print_json(stdout, host.name, &test, &report);
	else
		selftest_print_text(stdout, &test, &report, cli_colour());
	status = severity_exit_status(report.status);
	report_free(&report);
	host_free(&host);

	/* A shell ends its loop only if we die of the signal. */
	if (caught) {
		cli_flush();
		signal(caught, SIG_DFL);
		raise(caught);
	}
	return status;
}

const struct command cmd_selftest = {
	.name = "selftest",
	.operands = "[DEVICE[/PORT] [DEVICE[/PORT]]]",
	.summary =
		"Move data through a port, or from one to another, and time it.",
	.formats = FORMAT(JSON),
	.flags = COMMAND_NAGIOS | COMMAND_SELECTS,
	.run = run_selftest,
};

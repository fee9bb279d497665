// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The recorder's verdict and totals, as a file for node_exporter. */
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>

#include "base/file.h"
#include "base/text.h"
#include "cmd/textfile.h"
#include "render/prometheus.h"
#include "rules/judge.h"
#include "source/maps.h"

enum {
	MINUTE_MS = 60 * 1000,
	/* Several scrapes see a finding, even at one a minute. */
	HOLD_MS = 5 * MINUTE_MS,
};

struct held_finding {
	struct finding finding;
	uint64_t until_ms;
};

/* That of the libibverbs that this process has loaded. */
static char *rdma_core_release(void)
{
	void *symbol = dlsym(RTLD_DEFAULT, "ibv_get_device_list");
	char *path = NULL, *release;
	Dl_info info;

	if (symbol && dladdr(symbol, &info))
		path = realpath(info.dli_fname, NULL);
	release = path ? maps_release(basename(path)) : NULL;
	free(path);
	return release;
}

void textfile_start(struct textfile *textfile, struct cli *cli,
		    const struct host *host)
{
	struct policy *policy = &cli->policy;
	char *error = judge_apply_gpu(policy, host);

	textfile->rdma_core = rdma_core_release();
	if (error)
		cli_usage_error(cli, "%s", error);

	/* Only an open device tells its MTU, and a recorder opens none. */
	policy->minimums.mtu_bytes = 0;
	vec_for_each(port, &policy->ports)
		port->minimums.mtu_bytes = 0;
}

/* Changes the copy of a port, or of a device's own counters with no port. */
typedef void edit_fn(struct port *port, struct counters *counters,
		     const struct row *row);

static void *copy_array(const void *from, size_t count, size_t size)
{
	return count ? memcpy(xreallocarray(NULL, count, size), from,
			      count * size) :
		       NULL;
}

#define vec_unshare(vec) \
	((vec)->at = copy_array((vec)->at, (vec)->len, sizeof(*(vec)->at)))

/* A copy that shares its strings with the host; end it with free_view(). */
static struct host make_view(const struct host *host, const struct rows *rows,
			     edit_fn *edit)
{
	struct host view = *host;
	const struct row *row;

	vec_unshare(&view.devices);
	vec_for_each(device, &view.devices) {
		vec_unshare(&device->counters);
		vec_unshare(&device->ports);
		row = rows_find(rows, device->name, NUMBER_UNKNOWN);
		if (row)
			edit(NULL, &device->counters, row);
		vec_for_each(port, &device->ports) {
			vec_unshare(&port->counters);
			row = rows_find(rows, device->name,
					number_of(port->num));
			if (row)
				edit(port, &port->counters, row);
		}
	}
	return view;
}

static void free_view(struct host *view)
{
	vec_for_each(device, &view->devices) {
		vec_for_each(port, &device->ports)
			free(port->counters.at);
		free(device->ports.at);
		free(device->counters.at);
	}
	free(view->devices.at);
}

static void use_totals(struct port *port, struct counters *counters,
		       const struct row *row)
{
	vec_for_each(counter, counters) {
		const struct series *series = row_find_series(
			row, counter->name, counter - counters->at);

		if (series && counter->reading.known)
			counter->reading.value = series->total;
	}
}

/* A drop that its sources report in different samples must count once. */
static void use_tracked_drops(struct port *port, struct counters *counters,
			      const struct row *row)
{
	vec_for_each(counter, counters) {
		const struct series *series = row_find_series(
			row, counter->name, counter - counters->at);

		if (!port || !series || series->info->grade != GRADE_LINK_DOWN)
			continue;
		counter->reading = number_of(row->drops.total);
		counter->saturated = false;
		port->state = NUMBER_UNKNOWN;
	}
}

static bool same_subject(const struct finding *a, const struct finding *b)
{
	return a->code == b->code && number_same(a->port, b->port) &&
	       text_equal(a->device, b->device) &&
	       text_equal(a->counter, b->counter);
}

/* Takes over the report's findings, and lets go of those whose time is up. */
static void hold(struct textfile *textfile, struct report *fresh, uint64_t now)
{
	size_t kept = 0;

	vec_for_each(finding, &fresh->findings) {
		vec_for_each(held, &textfile->held)
			if (same_subject(&held->finding, finding))
				held->until_ms = 0;
		*vec_push(&textfile->held) =
			(struct held_finding){ *finding, now + HOLD_MS };
	}
	vec_free(&fresh->findings);
	vec_for_each(held, &textfile->held) {
		if (held->until_ms > now)
			textfile->held.at[kept++] = *held;
		else
			finding_free(&held->finding);
	}
	textfile->held.len = kept;
}

static void judge(struct textfile *textfile, const struct cli *cli,
		  const struct host *host, const struct sample *sample,
		  uint64_t now, struct report *report)
{
	struct host view = make_view(host, &sample->rows, use_tracked_drops);
	const struct read_time time = { now, now };

	judge_counters(&view, &cli->policy, &textfile->interval, time, report);
	free_view(&view);
	/* A steady trickle of errors never reaches a limit in one interval. */
	if (!textfile->minute_ms || now - textfile->minute_ms >= MINUTE_MS) {
		judge_counters(host, &cli->policy, &textfile->minute, time,
			       report);
		textfile->minute_ms = now;
	}
	hold(textfile, report, now);

	vec_for_each(held, &textfile->held) {
		struct finding *copy = vec_push(&report->findings);

		*copy = held->finding;
		copy->device = xstrdup(copy->device);
		copy->counter = xstrdup(copy->counter);
		copy->message = xstrdup(copy->message);
		copy->advice = xstrdup(copy->advice);
	}
	judge_host(host, &cli->policy, &cli->selection, &textfile->interval,
		   now, report);
}

static void print_own_metrics(FILE *out, const struct textfile *textfile,
			      const char *kernel, uint64_t time_ms)
{
	prometheus_family(out, "last_sample_timestamp_seconds", "gauge",
			  "When the recorder last read the devices.");
	prometheus_series(out, "last_sample_timestamp_seconds", NULL);
	fprintf(out, "%" PRIu64 ".%03" PRIu64 "\n", time_ms / 1000,
		time_ms % 1000);
	prometheus_family(out, "version_info", "gauge",
			  "1, with the versions of the software.");
	prometheus_series(out, "version_info", "tool", IBV_HEALTH_VERSION,
			  "rdma_core", textfile->rdma_core, "kernel", kernel,
			  NULL);
	fputs("1\n", out);
}

static void store(struct textfile *textfile, const char *text)
{
	int err = file_replace(textfile->path, 0644, text, strlen(text));

	if (err && err != textfile->error)
		diag("cannot write %s: %s", textfile->path,
		     err == EINVAL ? "it is not a regular file" :
				     strerror(err));
	if (!err && textfile->error)
		diag("writing %s has resumed", textfile->path);
	textfile->error = err;
}

void textfile_update(struct textfile *textfile, const struct cli *cli,
		     const struct host *host, const struct sample *sample)
{
	struct host totals;
	struct report report = {};
	struct strbuf text;
	FILE *out = strbuf_open(&text);

	judge(textfile, cli, host, sample, host->start_ms, &report);
	prometheus_print_report(out, &report);
	report_free(&report);

	totals = make_view(host, &sample->rows, use_totals);
	prometheus_print_host(out, &totals);
	free_view(&totals);
	print_own_metrics(out, textfile, host->kernel, sample->time_ms);
	store(textfile, strbuf_close(&text));
	free(text.text);
}

void textfile_free(struct textfile *textfile)
{
	vec_for_each(held, &textfile->held)
		finding_free(&held->finding);
	vec_free(&textfile->held);
	memory_free(&textfile->interval);
	memory_free(&textfile->minute);
	free(textfile->rdma_core);
	free(textfile->path);
}

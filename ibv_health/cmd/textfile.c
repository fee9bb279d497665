// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The recorder's verdict and totals, as a file for node_exporter. */
#include <errno.h>
#include <inttypes.h>

#include "base/file.h"
#include "cmd/textfile.h"
#include "hostio/libibverbs.h"
#include "render/prometheus.h"
#include "rules/counter_limits.h"
#include "rules/judge.h"
#include "source/maps.h"

enum {
	MINUTE_MS = 60 * 1000,
	/* Several scrapes see a finding, even at one a minute. */
	HOLD_MS = 5 * MINUTE_MS,
};

void textfile_start(struct textfile *textfile, struct cli *cli)
{
	struct policy *policy = &cli->policy;
	char *library = libibverbs_path();

	textfile->rdma_core = library ? maps_release(basename(library)) : NULL;
	free(library);

	/* Only an open device tells its MTU, and a recorder opens none. */
	policy->minimums.mtu_bytes = 0;
	vec_for_each(port, &policy->ports)
		port->minimums.mtu_bytes = port->mtu_bytes = 0;
}

static void judge(struct textfile *textfile, const struct cli *cli,
		  const struct host *host, const struct sample *sample,
		  struct report *report)
{
	struct tracker *minutes = &textfile->minutes;
	struct report *rises = &textfile->rises;

	if (sample->boot_ms > HOLD_MS)
		rises_forget(rises, sample->boot_ms - HOLD_MS);
	judge_rises(sample, &cli->policy.counters, rises);
	if (!minutes->readings ||
	    sample->boot_ms - minutes->sample.boot_ms >= MINUTE_MS) {
		tracker_update(minutes, host);
		judge_rises(&minutes->sample, &cli->policy.counters, rises);
	}
	judge_host(&(struct exam){ host, &cli->policy, &cli->selection, report,
				   sample, rises });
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
	struct report report = {};
	struct strbuf text;
	FILE *out = strbuf_open(&text);

	judge(textfile, cli, host, sample, &report);
	prometheus_print_report(out, &report);
	report_free(&report);
	prometheus_print_host(out, host, &sample->rows);
	print_own_metrics(out, textfile, host->kernel, sample->time_ms);
	store(textfile, strbuf_close(&text));
	free(text.text);
}

void textfile_free(struct textfile *textfile)
{
	report_free(&textfile->rises);
	tracker_free(&textfile->minutes);
	free(textfile->rdma_core);
	free(textfile->path);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The recorder's verdict and totals, as a file for node_exporter. */
#include <errno.h>
#include <inttypes.h>

#include "base/diag.h"
#include "base/file.h"
#include "base/text.h"
#include "cmd/textfile.h"
#include "hostio/libibverbs.h"
#include "render/prometheus.h"
#include "source/maps.h"

void textfile_start(struct textfile *textfile)
{
	char *library = libibverbs_path();

	textfile->rdma_core = library ? maps_release(basename(library)) : NULL;
	free(library);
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

void textfile_update(struct textfile *textfile, const struct report *report,
		     const struct host *host, const struct sample *sample)
{
	struct strbuf text;
	FILE *out = strbuf_open(&text);

	prometheus_print_report(out, report);
	prometheus_print_host(out, host, &sample->rows);
	print_own_metrics(out, textfile, host->kernel, sample->time_ms);
	store(textfile, strbuf_close(&text));
	free(text.text);
}

void textfile_free(struct textfile *textfile)
{
	free(textfile->rdma_core);
	free(textfile->path);
}

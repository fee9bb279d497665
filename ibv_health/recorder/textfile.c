// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The recorder's verdict and totals, as a file for node_exporter. */
#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/diag.h"
#include "base/file.h"
#include "base/parse.h"
#include "base/text.h"
#include "hostio/libibverbs.h"
#include "model/software.h"
#include "recorder/textfile.h"
#include "render/prometheus.h"

/* Totals alone can wait for so long: scrapes are further apart than that. */
enum {
	MAX_AGE_MS = 5000,
	MAX_AGE_SAMPLES = 5,
};

void textfile_start(struct textfile *textfile)
{
	char *library = libibverbs_path();

	textfile->rdma_core = library ? software_release(library) : NULL;
	free(library);
	file_remove_leftovers(textfile->path);
}

static void print_own_metrics(FILE *out, const struct textfile *textfile,
			      const struct host *host, uint64_t time_ms)
{
	prometheus_family(out, "last_sample_timestamp_seconds", "gauge",
			  "When the recorder last read the devices.");
	prometheus_series(out, "last_sample_timestamp_seconds", NULL);
	fprintf(out, "%" PRIu64 ".%03" PRIu64 "\n", time_ms / 1000,
		time_ms % 1000);
	prometheus_family(out, "version_info", "gauge",
			  "1, with the versions of the software.");
	prometheus_series(out, "version_info", "tool", IBV_HEALTH_VERSION,
			  "rdma_core",
			  host->installed.release ?: textfile->rdma_core,
			  "kernel", host->kernel, NULL);
	fputs("1\n", out);
	if (!host->installed.patched.known)
		return;
	prometheus_family(out, "rdma_core_patched", "gauge",
			  "1 if the installed libibverbs has this patchset.");
	prometheus_series(out, "rdma_core_patched", NULL);
	fprintf(out, "%" PRIu64 "\n", host->installed.patched.value);
}

static void print_drivers(FILE *out, const struct host *host)
{
	prometheus_family(out, "driver_info", "gauge",
			  "1, with the version of the device's kernel module.");
	vec_for_each(device, &host->devices) {
		const struct device_setup *setup = device->setup;

		if (!setup || !setup->module)
			continue;
		prometheus_series(out, "driver_info", "device", device->name,
				  "module", setup->module, "version",
				  setup->version, "srcversion",
				  setup->source_version, NULL);
		fputs("1\n", out);
	}
}

static void print_repairs(FILE *out, const struct sample *sample)
{
	const char *name = "port_repaired_timestamp_seconds";
	bool begun = false;

	vec_for_each(ps, &sample->ports) {
		uint64_t last_ms = 0;

		vec_for_each(repair, &sample->repairs)
			if (ps->port.known &&
			    repair_covers(repair, ps->device, ps->port))
				last_ms = MAX(last_ms, repair->time_ms);
		if (!last_ms)
			continue;
		if (!begun)
			prometheus_family(
				out, name, "gauge",
				"When ibv_health repaired last ended the port's faults.");
		begun = true;
		prometheus_series(out, name, "device", ps->device, "port",
				  format_u64(ps->port.value), NULL);
		fprintf(out, "%" PRIu64 "\n",
			(sample->time_ms + last_ms - sample->boot_ms) / 1000);
	}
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

static void write_sample(struct textfile *textfile, const struct host *host,
			 const struct sample *sample)
{
	struct strbuf text;
	FILE *out = strbuf_open(&text);

	fputs(textfile->verdict, out);
	prometheus_print_host(out, host, &sample->ports);
	print_own_metrics(out, textfile, host, sample->time_ms);
	print_drivers(out, host);
	print_repairs(out, sample);
	store(textfile, strbuf_close(&text));
	free(text.text);
	textfile->written_ms = sample->boot_ms;
	textfile->unwritten = 0;
}

/* Returns whether the verdict's metrics have changed. */
static bool take_verdict(struct textfile *textfile, const struct report *report)
{
	struct strbuf text;
	bool changed;

	prometheus_print_report(strbuf_open(&text), report);
	changed = !text_equal(strbuf_close(&text), textfile->verdict);
	free(textfile->verdict);
	textfile->verdict = text.text;
	return changed;
}

void textfile_update(struct textfile *textfile, const struct report *report,
		     const struct host *host, const struct sample *sample)
{
	/* Of the samples on either side of the limit, the nearer is written. */
	uint64_t age_ms =
		sample->boot_ms + sample->elapsed_ms / 2 - textfile->written_ms;

	textfile->unwritten++;
	if (take_verdict(textfile, report) || sample->events.len ||
	    textfile->error || textfile->unwritten >= MAX_AGE_SAMPLES ||
	    age_ms >= MAX_AGE_MS)
		write_sample(textfile, host, sample);
}

void textfile_flush(struct textfile *textfile, const struct host *host,
		    const struct sample *sample)
{
	/* A round that a signal cut short has left the host without values. */
	if (textfile->unwritten && host->start_ms == sample->boot_ms)
		write_sample(textfile, host, sample);
}

void textfile_free(struct textfile *textfile)
{
	free(textfile->verdict);
	free(textfile->rdma_core);
	free(textfile->path);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The text of "versions". */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/scheduler.h"
#include "model/software.h"
#include "render/grid.h"
#include "render/report.h"
#include "versions/print.h"
#include "versions/unreported.h"

static void print_fact(FILE *out, const char *before, const char *value)
{
	fputs(before, out);
	text_print(out, value && *value ? value : "unknown");
}

static void print_heading(FILE *out, const struct device *device,
			  const struct device_setup *setup)
{
	text_print(out, device->name);
	print_fact(out, ": driver ", setup->module);
	if (setup->version)
		print_fact(out, " ", setup->version);
	if (setup->out_of_tree.known)
		fputs(setup->out_of_tree.value ? " (out of tree)" :
						 " (in tree)",
		      out);
	print_fact(out, ", firmware ", device->firmware);
	if (setup->contexts.known)
		fprintf(out, ", %" PRIu64 " open context%s",
			setup->contexts.value, plural(setup->contexts.value));
	fputc('\n', out);
}

static char *holder_notes(const struct holder *holder,
			  const struct mapped_library *verbs,
			  const char *provider_name)
{
	const struct process *process = holder->process;
	const struct mapped_library *provider =
		process_provider(process, provider_name);
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	if (process->job)
		fprintf(out, ", %s %s", scheduler_noun(process->scheduler),
			process->job);
	if (verbs->patched.known)
		fprintf(out, ", %s", software_patched_word(verbs->patched));
	if (provider) {
		fputs(", provider ", out);
		software_print(out, provider->provider, provider->release,
			       provider->patched);
	}
	vec_for_each(library, &process->stack)
		fprintf(out, ", %s%s%s", library->family,
			library->version ? " " : "", library->version ?: "");
	if (verbs->replaced)
		fputs(", replaced", out);
	if (process->read == PROCESS_DENIED)
		fputs(", not inspected", out);
	else if (process->read != PROCESS_READ)
		fputs(", maps unreadable", out);
	else if (!process->libraries.len)
		fputs(", static link or no libibverbs", out);
	if (number_is(holder->inherited, true))
		fputs(", inherited", out);
	if (number_is(process->other_mounts, true))
		fputs(", other mount namespace", out);
	if (process->inner_pid.known)
		fprintf(out, ", pid %" PRIu64 " in its namespace",
			process->inner_pid.value);
	return strbuf_close(&buf);
}

static void add_holder(struct grid *grid, const struct holder *holder,
		       const struct mapped_library *library,
		       const char *provider)
{
	const struct process *process = holder->process;
	char *notes = holder_notes(holder, library, provider);

	grid_cell(grid, "%u", process->pid);
	if (process->user || !process->uid.known)
		grid_cell(grid, "%s", process->user ?: "unknown");
	else
		grid_cell(grid, "%" PRIu64, process->uid.value);
	grid_cell(grid, "%s", process->command ?: "unknown");
	grid_cell(grid, "%s", library->release ?: "unknown");
	grid_cell(grid, "%s", library->path ?: "-");
	grid_cell(grid, "%s", *notes ? notes + strlen(", ") : "");
	free(notes);
}

static void print_holders(FILE *out, const struct device_setup *setup)
{
	static const char *const headings[] = { ">PID",	   "USER",    "COMMAND",
						"RELEASE", "LIBRARY", "NOTES",
						NULL };
	static const struct mapped_library none;
	struct grid grid;

	grid_start(&grid, headings);
	vec_for_each(holder, &setup->holders) {
		if (!holder->process->libraries.len)
			add_holder(&grid, holder, &none, setup->provider);
		vec_for_each(library, &holder->process->libraries)
			add_holder(&grid, holder, library, setup->provider);
	}
	grid_finish(&grid, out);
}

static void print_efa(FILE *out, const struct device_setup *setup)
{
	static const char *const headings[] = { "REPORTED VERSION", ">OPENS",
						">LIVE", "STATUS", NULL };
	const struct efa_table *table = &setup->efa;
	struct strings reasons = {};
	char *line = efa_describe(table), *advice = efa_advise(table);
	struct grid grid;

	print_fact(out, "    EFA: ", line);
	if (advice)
		print_fact(out, "\n         ", advice);
	fputc('\n', out);
	free(line);
	free(advice);
	unreported_explain(&reasons, setup);
	unreported_print(out, &reasons);
	strings_free(&reasons);

	grid_start(&grid, headings);
	vec_for_each(row, &table->rows) {
		if (!row->status && !row->opens)
			continue;
		grid_cell(&grid, "%s", row->version);
		grid_cell(&grid, "%" PRIu64, row->opens);
		grid_cell(&grid, "%" PRIu64, row->live);
		grid_cell(&grid, "%s", row->status ?: "-");
	}
	grid_finish(&grid, out);
}

static void print_installed(FILE *out, const struct mapped_library *library)
{
	if (!library->path) {
		fputs("\nInstalled: no libibverbs was found", out);
		return;
	}
	fputs("\nInstalled: ", out);
	software_print(out, "rdma-core", library->release, library->patched);
	print_fact(out, ", ", library->path);
}

void versions_print_text(FILE *out, const struct host *host,
			 const struct report *report, bool colour)
{
	uint64_t unseen = host->uninspected.value;

	print_fact(out, "Kernel ", host->kernel);
	print_installed(out, &host->installed);
	fputs(host->devices.len ? "\n" : "\nNo RDMA devices.\n", out);
	for (size_t i = 0; i < host->devices.len; i++) {
		const struct device_setup *setup = host->devices.at[i].setup;

		fputc('\n', out);
		print_heading(out, &host->devices.at[i], setup);
		if (!setup->holders.len && host->uninspected.known)
			fputs("    No process was found that holds it.\n", out);
		print_holders(out, setup);
		if (setup->efa.read != EFA_NOT_EFA)
			print_efa(out, setup);
	}
	if (!host->uninspected.known)
		fputs("\nThere is no list of processes to inspect.\n", out);
	else if (unseen)
		fprintf(out,
			"\nCould not inspect %" PRIu64
			" process%s; other users' processes need root.\n",
			unseen, unseen == 1 ? "" : "es");
	if (report->findings.len)
		fputc('\n', out);
	report_print_findings(out, report, colour);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the efa driver's table of library versions. */
#include <errno.h>

#include "base/parse.h"
#include "base/text.h"
#include "collect/efa.h"
#include "collect/isolate.h"
#include "hostio/hostfs.h"

#define MAX_ERRNO 4095

bool efa_parse_rows(char *text, struct efa_table *table)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		const char *version = strsep(&line, " ");
		const char *opens = strsep(&line, " ");
		const char *live = strsep(&line, " ");
		const char *status = strsep(&line, " ");
		struct efa_row row = {};

		if (!*version || !status || !*status ||
		    !parse_u64(opens, &row.opens) ||
		    !parse_u64(live, &row.live))
			return false;
		row.version = xstrdup(version);
		row.status = strcmp(status, "-") ? xstrdup(status) : NULL;
		*vec_push(&table->rows) = row;
	}
	return true;
}

static bool parse_format(char *text, struct efa_table *table)
{
	uint64_t format;

	return parse_u64(text, &format) && format == EFA_TABLE_FORMAT;
}

static bool parse_state(char *text, struct efa_table *table)
{
	table->state = xstrdup(text);
	return *text;
}

static bool parse_error(char *text, struct efa_table *table)
{
	return parse_u64(text, &table->error) && table->error <= MAX_ERRNO;
}

static bool parse_sent(char *text, struct efa_table *table)
{
	for (char *line; (line = strsep(&text, "\n"));)
		if (*line)
			strings_add(&table->sent, xstrdup(line));
	return true;
}

static const struct {
	const char *name;
	bool (*parse)(char *text, struct efa_table *table);
} files[] = {
	{ "format", parse_format },	{ "state", parse_state },
	{ "error", parse_error },	{ "sent", parse_sent },
	{ "versions", efa_parse_rows },
};

static void give_up(struct efa_table *table, const char *file,
		    const char *reason)
{
	efa_table_free(table);
	table->read = EFA_UNREADABLE;
	table->problem =
		xasprintf("cannot read host_info/%s: %s", file, reason);
}

static char *source_of(const char *version)
{
	char *path = xasprintf("/usr/src/efa-%s", version);
	struct stat st;

	if (hostfs_stat(NULL, path, &st) || !S_ISDIR(st.st_mode))
		xreplace(&path, NULL);
	return path;
}

static void read_origin(struct efa_table *table)
{
	char value[HOSTFS_VALUE_SIZE];

	table->out_of_tree =
		!hostfs_read(NULL, "/sys/module/efa/taint", value) &&
		strchr(value, 'O');
	if (!table->out_of_tree ||
	    hostfs_read(NULL, "/sys/module/efa/version", value) ||
	    strchr(value, '/'))
		return;
	table->source_dir = source_of(value);
	/* Amazon's package 2.15.0 builds a module that calls itself 2.15.0g. */
	value[strspn(value, "0123456789.")] = '\0';
	table->source_dir = table->source_dir ?: source_of(value);
}

static void read_table(const char *device, struct efa_table *table)
{
	char *path = xasprintf(SYS_CLASS_INFINIBAND "/%s/host_info", device);
	char value[HOSTFS_VALUE_SIZE];
	struct hostdir dir;
	int err = hostfs_open_dir(NULL, path, &dir);

	free(path);
	table->read = err == ENOENT ? EFA_NO_TABLE : EFA_READ;
	if (err == ENOENT)
		read_origin(table);
	else if (err)
		give_up(table, "", strerror(err));
	for (size_t i = 0; i < ARRAY_SIZE(files) && table->read == EFA_READ;
	     i++) {
		err = hostfs_read(&dir, files[i].name, value);
		if (err)
			give_up(table, files[i].name, strerror(err));
		else if (!files[i].parse(value, table))
			give_up(table, files[i].name,
				"it is not in a form that this release knows");
	}
	hostfs_close_dir(&dir);
}

static void wire_table(struct wire *wire, struct efa_table *table)
{
	wire_value(wire, &table->read);
	wire_string(wire, &table->problem);
	wire_value(wire, &table->out_of_tree);
	wire_string(wire, &table->source_dir);
	wire_string(wire, &table->state);
	wire_value(wire, &table->error);
	wire_strings(wire, &table->sent);
	wire_vec(wire, &table->rows);
	vec_for_each(row, &table->rows) {
		wire_string(wire, &row->version);
		wire_value(wire, &row->opens);
		wire_value(wire, &row->live);
		wire_string(wire, &row->status);
	}
}

struct run {
	const struct host *host;
	struct efa_table *tables;
	VEC(size_t) devices; /* the index of each job's device */
};

static void run_job(void *context, size_t index, struct job *job)
{
	struct run *run = context;
	size_t device = run->devices.at[index];

	read_table(run->host->devices.at[device].name, &run->tables[device]);
	wire_table(job_wire(job), &run->tables[device]);
}

static void receive(void *context, size_t index, struct wire *wire)
{
	struct run *run = context;

	wire_table(wire, &run->tables[run->devices.at[index]]);
}

struct efa_table *efa_collect(const struct host *host, uint64_t timeout_ms)
{
	struct run run = { .host = host };
	struct jobs jobs = { .context = &run,
			     .run = run_job,
			     .receive = receive };
	enum job_status *statuses;

	run.tables = xcalloc(host->devices.len, sizeof(*run.tables));
	for (size_t i = 0; i < host->devices.len; i++)
		if (text_equal(host->devices.at[i].driver, "efa"))
			*vec_push(&run.devices) = i;

	jobs.count = run.devices.len;
	statuses = xcalloc(jobs.count, sizeof(*statuses));
	isolate_run(&jobs, timeout_ms, statuses);
	for (size_t i = 0; i < jobs.count; i++)
		if (statuses[i] != JOB_DONE)
			give_up(&run.tables[run.devices.at[i]], "",
				statuses[i] == JOB_TIMED_OUT ?
					"no answer in time" :
					"the reading process failed");
	free(statuses);
	vec_free(&run.devices);
	return run.tables;
}

void efa_tables_free(struct efa_table *tables, size_t count)
{
	for (size_t i = 0; i < count; i++)
		efa_table_free(&tables[i]);
	free(tables);
}

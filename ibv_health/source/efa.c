// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the efa driver's table of library versions. */
#include <errno.h>

#include "base/parse.h"
#include "base/text.h"
#include "source/efa.h"
#include "source/read_context.h"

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

static void give_up(struct device_setup *setup, const char *file,
		    const char *reason)
{
	fields_clear(source_efa.fields, setup);
	setup->efa.read = EFA_UNREADABLE;
	setup->efa.problem =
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

static void read_table(const struct hostdir *device, struct device_setup *setup)
{
	struct efa_table *table = &setup->efa;
	char value[HOSTFS_VALUE_SIZE];
	struct hostdir dir;
	int err = hostfs_open_dir(device, "host_info", &dir);

	table->read = err == ENOENT ? EFA_NO_TABLE : EFA_READ;
	if (err == ENOENT)
		read_origin(table);
	else if (err)
		give_up(setup, "", strerror(err));
	for (size_t i = 0; i < ARRAY_SIZE(files) && table->read == EFA_READ;
	     i++) {
		err = hostfs_read(&dir, files[i].name, value);
		if (err)
			give_up(setup, files[i].name, strerror(err));
		else if (!files[i].parse(value, table))
			give_up(setup, files[i].name,
				"it is not in a form that this release knows");
	}
	hostfs_close_dir(&dir);
}

static bool is_efa(const struct hostdir *device)
{
	char *driver = hostfs_link_name(device, "device/driver");
	bool efa = text_equal(driver, "efa");

	free(driver);
	return efa;
}

bool efa_read_table(const char *device, struct device_setup *setup)
{
	const struct hostdir dir = { -1, format_path(SYS_CLASS_INFINIBAND "/%s",
						     device) };

	if (!is_efa(&dir))
		return false;
	read_table(&dir, setup);
	return true;
}

static void read_efa(struct read_context *ctx)
{
	if (!is_efa(&ctx->dir))
		return;
	/* This stays if the table gives no answer. */
	ctx->device->setup->efa.read = EFA_UNREADABLE;
	ctx->publish(ctx);
	read_table(&ctx->dir, ctx->device->setup);
}

static const struct field efa_fields[] = {
	FIELD(device_setup, efa.read),
	FIELD(device_setup, efa.problem),
	FIELD(device_setup, efa.out_of_tree),
	FIELD(device_setup, efa.source_dir),
	FIELD(device_setup, efa.state),
	FIELD(device_setup, efa.error),
	FIELD(device_setup, efa.sent),
	LIST(device_setup, efa.rows,
	     FIELDS(FIELD(efa_row, version), FIELD(efa_row, status),
		    FIELD(efa_row, opens), FIELD(efa_row, live))),
	{},
};

const struct source source_efa = { .read = read_efa, .fields = efa_fields };

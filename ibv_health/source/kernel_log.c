// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the kernel's log for lines that mean trouble, and whom each names. */
#include <errno.h>
#include <syslog.h>

#include "hostio/kmsg.h"
#include "source/visit.h"

enum {
	MAX_LINES = 256,
	MAX_TEXT = 200,
};

static const struct field line_fields[] = {
	FIELD(log_line, subject),
	FIELD(log_line, text),
	{},
};

static char *word_at(const char *text)
{
	size_t len = strcspn(text, " ]");

	return xstrndup(text, len - (len && text[len - 1] == ':'));
}

/* "DRIVER ADDRESS: ...", "infiniband DEVICE: ..." or "NAME: ..." */
static char *find_subject(const struct log_kind *kind,
			  const struct kmsg_record *record)
{
	const char *text = record->text, *space = text + strcspn(text, " :");

	if (kind->subject == LOG_NAMED)
		return word_at(strstr(text, kind->text) + strlen(kind->text));
	if (record->device)
		return xstrdup(record->device);
	return word_at(*space == ' ' ? space + 1 : text);
}

static enum severity weigh(const struct log_kind *kind, unsigned int level)
{
	switch (kind->weight) {
	case LOG_WEIGHT_CRITICAL:
		return SEVERITY_CRITICAL;
	case LOG_WEIGHT_WARNING:
		return SEVERITY_WARNING;
	case LOG_WEIGHT_BY_LEVEL:
		return level <= LOG_CRIT    ? SEVERITY_CRITICAL :
		       level <= LOG_WARNING ? SEVERITY_WARNING :
					      SEVERITY_NOTICE;
	default:
		return SEVERITY_NOTICE;
	}
}

static void add_line(struct kernel_log *log, const struct log_kind *kind,
		     const struct kmsg_record *record)
{
	struct log_line line = {
		.sequence = record->sequence,
		.time_ms = record->time_ms,
		.kind = kind,
		.severity = weigh(kind, record->level),
		.from_above = kind->subject != LOG_WRITER,
		.subject = find_subject(kind, record),
		.text = xstrndup(record->text, MAX_TEXT),
	};
	bool full = log->lines.len >= MAX_LINES;

	/* The adapter is back, though its queue pairs were lost. */
	if (kind->weight == LOG_WEIGHT_RECOVERY)
		vec_for_each(old, &log->lines)
			if (old->severity == SEVERITY_CRITICAL &&
			    !strcmp(old->subject, line.subject))
				old->severity = SEVERITY_WARNING;
	vec_remove_if(old, &log->lines,
		      (full && old == log->lines.at) ||
			      (old->kind == line.kind &&
			       !strcmp(old->subject, line.subject)),
		      fields_clear(line_fields, old));
	*vec_push(&log->lines) = line;
}

static bool take_record(void *context, const struct kmsg_record *record)
{
	const struct log_kind *kind = log_kind_of(record->text);
	struct kernel_log *log = context;

	log->last = number_of(record->sequence);
	if (kind)
		add_line(log, kind, record);
	return kind;
}

static void read_kernel_log(struct visit *visit)
{
	static FILE *live_log;
	static bool refused; /* a security module may log each try */
	struct kernel_log *log = &visit->host->log;
	int err;

	if (refused) {
		visit->result = VISIT_NOT_CHECKED;
		return;
	}
	if (!live_log)
		fields_clear(source_kernel_log.fields, visit->host);
	err = kmsg_read(&live_log, take_record, log);
	refused = err == EACCES || err == EPERM;
	if (!err)
		log->now_ms = kmsg_now_ms();
	else if (err == ENOENT || refused)
		visit->result = VISIT_NOT_CHECKED;
	else
		visit->result = VISIT_FAILED;
}

const struct source source_kernel_log = {
	.read = read_kernel_log,
	.fields = FIELDS(LIST(host, log.lines, line_fields),
			 FIELD(host, log.last), FIELD(host, log.now_ms)),
};

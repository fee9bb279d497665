// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the kernel's log for lines that mean trouble, and whom each names. */
#include <errno.h>
#include <syslog.h>

#include "hostio/kmsg.h"
#include "source/read_context.h"
#include "source/values.h"

#define MAX_TEXT 200

static const struct field line_fields[] = {
	FIELD(log_line, subject),
	FIELD(log_line, text),
	FIELD(log_line, sequence),
	FIELD(log_line, time_ms),
	CONSTANT(log_line, kind),
	FIELD(log_line, severity),
	{},
};

static char *word_at(const char *text)
{
	size_t len = strcspn(text, " ]");

	return xstrndup(text, len - (len && text[len - 1] == ':'));
}

/*
 * A log that was saved without DEVICE= still has "DRIVER ADDRESS" at a line's
 * start. That is at least 16 characters, which no process's name has.
 */
static char *address_at_start(const char *text)
{
	size_t len = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_");
	char *address =
		len >= 3 && text[len] == ' ' ? word_at(text + len + 1) : NULL;

	if (address && (strlen(address) < strlen("0000:00:00.0") ||
			!value_is_pci_address(address)))
		xreplace(&address, NULL);
	return address;
}

/* NULL unless a device's driver is known to have written the line. */
static char *find_subject(const struct log_kind *kind,
			  const struct kmsg_record *record)
{
	char *writer =
		xstrdup(record->device) ?: address_at_start(record->text);

	if (kind->subject != LOG_BARE &&
	    (!writer || kind->subject != LOG_NAMED))
		return writer;
	free(writer);
	return word_at(strstr(record->text, kind->text) + strlen(kind->text));
}

static enum severity weigh(const struct log_kind *kind, unsigned int level)
{
	switch (kind->weight) {
	case LOG_WEIGHT_GIVEN_UP:
	case LOG_WEIGHT_CRITICAL:
		return SEVERITY_CRITICAL;
	case LOG_WEIGHT_WARNING:
		return SEVERITY_WARNING;
	case LOG_WEIGHT_BY_LEVEL:
		return level <= LOG_CRIT    ? SEVERITY_CRITICAL :
		       level <= LOG_WARNING ? SEVERITY_WARNING :
					      SEVERITY_NOTICE;
	case LOG_WEIGHT_RECOVERY:
		return SEVERITY_NOTICE;
	default:
		return SEVERITY_OK;
	}
}

static bool take_record(void *context, const struct kmsg_record *record)
{
	struct log_line line = { .sequence = record->sequence,
				 .time_ms = record->time_ms,
				 .kind = log_kind_of(record->text) };
	struct kernel_log *log = context;

	log->last = number_of(record->sequence);
	line.subject = line.kind ? find_subject(line.kind, record) : NULL;
	if (!line.subject)
		return false;
	line.severity = weigh(line.kind, record->level);
	line.text = xstrndup(record->text, MAX_TEXT);
	kernel_log_add(log, &line);
	log_line_free(&line);
	return true;
}

static void read_kernel_log(struct read_context *ctx)
{
	static FILE *live_log;
	static bool refused; /* a security module may log each try */
	struct kernel_log *log = &ctx->host->log;
	int err = EACCES;

	if (!live_log)
		fields_clear(source_kernel_log.fields, ctx->host);
	if (!refused)
		err = kmsg_read(&live_log, take_record, log);
	refused = err == EACCES || err == EPERM;
	/* Also without the log: it dates the lines that others have read. */
	log->now_ms = kmsg_now_ms();
	if (err)
		ctx->result = err == ENOENT || refused ? RESULT_NOT_CHECKED :
							 RESULT_FAILED;
}

const struct source source_kernel_log = {
	.read = read_kernel_log,
	.fields = FIELDS(LIST(host, log.lines, line_fields),
			 FIELD(host, log.last), FIELD(host, log.now_ms)),
};

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The lines of the kernel's log that are known to mean trouble, and whom each names. */
#include <errno.h>
#include <syslog.h>

#include "hostio/kmsg.h"
#include "source/visit.h"

enum {
	MAX_LINES = 256,
	MAX_TEXT = 200,
	/* How a line is weighed, besides the severities. */
	BY_LEVEL = SEVERITY_CRITICAL + 1,
	RECOVERY,
};

enum subject {
	WRITER, /* the device that logged it */
	BRIDGE, /* that one, and all below it */
	NAMED, /* the word after the text */
};

#define CRITICAL(...)                          \
	{                                      \
		SEVERITY_CRITICAL, __VA_ARGS__ \
	}
#define WARNING(...)                          \
	{                                     \
		SEVERITY_WARNING, __VA_ARGS__ \
	}

/* The first that fits counts. Letter case tells some from their look-alikes. */
static const struct kind {
	int weight;
	enum subject subject;
	const char *text, *also;
} kinds[] = {
	/* mlx5 */
	CRITICAL(WRITER, "health compromised - reached miss count", ""),
	CRITICAL(WRITER, "Will cause a leak of a command resource", ""),
	CRITICAL(WRITER, "Fatal error ", " detected"),
	CRITICAL(WRITER, "unrecoverable hardware error", ""),
	{ BY_LEVEL, WRITER, "Health issue observed", "" },
	CRITICAL(WRITER, "PCI slot is unavailable", ""),
	CRITICAL(WRITER, "health recovery failed", ""),
	CRITICAL(WRITER, "Driver is in error state", ""),
	{ RECOVERY, WRITER, "health recovery succeeded", "" },
	WARNING(WRITER, "Port module event[error]", ""),
	WARNING(WRITER, "High temperature on sensors", ""),
	WARNING(WRITER, "TX timeout detected", ""),
	WARNING(WRITER, "RX timeout on channel", ""),
	WARNING(WRITER, "Error cqe on cqn", ""),
	/* efa */
	CRITICAL(WRITER, "didn't send any completion for admin cmd", ""),
	CRITICAL(WRITER, "Admin queue is closed", ""),
	CRITICAL(WRITER, "didn't receive any MSI-X interrupt", ""),
	CRITICAL(WRITER, "Wait for completion (polling) timeout", ""),
	CRITICAL(WRITER, "Reset indication didn't turn", ""),
	CRITICAL(WRITER, "Device isn't ready", ""),
	/* bnxt_re and bnxt_en */
	CRITICAL(WRITER, "FW STALL Detected", ""),
	CRITICAL(WRITER, "Detected firmware fatal condition", ""),
	CRITICAL(WRITER, "Firmware reset aborted", ""),
	CRITICAL(WRITER, "Fatal firmware reset event", ""),
	WARNING(WRITER, "Pause Storm detected", ""),
	WARNING(WRITER, "Chip temperature has gone above", ""),
	/* irdma and ice */
	CRITICAL(WRITER, "critical PE Error", ""),
	CRITICAL(WRITER, "HMC Error", ""),
	CRITICAL(WRITER, "Requesting a reset", ""),
	CRITICAL(WRITER, "Rebuild failed, unload and reload driver", ""),
	/* Any netdev, in the newer wording and the older */
	WARNING(WRITER, ": NETDEV WATCHDOG: CPU", ""),
	WARNING(NAMED, "NETDEV WATCHDOG: ", ""),
	/* PCIe; the other errors are judged by their counters */
	CRITICAL(BRIDGE, "PCIe Bus Error: severity=", " (Fatal)"),
	CRITICAL(NAMED, " (Fatal) error message received from ", ""),
	CRITICAL(BRIDGE, "containment event", ""),
	CRITICAL(BRIDGE, "device recovery failed", ""),
	CRITICAL(BRIDGE, "): Link Down", "Slot("),
	CRITICAL(BRIDGE, "): Card not present", "Slot("),
	CRITICAL(BRIDGE, "device inaccessible", ""),
	/* Intel's IOMMU, and AMD's */
	WARNING(NAMED, "Request device [", "fault addr"),
	WARNING(NAMED, "IO_PAGE_FAULT device=", ""),
	WARNING(WRITER, "IO_PAGE_FAULT", ""),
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
static char *find_subject(const struct kind *kind,
			  const struct kmsg_record *record)
{
	const char *text = record->text, *space = text + strcspn(text, " :");

	if (kind->subject == NAMED)
		return word_at(strstr(text, kind->text) + strlen(kind->text));
	if (record->device)
		return xstrdup(record->device);
	return word_at(*space == ' ' ? space + 1 : text);
}

static enum severity weigh(const struct kind *kind, unsigned int level)
{
	if (kind->weight == BY_LEVEL)
		return level <= LOG_CRIT    ? SEVERITY_CRITICAL :
		       level <= LOG_WARNING ? SEVERITY_WARNING :
					      SEVERITY_NOTICE;
	return kind->weight == RECOVERY ? SEVERITY_NOTICE :
					  (enum severity)kind->weight;
}

static void add_line(struct kernel_log *log, const struct kind *kind,
		     const struct kmsg_record *record)
{
	struct log_line line = {
		.sequence = record->sequence,
		.time_ms = record->time_ms,
		.kind = kind - kinds,
		.severity = weigh(kind, record->level),
		.from_above = kind->subject != WRITER,
		.subject = find_subject(kind, record),
		.text = xstrndup(record->text, MAX_TEXT),
	};
	bool full = log->lines.len >= MAX_LINES;

	/* The adapter is back, though its queue pairs were lost. */
	if (kind->weight == RECOVERY)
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
	struct kernel_log *log = context;

	log->last = number_of(record->sequence);
	for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds);
	     kind++) {
		if (strstr(record->text, kind->text) &&
		    strstr(record->text, kind->also)) {
			add_line(log, kind, record);
			return true;
		}
	}
	return false;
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

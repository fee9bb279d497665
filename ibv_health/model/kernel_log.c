// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The lines of the kernel's log that are known to mean trouble, or its end. */
#include <regex.h>

#include "model/kernel_log.h"

/* Far more than a host's functions have kinds of trouble at one time. */
#define MAX_LINES 4096

#define KIND(weight, cause, subject, text, shape)                              \
	{                                                                      \
		LOG_WEIGHT_##weight, CAUSE_##cause, LOG_##subject, text, shape \
	}

/*
 * The first that fits counts. Letter case tells some from their look-alikes.
 *
 * A user chooses a process's name of 15 characters, which some drivers print
 * and with which some lines begin. So each row needs more than 15 characters,
 * or a shape that fixes their place; and a BARE row's shape is anchored.
 */
/* clang-format off */
static const struct log_kind kinds[] = {
	/* mlx5 */
	KIND(GIVEN_UP, ADAPTER, WRITER, "health compromised - reached miss count", NULL),
	KIND(CRITICAL, ADAPTER, WRITER, "Will cause a leak of a command resource", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "Fatal error ", "Fatal error [0-9]+ detected"),
	KIND(GIVEN_UP, ADAPTER, WRITER, "unrecoverable hardware error", NULL),
	KIND(BY_LEVEL, ADAPTER, WRITER, "Health issue observed", NULL),
	KIND(GIVEN_UP, PCIE, WRITER, "PCI slot is unavailable", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "health recovery failed", NULL),
	KIND(GIVEN_UP, PCIE, WRITER, "health recovery flow aborted", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "Driver is in error state", NULL),
	KIND(RECOVERY, ADAPTER, WRITER, "health recovery succeeded", NULL),
	KIND(PROBE, ADAPTER, WRITER, ": firmware version: ", NULL),
	KIND(WARNING, LINK, WRITER, "Port module event[error]", NULL),
	KIND(WARNING, ADAPTER, WRITER, "High temperature on sensors", NULL),
	KIND(WARNING, NONE, WRITER, "TX timeout detected", NULL),
	KIND(WARNING, NONE, WRITER, "RX timeout on channel", NULL),
	KIND(WARNING, NONE, WRITER, "Error cqe on cqn", NULL),
	/* mlx4 */
	KIND(GIVEN_UP, ADAPTER, WRITER, "Internal error detected", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "Internal error mark was detected", NULL),
	KIND(RECOVERY, ADAPTER, WRITER, "mlx4_restart_one was ended, ret=0", NULL),
	KIND(PROBE, ADAPTER, BARE, "mlx4_core: Initializing ", "^mlx4_core: Initializing "),
	/* A reload through devlink logs this line, and not the one above. */
	KIND(PROBE, ADAPTER, WRITER, " Gb/s available PCIe bandwidth", "^mlx4_core [^ ]+: [0-9.]+ Gb/s"),
	/* efa */
	KIND(GIVEN_UP, ADAPTER, WRITER, "didn't send any completion for admin cmd", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "Admin queue is closed", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "didn't receive any MSI-X interrupt", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "Wait for completion (polling) timeout", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "Reset indication didn't turn", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "Device isn't ready", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "EFA device init failed", NULL),
	KIND(PROBE, ADAPTER, WRITER, "IB device registered", NULL),
	/* bnxt_re and bnxt_en, which resets by itself and says nothing if that works */
	KIND(GIVEN_UP, ADAPTER, WRITER, "FW STALL Detected", NULL),
	KIND(CRITICAL, ADAPTER, WRITER, "Detected firmware fatal condition", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "Firmware reset aborted", NULL),
	KIND(CRITICAL, ADAPTER, WRITER, "Fatal firmware reset event", NULL),
	KIND(PROBE, ADAPTER, WRITER, "Device registered with IB successfully", NULL),
	KIND(WARNING, CONGESTION, WRITER, "Pause Storm detected", NULL),
	KIND(WARNING, ADAPTER, WRITER, "Chip temperature has gone above", NULL),
	/* irdma and ice, likewise */
	KIND(CRITICAL, ADAPTER, WRITER, "critical PE Error", NULL),
	KIND(CRITICAL, ADAPTER, WRITER, "HMC Error", "^[^ ]+ [^ ]+( [^ ']+)?: HMC Error"),
	KIND(CRITICAL, ADAPTER, WRITER, "Requesting a reset", NULL),
	KIND(GIVEN_UP, ADAPTER, WRITER, "Rebuild failed, unload and reload driver", NULL),
	KIND(PROBE, ADAPTER, WRITER, "The DDP package was successfully loaded", NULL),
	KIND(PROBE, ADAPTER, WRITER, "DDP package already present on device", NULL),
	/* Any netdev, in the newer wording and the older */
	KIND(WARNING, NONE, WRITER, ": NETDEV WATCHDOG: CPU", NULL),
	KIND(WARNING, NONE, BARE, "NETDEV WATCHDOG: ", "^NETDEV WATCHDOG: [^ ]+ \\([^ ]*\\): transmit queue"),
	/* PCIe; the other errors are judged by their counters */
	KIND(CRITICAL, PCIE, BRIDGE, "PCIe Bus Error: severity=", " \\(Fatal\\)"),
	KIND(CRITICAL, PCIE, NAMED, " (Fatal) error message received from ", NULL),
	KIND(CRITICAL, PCIE, NAMED, " (Fatal) Error message received from ", NULL),
	KIND(CRITICAL, PCIE, NAMED, " (Fatal) Error messages received, first one from ", NULL),
	/* Where firmware handles errors first, the log does not say which were fatal. */
	KIND(WARNING, PCIE, BRIDGE, "aer_uncor_severity:", NULL),
	KIND(CRITICAL, PCIE, BRIDGE, "containment event", NULL),
	KIND(GIVEN_UP, PCIE, BRIDGE, "device recovery failed", NULL),
	KIND(PROBE, PCIE, BRIDGE, "device recovery successful", NULL),
	KIND(CRITICAL, PCIE, BRIDGE, "): Link Down", "Slot\\(.*\\): Link Down"),
	KIND(CRITICAL, PCIE, BRIDGE, "): Card not present", "Slot\\("),
	KIND(CRITICAL, PCIE, BRIDGE, "device inaccessible", NULL),
	/* Intel's IOMMU, and AMD's */
	KIND(WARNING, ADAPTER, BARE, "Request device [",
	     "^DMAR: \\[DMA (Read|Write)( NO_PASID| PASID 0x[0-9a-f]+)?] Request device \\[.*fault addr"),
	KIND(WARNING, ADAPTER, BARE, "IO_PAGE_FAULT device=", "^AMD-Vi: Event logged \\[IO_PAGE_FAULT device="),
	KIND(WARNING, ADAPTER, WRITER, "Event logged [IO_PAGE_FAULT", NULL),
};
/* clang-format on */

static bool has_shape(const char *text, const char *shape)
{
	regex_t regex;
	bool matches;

	if (regcomp(&regex, shape, REG_EXTENDED | REG_NOSUB))
		die("out of memory");
	matches = !regexec(&regex, text, 0, NULL, 0);
	regfree(&regex);
	return matches;
}

const struct log_kind *log_kind_of(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (strstr(text, kinds[i].text) &&
		    (!kinds[i].shape || has_shape(text, kinds[i].shape)))
			return &kinds[i];
	return NULL;
}

/*
 * What a full log gives up last. A recovery outranks warnings: without it, the
 * fault that it ended would count again.
 */
static int worth(const struct log_line *line)
{
	if (line->kind->weight == LOG_WEIGHT_GIVEN_UP)
		return 2;
	return log_kind_is_ending(line->kind) ||
	       line->severity == SEVERITY_CRITICAL;
}

static struct log_line *find_place(struct kernel_log *log,
				   const struct log_line *line)
{
	struct log_line *least = log->lines.at;

	vec_for_each(old, &log->lines)
		if (old->kind == line->kind &&
		    !strcmp(old->subject, line->subject))
			return old->sequence < line->sequence ? old : NULL;
	if (log->lines.len < MAX_LINES)
		return vec_push(&log->lines);
	vec_for_each(old, &log->lines)
		if ((ORDER(worth(old), worth(least)) ?:
			     ORDER(old->sequence, least->sequence)) < 0)
			least = old;
	return worth(least) <= worth(line) ? least : NULL;
}

void kernel_log_add(struct kernel_log *log, const struct log_line *line)
{
	struct log_line *place = find_place(log, line);

	if (!place)
		return;
	log_line_free(place);
	*place = *line;
	place->subject = xstrdup(line->subject);
	place->text = xstrdup(line->text);
}

uint64_t log_line_left_ms(const struct kernel_log *log,
			  const struct log_line *line, uint64_t lasts_ms)
{
	uint64_t age_ms = minus_capped(log->now_ms.value, line->time_ms);

	return log->now_ms.known ? minus_capped(lasts_ms, age_ms) : 0;
}

void log_line_free(struct log_line *line)
{
	free(line->subject);
	free(line->text);
}

void kernel_log_free(struct kernel_log *log)
{
	vec_for_each(line, &log->lines)
		log_line_free(line);
	free(log->lines.at);
	*log = (struct kernel_log){};
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The lines of the kernel's log that are known to mean trouble. */
#include "model/kernel_log.h"

#define KIND(weight, cause, subject, text, also)                              \
	{                                                                     \
		LOG_WEIGHT_##weight, CAUSE_##cause, LOG_##subject, text, also \
	}

/* The first that fits counts. Letter case tells some from their look-alikes. */
/* clang-format off */
static const struct log_kind kinds[] = {
	/* mlx5 */
	KIND(CRITICAL, ADAPTER, WRITER, "health compromised - reached miss count", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Will cause a leak of a command resource", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Fatal error ", " detected"),
	KIND(CRITICAL, ADAPTER, WRITER, "unrecoverable hardware error", ""),
	KIND(BY_LEVEL, ADAPTER, WRITER, "Health issue observed", ""),
	KIND(CRITICAL, PCIE, WRITER, "PCI slot is unavailable", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "health recovery failed", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Driver is in error state", ""),
	KIND(RECOVERY, ADAPTER, WRITER, "health recovery succeeded", ""),
	KIND(WARNING, LINK, WRITER, "Port module event[error]", ""),
	KIND(WARNING, ADAPTER, WRITER, "High temperature on sensors", ""),
	KIND(WARNING, NONE, WRITER, "TX timeout detected", ""),
	KIND(WARNING, NONE, WRITER, "RX timeout on channel", ""),
	KIND(WARNING, NONE, WRITER, "Error cqe on cqn", ""),
	/* efa */
	KIND(CRITICAL, ADAPTER, WRITER, "didn't send any completion for admin cmd", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Admin queue is closed", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "didn't receive any MSI-X interrupt", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Wait for completion (polling) timeout", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Reset indication didn't turn", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Device isn't ready", ""),
	/* bnxt_re and bnxt_en */
	KIND(CRITICAL, ADAPTER, WRITER, "FW STALL Detected", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Detected firmware fatal condition", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Firmware reset aborted", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Fatal firmware reset event", ""),
	KIND(WARNING, CONGESTION, WRITER, "Pause Storm detected", ""),
	KIND(WARNING, ADAPTER, WRITER, "Chip temperature has gone above", ""),
	/* irdma and ice */
	KIND(CRITICAL, ADAPTER, WRITER, "critical PE Error", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "HMC Error", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Requesting a reset", ""),
	KIND(CRITICAL, ADAPTER, WRITER, "Rebuild failed, unload and reload driver", ""),
	/* Any netdev, in the newer wording and the older */
	KIND(WARNING, NONE, WRITER, ": NETDEV WATCHDOG: CPU", ""),
	KIND(WARNING, NONE, NAMED, "NETDEV WATCHDOG: ", ""),
	/* PCIe; the other errors are judged by their counters */
	KIND(CRITICAL, PCIE, BRIDGE, "PCIe Bus Error: severity=", " (Fatal)"),
	KIND(CRITICAL, PCIE, NAMED, " (Fatal) error message received from ", ""),
	KIND(CRITICAL, PCIE, BRIDGE, "containment event", ""),
	KIND(CRITICAL, PCIE, BRIDGE, "device recovery failed", ""),
	KIND(CRITICAL, PCIE, BRIDGE, "): Link Down", "Slot("),
	KIND(CRITICAL, PCIE, BRIDGE, "): Card not present", "Slot("),
	KIND(CRITICAL, PCIE, BRIDGE, "device inaccessible", ""),
	/* Intel's IOMMU, and AMD's */
	KIND(WARNING, ADAPTER, NAMED, "Request device [", "fault addr"),
	KIND(WARNING, ADAPTER, NAMED, "IO_PAGE_FAULT device=", ""),
	KIND(WARNING, ADAPTER, WRITER, "IO_PAGE_FAULT", ""),
};
/* clang-format on */

const struct log_kind *log_kind_of(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (strstr(text, kinds[i].text) && strstr(text, kinds[i].also))
			return &kinds[i];
	return NULL;
}

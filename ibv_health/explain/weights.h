/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Every weight of explain. A symptom begins with one from 1 to 100 on its node.
 * The merge multiplies that by its doubts and adds its bonuses, and a suspect
 * weighs as much as its heaviest symptom. "./build.sh bench explain" scores a change.
 */
#ifndef IBV_HEALTH_EXPLAIN_WEIGHTS_H
#define IBV_HEALTH_EXPLAIN_WEIGHTS_H

enum {
	/* Below this, a symptom or a suspect is weak. */
	WEIGHT_FIRM = 50,
	/* From this on, a symptom may have begun a heavier one on its device. */
	WEIGHT_PRECURSOR = 45,
	/* From this on, a symptom explains the pause that other ports receive. */
	WEIGHT_EXPLAINS_PAUSE = 60,

	/* The link */
	WEIGHT_LINK_STAYED_DOWN = 82,
	WEIGHT_LINK_CAME_BACK = 76,
	WEIGHT_LINK_INTEGRITY = 65,
	WEIGHT_MEMBER_DOWN = 60,
	WEIGHT_RATE_FELL = 58,
	WEIGHT_DOWN_ALL_ALONG = 55,
	WEIGHT_MODULE_FAULT = 55,

	/* The adapter and its PCIe link */
	WEIGHT_PCIE_FATAL = 88,
	WEIGHT_DEVICE_LOST = 85, /* it timed out, or is gone */
	WEIGHT_ADMIN_QUEUE = 85,
	WEIGHT_FIRMWARE_ERROR = 75,
	WEIGHT_PCIE_NONFATAL = 70,
	WEIGHT_PCIE_RETRAINED = 65,
	WEIGHT_ADAPTER_ERROR = 65,

	/* The kernel's log */
	WEIGHT_LOG_CRITICAL = 85,
	WEIGHT_LOG_TELLING =
		60, /* a health report, a recovery, a link, or pause */
	WEIGHT_LOG_OTHER = 40,

	/* Congestion */
	WEIGHT_PAUSE_STORM = 78,
	WEIGHT_SENT_PAUSE = 70,
	WEIGHT_HELD_BACK = 55,

	/* A node's record stops */
	WEIGHT_HOST_RESTARTED = 84,
	WEIGHT_RECORD_ENDS = 80,
	WEIGHT_LONG_GAP = 66,
	WEIGHT_SHORT_GAP = 46,

	/* A port's traffic stops before the others' */
	WEIGHT_SILENT_WITH_TIMEOUTS = 66, /* of its own */
	WEIGHT_SILENT_WITNESSED =
		58, /* by others' timeouts, --peer or the log */
	WEIGHT_SILENT_ALONE = 45,

	/* A port beside the same rail of the other nodes */
	WEIGHT_LOSSY = 60,
	WEIGHT_SLOW = 54,

	/* Where nothing else explains the timeouts */
	WEIGHT_UNREACHABLE = 68,
	WEIGHT_PATH = 64,

	/* The job's log */
	WEIGHT_LOG_OWN_FAULT =
		66, /* a port or an adapter says that it failed */
	WEIGHT_LOG_COMMON_END = 62,
	WEIGHT_LOG_LIKELY_END =
		56, /* of one connection, which the records bear out */
	WEIGHT_LOG_EITHER_END = 52,

	/* What one of the last eight weighs at most if there is a doubt. */
	WEIGHT_DOUBTED = 44,

	/* The smallest surge that counts */
	WEIGHT_RECOVERY_SURGE = 50,
	WEIGHT_LINK_ERROR_SURGE = 42,
	WEIGHT_PCIE_SURGE = 40,
	WEIGHT_FEC_SURGE = 30,
	/* A surge gains so much each time that it is ten times as large, up to a limit. */
	BONUS_TENFOLD_SURGE = 10,
	BONUS_SURGE_LIMIT = 28,

	/* Effects accuse nobody. Their weights choose the one that a victim shows. */
	WEIGHT_FAILED_WORK = 30,
	WEIGHT_TIMEOUT = 20,
	WEIGHT_LOSS = 10,
	WEIGHT_DISCARDS = 5,

	/* Added in the merge */
	BONUS_FABRIC = 15, /* the links of several hosts failed at one moment */
	BONUS_PEER = 12, /* --peer or the log names it */
	BONUS_STOPPED_TRAFFIC = 8,
	BONUS_EARLIEST = 8, /* of the firm suspects */
	BONUS_SHARED_CONGESTION = 5,
};

/* Factors in the merge. */
#define DOUBT_AFTER_TIMEOUTS 0.75
#define DOUBT_IDLE_PORT 0.5
#define DOUBT_AFTER_STOP 0.4
/* The longer the job outlives a symptom, the less that weighs, down to these. */
#define DOUBT_OUTLIVED_LASTING 0.8
#define DOUBT_OUTLIVED_HOST 0.55
#define DOUBT_OUTLIVED_ENDED 0.45
/* The evidence mentions a doubt whose factor is below this. */
#define DOUBT_MENTIONED 0.8

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What a counter counts, and what its rise means. */
#ifndef IBV_HEALTH_MODEL_COUNTER_INFO_H
#define IBV_HEALTH_MODEL_COUNTER_INFO_H

#include <stdbool.h>

enum counter_unit {
	UNIT_EVENTS,
	UNIT_PACKETS,
	UNIT_BYTES,
	UNIT_GAUGE, /* a level, which may fall */
};

/* Counters that stand for all of a port's traffic. */
enum counter_role {
	ROLE_NONE,
	ROLE_RX_BYTES,
	ROLE_TX_BYTES,
	ROLE_RX_PACKETS,
	ROLE_TX_PACKETS,
};

/* What a rise means. The order means nothing; grade_class() sorts them. */
enum counter_grade {
	GRADE_NONE,
	GRADE_NOTED, /* an error that is shown but has no limit */
	GRADE_FATAL,
	GRADE_SYMBOL,
	GRADE_RECOVERY,
	GRADE_RCV_ERRORS,
	GRADE_DISCARDS,
	GRADE_LOSS,
	GRADE_REMOTE_LOSS, /* as loss, and any at all is a notice */
	GRADE_CRC,
	GRADE_ADAPTER,
	GRADE_FAILED_WORK,
	GRADE_LINK_DOWN,
	GRADE_MEMBER_DOWN,
	GRADE_ADMIN_QUEUE,
	GRADE_FEC_FAILED, /* blocks */
	GRADE_PCS_ERRORS, /* symbols */
	GRADE_STORM,
	GRADE_MODULE,
	GRADE_TX_TIMEOUT,
	GRADE_PCIE_CORRECTED,
	GRADE_PCIE_NONFATAL,
	GRADE_PCIE_FATAL,
	GRADE_FIRMWARE,
	GRADE_FEC_CORRECTED,
	GRADE_PAUSE_US,
	GRADE_ECN,
	GRADE_CNP,
	GRADE_WAIT,
	GRADES
};

enum grade_class {
	CLASS_UNGRADED,
	CLASS_ERROR,
	/* These two rise on a healthy port too. */
	CLASS_CORRECTED,
	CLASS_CONGESTION,
};

/* It has no default, so a grade that is left out fails the build. */
static inline enum grade_class grade_class(enum counter_grade grade)
{
	switch (grade) {
	case GRADE_NOTED:
	case GRADE_FATAL:
	case GRADE_SYMBOL:
	case GRADE_RECOVERY:
	case GRADE_RCV_ERRORS:
	case GRADE_DISCARDS:
	case GRADE_LOSS:
	case GRADE_REMOTE_LOSS:
	case GRADE_CRC:
	case GRADE_ADAPTER:
	case GRADE_FAILED_WORK:
	case GRADE_LINK_DOWN:
	case GRADE_MEMBER_DOWN:
	case GRADE_ADMIN_QUEUE:
	case GRADE_FEC_FAILED:
	case GRADE_PCS_ERRORS:
	case GRADE_STORM:
	case GRADE_MODULE:
	case GRADE_TX_TIMEOUT:
	case GRADE_PCIE_CORRECTED:
	case GRADE_PCIE_NONFATAL:
	case GRADE_PCIE_FATAL:
	case GRADE_FIRMWARE:
		return CLASS_ERROR;
	case GRADE_FEC_CORRECTED:
		return CLASS_CORRECTED;
	case GRADE_PAUSE_US:
	case GRADE_ECN:
	case GRADE_CNP:
	case GRADE_WAIT:
		return CLASS_CONGESTION;
	case GRADE_NONE:
	case GRADES:
		break;
	}
	return CLASS_UNGRADED;
}

struct counter_info {
	const char *name;
	enum counter_grade grade;
	/* The width at which it stops under counters/, or 0 for 64. */
	unsigned int bits;
	enum counter_unit unit;
	/* Base units in one count: 4 for InfiniBand's data counters. */
	unsigned int scale;
	enum counter_role role;
	bool is_sum; /* of counter_sums, and no file */
	bool is_slow; /* it is read every ten seconds */
};

static inline bool counter_is_error(const struct counter_info *info)
{
	return grade_class(info->grade) == CLASS_ERROR;
}

/*
 * Whether the recorder reads it for every sample of a quiet port: traffic, drops, and
 * the transport's errors, which are the first to show that a job is in trouble.
 */
static inline bool counter_is_vital(const struct counter_info *info)
{
	return info->role || info->grade == GRADE_LINK_DOWN ||
	       info->grade == GRADE_MEMBER_DOWN || info->grade == GRADE_LOSS ||
	       info->grade == GRADE_REMOTE_LOSS ||
	       info->grade == GRADE_FAILED_WORK ||
	       info->grade == GRADE_ADMIN_QUEUE;
}

/* A table's row for a counter of events. */
#define COUNTER_OF_EVENTS(name, grade, bits)                               \
	{                                                                  \
		name, grade, bits, UNIT_EVENTS, 1, ROLE_NONE, false, false \
	}

#endif

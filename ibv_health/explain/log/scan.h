/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Streams a job's output, and keeps its errors. */
#ifndef IBV_HEALTH_EXPLAIN_LOG_SCAN_H
#define IBV_HEALTH_EXPLAIN_LOG_SCAN_H

#include "explain/job_log.h"

/* NULL is standard input. Returns NULL, or why it cannot be read. */
const char *job_log_read(struct job_log *log, const char *path);
/* The same for bytes at hand, which arrive in pieces of that size. */
const char *job_log_parse(struct job_log *log, const char *bytes, size_t len,
			  size_t piece);

#endif

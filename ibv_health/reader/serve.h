/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The reading process. */
#ifndef IBV_HEALTH_READER_SERVE_H
#define IBV_HEALTH_READER_SERVE_H

#include "reader/job.h"

/* Answers each request that arrives on fd with a round, until fd closes. */
void serve_rounds(int fd, const struct reader_options *options)
	__attribute__((noreturn));

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What a job's output says of its failure. No text of the job's is kept but names. */
#ifndef IBV_HEALTH_EXPLAIN_JOB_LOG_H
#define IBV_HEALTH_EXPLAIN_JOB_LOG_H

#include <stdint.h>

#include "base/vec.h"
#include "model/number.h"

enum log_meaning {
	MEANS_NOTHING, /* the line only tells a host's address */
	MEANS_UNKNOWN,
	MEANS_FLUSH,
	MEANS_NO_REPLY,
	MEANS_NEVER_REACHED,
	MEANS_PORT_DOWN,
	MEANS_DEVICE_FAILED,
	MEANS_NODE_FAILED,
	MEANS_TCP,
	MEANS_INVALID_REQUEST,
	MEANS_BAD_GID,
	MEANS_PROTECTION,
	MEANS_BAD_ACCESS,
	MEANS_NOT_READY,
	MEANS_PEER_GONE,
	MEANS_KILLED,
	MEANS_FAILED,
	MEANS_WATCHDOG,
	MEANINGS
};

enum log_blame {
	BLAMES_EITHER, /* the line does not tell */
	BLAMES_NETWORK,
	BLAMES_SOFTWARE,
};

struct meaning_info {
	const char *name;
	enum log_blame blame;
	const char *words;
};

extern const struct meaning_info log_meanings[MEANINGS];

#define LOG_NAME_SIZE 68
#define LOG_ADDRESS_SIZE 48

/* One end of a connection. What a line does not tell is zero, to its last byte. */
struct log_end {
	char host[LOG_NAME_SIZE], device[LOG_NAME_SIZE];
	char address[LOG_ADDRESS_SIZE]; /* the port's own */
	char host_address
		[LOG_ADDRESS_SIZE]; /* of a side channel: it names no port */
	char instance[LOG_ADDRESS_SIZE];
	unsigned int port;
};

/* Lines that say the same of the same ends. */
struct log_error {
	struct log_end local, remote;
	enum log_meaning meaning;
	uint64_t lines;
	/* Of the first line. */
	uint64_t position; /* among the errors of its file */
	uint64_t time_ms; /* or 0 */
	bool is_utc; /* else that time is in the host's zone, and good only for order */
};

struct log_errors {
	struct log_error **at;
	size_t len, cap;
};

/* A zeroed one is empty. */
struct job_log {
	size_t files;
	struct log_errors errors; /* the earliest first */
	struct log_errors hosts; /* lines that mean nothing */
	bool is_cut; /* there was more than is read */
	void *index;
};

/* Counts a line. */
void job_log_add(struct job_log *log, const struct log_error *error);
/* After the last one: puts the errors in order. */
void job_log_finish(struct job_log *log);
/* The earliest, or NULL. */
const struct log_error *job_log_find(const struct job_log *log,
				     enum log_meaning meaning);
void job_log_free(struct job_log *log);

/* The most telling of its names; empty if it has none. */
const char *log_end_name(const struct log_end *end);

#endif

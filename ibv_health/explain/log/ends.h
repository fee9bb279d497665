/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds in a line of a job's output who printed it, when, and the ends that it names. */
#ifndef IBV_HEALTH_EXPLAIN_LOG_ENDS_H
#define IBV_HEALTH_EXPLAIN_LOG_ENDS_H

#include "explain/log/wordings.h"

/* "n1:12:34 [0]" as NCCL begins a line, or "[n1:12" as UCX and Open MPI do. */
struct process_prefix {
	const char *start; /* NULL if there is none */
	size_t host_len;
	unsigned long pid;
};

/* The first from that place on, in a line. */
struct process_prefix log_find_prefix(const char *line, const char *from);
/* Takes the last time stamp in so many bytes, if there is one. */
void log_read_time(const char *text, size_t len, struct log_error *error);
/* Fills in what the message tells and the error lacks. */
void log_read_ends(const struct wording *wording, const char *message,
		   struct log_error *error);
/* For --peer: an address in any form that a log has, or a whole line. False if it is none. */
bool log_read_peer(const char *text, struct log_end *end);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What a source is given to read with, and its ways to read a device's files. */
#ifndef IBV_HEALTH_SOURCE_READ_CONTEXT_H
#define IBV_HEALTH_SOURCE_READ_CONTEXT_H

#include "hostio/reply.h"
#include "hostio/reread.h"
#include "model/selection.h"
#include "source/table.h"

enum source_result {
	RESULT_READ,
	RESULT_FAILED, /* it is not there, or none of it could be read */
	RESULT_NOT_CHECKED, /* it does not apply, or needs a privilege */
	RESULT_BUSY, /* a lock was taken; its counters keep their last readings */
};

struct read_context {
	enum source_id source;
	source_set wanted;
	const struct selection *selection;

	/*
	 * What it fills in, as far as its scope has them. A device and its port
	 * hold what the earlier sources read; with SCOPE_SETUP, just the name.
	 * With SCOPE_PROCESS the host holds what SOURCE_PROCESS_LIST read.
	 */
	struct host *host;
	struct device *device;
	struct port *port;
	struct process *process;
	struct hostdir dir; /* the device's */

	bool anew; /* all was forgotten: it is time to list files */
	bool slowly; /* it is a round for the sources that are read slowly */
	bool is_quiet; /* so all but the vital can wait for such a round */
	uint64_t wait_until; /* how long it may wait for a lock; on CLOCK_MONOTONIC */
	/* Sends the fields as they are, in case the rest of the read blocks. */
	void (*publish)(struct read_context *ctx);

	/* For the source to set. */
	enum source_result result;
	bool changed; /* the device must be read anew */
	bool stirred; /* it is quiet no more */
	struct problems problems;

	/* What a device's sources keep between them. */
	struct reread *reread; /* NULL if there is only one round */
	struct hostdir port_dir; /* open if it has a path */
	uint32_t port_dir_num;
	struct number netlink_index;
	struct reply verbs;
};

/* Whether this reading takes only what is vital. */
static inline bool ctx_spares(const struct read_context *ctx)
{
	return ctx->is_quiet && !ctx->slowly && !ctx->anew;
}

/* Holds any name that is relative to a port, with "ports/N/" before it. */
#define CTX_PATH_SIZE 512

/* Names are relative to the port, or with none to the device, or absolute. */
const char *ctx_path(const struct read_context *ctx, const char *name,
		     char path[CTX_PATH_SIZE]);
void ctx_problem(struct read_context *ctx, const char *name,
		 const char *reason);
/* For a folder that the device has for life. */
int ctx_list(struct read_context *ctx, const char *name, struct strings *names);

/* Each notes a problem if the file cannot be read or understood. */
bool ctx_read_value(struct read_context *ctx, const char *name,
		    char value[HOSTFS_VALUE_SIZE]);
struct number ctx_read_number(struct read_context *ctx, const char *name,
			      struct number (*parse)(const char *));
void ctx_bad_value(struct read_context *ctx, const char *name,
		   const char *value);
/* Empty if the driver has no such file. */
char *ctx_read_optional(struct read_context *ctx, const char *name);

/* Those of the port, or with none of the device. */
struct counters *ctx_counters(const struct read_context *ctx);
struct counter *ctx_add_counter(const struct read_context *ctx,
				const char *name);
/*
 * For a source that finds its counters as it reads. The first makes them unknown,
 * and the source not checked; the second gives one its reading, if that is known.
 */
void ctx_begin_counters(struct read_context *ctx);
void ctx_put_counter(struct read_context *ctx, const char *name,
		     struct number reading);
/* A counter's file. What cannot be read is unknown, and no problem. */
struct number ctx_read_counter(struct read_context *ctx, const char *name);
/*
 * The same into a counter, which remembers its file if there are further rounds.
 * In those the second needs no name; it returns false if there is no such file.
 */
void ctx_read_counter_from(struct read_context *ctx, struct counter *counter,
			   const char *name);
bool ctx_reread_counter(struct read_context *ctx, struct counter *counter);

/* Closes what the reading of a port has left open. */
void ctx_leave_port(struct read_context *ctx);
/* Puts ctx->result into the status. Returns whether it is a new failure. */
bool ctx_note_result(const struct read_context *ctx);

/* By its name, and by its PCI address if the selection excludes any. */
bool device_is_selected(const struct selection *selection, const char *name);
/* Unknown, and no problem, if the file cannot be read or holds no number. */
struct number read_number(const struct hostdir *parent, const char *name);
/* An absolute path; ABSENT only if its absence is known to be real. */
enum presence presence_of(const char *path, bool absence_is_real);

#endif

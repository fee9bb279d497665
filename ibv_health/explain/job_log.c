// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What a job's output says of its failure. */
#include <search.h>

#include "explain/job_log.h"

enum {
	MAX_ERRORS = 16384,
	/* The same error so much later may be that of the job's next run. */
	REPEAT_MS = 10 * 60 * 1000,
};

/* clang-format off */
const struct meaning_info log_meanings[MEANINGS] = {
	[MEANS_UNKNOWN] = { "unknown", BLAMES_EITHER,
		"a request failed, with a status that is cut off or not known here" },
	[MEANS_FLUSH] = { "flush", BLAMES_EITHER,
		"requests were flushed, which is only the echo of an earlier error" },
	[MEANS_NO_REPLY] = { "no_reply", BLAMES_NETWORK,
		"a peer stopped answering: a port or the path between them failed, or the peer's process died" },
	[MEANS_NEVER_REACHED] = { "never_reached", BLAMES_NETWORK,
		"a peer was never reached: no route, a wrong address or a security group, unless its process was not there" },
	[MEANS_PORT_DOWN] = { "port_down", BLAMES_NETWORK,
		"a port lost its link" },
	[MEANS_DEVICE_FAILED] = { "device_failed", BLAMES_NETWORK,
		"an adapter failed" },
	[MEANS_NODE_FAILED] = { "node_failed", BLAMES_EITHER,
		"the scheduler lost a node" },
	[MEANS_TCP] = { "tcp", BLAMES_EITHER,
		"it found no RDMA device or did not use one, and fell back to TCP; run ibv_health doctor as the job" },
	[MEANS_INVALID_REQUEST] = { "invalid_request", BLAMES_EITHER,
		"a message did not fit: the two ends' MTUs differ, or the ranks disagree on its size" },
	[MEANS_BAD_GID] = { "bad_gid", BLAMES_SOFTWARE,
		"the device refused a connection's settings, most often its GID index; run ibv_health doctor as the job" },
	[MEANS_PROTECTION] = { "protection", BLAMES_SOFTWARE,
		"the adapter could not reach the host's own memory: ACS, the IOMMU, or a buffer that is not registered" },
	[MEANS_BAD_ACCESS] = { "bad_access", BLAMES_SOFTWARE,
		"a request was malformed, or named memory that it may not use" },
	[MEANS_NOT_READY] = { "not_ready", BLAMES_SOFTWARE,
		"a peer was reached, but its process had no buffer ready: it is slow, stopped or hung" },
	[MEANS_PEER_GONE] = { "peer_gone", BLAMES_SOFTWARE,
		"a peer was reached, but its process was gone" },
	[MEANS_KILLED] = { "killed", BLAMES_SOFTWARE,
		"a process crashed or was killed, as when memory runs out" },
	[MEANS_FAILED] = { "failed", BLAMES_EITHER,
		"a process gave up, for a reason that an earlier line may tell" },
	[MEANS_WATCHDOG] = { "watchdog", BLAMES_EITHER,
		"a collective timed out: some rank did not take part, which need not be the one that says so" },
};
/* clang-format on */

static int compare_contents(const void *a, const void *b)
{
	const struct log_error *x = a, *y = b;
	int order = ORDER(x->meaning, y->meaning);

	order = order ?: ORDER(x->time_ms / REPEAT_MS, y->time_ms / REPEAT_MS);
	order = order ?: memcmp(&x->local, &y->local, sizeof(x->local));
	return order ?: memcmp(&x->remote, &y->remote, sizeof(x->remote));
}

void job_log_add(struct job_log *log, const struct log_error *error)
{
	struct log_errors *list =
		error->meaning == MEANS_NOTHING ? &log->hosts : &log->errors;
	struct log_error key = *error, **known, *copy;

	/* There can be one for every connection, and they name nobody. */
	if (key.meaning == MEANS_FLUSH)
		key = (struct log_error){ .meaning = MEANS_FLUSH,
					  .position = error->position };
	known = tfind(&key, &log->index, compare_contents);
	if (known) {
		(*known)->lines++;
		return;
	}
	if (list->len == MAX_ERRORS) {
		log->is_cut = true;
		return;
	}
	copy = *vec_push(list) = xcalloc(1, sizeof(*copy));
	*copy = key;
	copy->lines = 1;
	if (!tsearch(copy, &log->index, compare_contents))
		die("out of memory");
}

static int compare_positions(const void *a, const void *b)
{
	const struct log_error *x = *(struct log_error *const *)a;
	const struct log_error *y = *(struct log_error *const *)b;

	return ORDER(x->position, y->position)	     ?:
		       ORDER(x->time_ms, y->time_ms) ?:
						       compare_contents(x, y);
}

void job_log_finish(struct job_log *log)
{
	vec_sort(&log->errors, compare_positions);
}

const struct log_error *job_log_find(const struct job_log *log,
				     enum log_meaning meaning)
{
	vec_for_each(error, &log->errors)
		if ((*error)->meaning == meaning)
			return *error;
	return NULL;
}

void job_log_free(struct job_log *log)
{
	tdestroy(log->index, free);
	vec_free(&log->errors);
	vec_free(&log->hosts);
}

const char *log_end_name(const struct log_end *end)
{
	if (*end->host)
		return end->host;
	if (*end->address)
		return end->address;
	return *end->host_address ? end->host_address : end->instance;
}

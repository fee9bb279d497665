// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The lines that libraries and launchers print when a job fails. */
#include <assert.h>

#include "explain/log/wordings.h"

/* clang-format off */
/* enum ibv_wc_status, in the words of libibverbs, UCX and Open MPI. */
static const struct status completions[] = {
	{ 13, "RNR", MEANS_NOT_READY },
	{ 0, "Receive-no-ready", MEANS_NOT_READY },
	{ 12, "retry count", MEANS_NO_REPLY },
	{ 0, "RETRY_EXC", MEANS_NO_REPLY },
	{ 0, "retry exceeded", MEANS_NO_REPLY },
	{ 5, "flush", MEANS_FLUSH },
	{ 4, "local protection", MEANS_PROTECTION },
	{ 1, "local length", MEANS_INVALID_REQUEST },
	{ 9, "invalid request", MEANS_INVALID_REQUEST },
	{ 2, "local QP operation", MEANS_BAD_ACCESS },
	{ 8, "local access", MEANS_BAD_ACCESS },
	{ 10, "remote access", MEANS_BAD_ACCESS },
	{ 11, "remote op", MEANS_BAD_ACCESS },
	{ 16, "aborted", MEANS_PEER_GONE },
	{ 19, NULL, MEANS_DEVICE_FAILED },
	{ 20, NULL, MEANS_NO_REPLY },
	{},
};

/* The provider's own error numbers in libfabric's EFA provider. */
static const struct status efa_errors[] = {
	{ 4126, "handshake", MEANS_NEVER_REACHED },
	{ 15, "Unreachable remote", MEANS_NEVER_REACHED },
	{ 13, "Unresponsive", MEANS_NO_REPLY },
	{ 4124, NULL, MEANS_NO_REPLY },
	{ 9, "Invalid receiver queue pair", MEANS_PEER_GONE },
	{ 10, "not ready", MEANS_NOT_READY },
	{ 1, "flush", MEANS_FLUSH },
	{},
};

static const struct status connections[] = {
	{ 110, "timed out", MEANS_NEVER_REACHED },
	{ 101, "unreachable", MEANS_NEVER_REACHED },
	{ 113, "No route", MEANS_NEVER_REACHED },
	{ 22, "Invalid argument", MEANS_BAD_GID },
	{ 19, "No such device", MEANS_BAD_GID },
	{ 61, "No data available", MEANS_BAD_GID },
	{},
};

/* Most events are harmless, as that a port became active. */
static const struct status events[] = {
	{ 0, "port error", MEANS_PORT_DOWN },
	{ 0, "work queue", MEANS_BAD_ACCESS },
	{ 0, "local catastrophic", MEANS_DEVICE_FAILED },
	{},
};

/* A library aborts after its own error, and a launcher ends the other ranks with SIGTERM. */
static const struct status signals[] = {
	{ 9, "Killed", MEANS_KILLED },
	{ 11, "Segmentation fault", MEANS_KILLED },
	{ 7, "Bus error", MEANS_KILLED },
	{ 4, "Illegal instruction", MEANS_KILLED },
	{ 8, "Floating point", MEANS_KILLED },
	{ 0, "Out Of Memory", MEANS_KILLED },
	{ 6, "Aborted", MEANS_FAILED },
	{ 0, "Exited with", MEANS_FAILED },
	{},
};

const struct wording wordings[] = {
	/* NCCL, RCCL and HPC-X's plug-in */
	{ "Got completion", .statuses = completions, { "with error ", "status=" }, MEANS_UNKNOWN },
	{ "Got async ", .statuses = events },
	{ "fatal async event", .statuses = events },
	{ "async fatal event", .statuses = events },
	{ "ibv_modify_qp failed", .statuses = connections, { "failed with ", "errno " }, MEANS_UNKNOWN },
	{ "NET/IB : Using", .otherwise = MEANS_NOTHING },
	{ "NET/IB : No device found", .otherwise = MEANS_TCP },
	{ "Using network Socket", .otherwise = MEANS_TCP },
	{ "Watchdog caught collective", .otherwise = MEANS_WATCHDOG },
	/* aws-ofi-nccl and libfabric */
	{ "NET/OFI Request", .statuses = efa_errors, { "Error: ", "prov_errno: " }, MEANS_UNKNOWN, PART_FIRST,
	  .numbers_need = "EFA" },
	{ "My EFA addr", .statuses = efa_errors, { "Error: ", "prov_errno: ", "prov_errno " }, MEANS_UNKNOWN,
	  PART_SECOND },
	/* UCX */
	{ "completion with error:", .statuses = completions, .otherwise = MEANS_UNKNOWN, PART_FIRST },
	{ "(synd 0x", .statuses = completions, .otherwise = MEANS_UNKNOWN, PART_FIRST },
	{ "[rqpn 0x", .part = PART_SECOND },
	{ "unhandled timeout error", .otherwise = MEANS_NO_REPLY },
	{ "ibv_create_ah(", .statuses = connections, .otherwise = MEANS_UNKNOWN },
	/* Open MPI */
	{ " error polling ", .statuses = completions, { "status number " }, MEANS_NOTHING,
	  .local_after = "from ", .remote_after = " to: " },
	{ "exited on signal", .statuses = signals, { "on signal " }, .local_after = "on node " },
	/* Mooncake */
	{ "peer_nic: ", .statuses = completions },
	/* Slurm */
	{ "srun: error: Node failure", .otherwise = MEANS_NODE_FAILED, .local_after = "failure on " },
	{ "srun: error: ", .statuses = signals, .local_after = "error: " },
};
/* clang-format on */

const size_t wording_count = ARRAY_SIZE(wordings);
static_assert(ARRAY_SIZE(wordings) <= MAX_WORDINGS,
	      "the search has a bit for each");

/* It is the first number in the word: "12," or "IBV_WC_RETRY_EXC_ERR(12)". */
static unsigned long number_after(const char *message, const char *key)
{
	const char *word = key ? strstr(message, key) : NULL;

	if (!word)
		return 0;
	word += strlen(key);
	word += strcspn(word, " 0123456789");
	return *word == ' ' ? 0 : strtoul(word, NULL, 10);
}

enum log_meaning wording_meaning(const struct wording *wording,
				 const char *message)
{
	unsigned long number = 0;
	const struct status *it;

	for (size_t i = 0; !number && i < ARRAY_SIZE(wording->number_after);
	     i++)
		number = number_after(message, wording->number_after[i]);
	if (wording->numbers_need && !strstr(message, wording->numbers_need))
		number = 0;
	for (it = wording->statuses; number && it && it->meaning; it++)
		if (it->number == number)
			return it->meaning;
	/* Beside a number, words may be of another field, as "(Flush)" for a request's type. */
	if (number && wording->statuses == completions)
		return MEANS_UNKNOWN;
	for (it = wording->statuses; it && it->meaning; it++)
		if (it->words && strcasestr(message, it->words))
			return it->meaning;
	return wording->otherwise;
}

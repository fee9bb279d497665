// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What a job would inherit from this process: its limits and its container. */
#include <linux/capability.h>

#include "source/container.h"
#include "source/read_context.h"
#include "source/values.h"

static char *read_text(const char *path)
{
	return hostfs_read_text(NULL, path, HOSTFS_TEXT_SIZE);
}

static struct number parse_limit(const char *word)
{
	return strcmp(word, "unlimited") ? value_number(word) :
					   number_of(MEMLOCK_UNLIMITED);
}

static void read_memlock(struct host *host)
{
	char *text = read_text("/proc/self/limits"), soft[32], hard[32];
	const char *line = text ? strstr(text, "Max locked memory") : NULL;

	if (line &&
	    sscanf(line, "Max locked memory %31s %31s", soft, hard) == 2) {
		host->memlock_bytes = parse_limit(soft);
		host->memlock_hard_bytes = parse_limit(hard);
	}
	free(text);
}

static void read_privilege(struct host *host)
{
	char *text = read_text("/proc/self/status"), count[16];
	const char *line = text ? strstr(text, "CapEff:") : NULL;

	host->has_ipc_lock =
		line && strtoull(line + strlen("CapEff:"), NULL, 16) &
				1ULL << CAP_IPC_LOCK;
	free(text);

	/* The first namespace maps every user id to itself. */
	text = read_text("/proc/self/uid_map");
	host->in_user_namespace =
		text && (sscanf(text, " 0 0 %15s", count) != 1 ||
			 strcmp(count, "4294967295"));
	free(text);
}

static void read_limits(struct read_context *ctx)
{
	struct host *host = ctx->host;

	read_memlock(host);
	read_privilege(host);
	host->in_container = in_container();
}

const struct source source_limits = {
	.read = read_limits,
	.fields = FIELDS(
		FIELD(host, memlock_bytes), FIELD(host, memlock_hard_bytes),
		FIELD(host, has_ipc_lock), FIELD(host, in_user_namespace),
		FIELD(host, in_container)),
};

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which ibstat a shell would run. */
#include <unistd.h>

#include "source/read_context.h"

/* The first that a shell would run, or the empty string. */
static char *find_on_path(const char *program)
{
	char *dirs = xstrdup(getenv("PATH") ?: "/bin:/usr/bin"), *rest = dirs;
	char *dir, *found = NULL;
	struct stat st;

	while (!found && (dir = strsep(&rest, ":"))) {
		found = xasprintf("%s/%s", *dir ? dir : ".", program);
		if (access(found, X_OK) || stat(found, &st) ||
		    !S_ISREG(st.st_mode))
			xreplace(&found, NULL);
	}
	free(dirs);
	return found ?: xstrdup("");
}

/* Nothing that is found here is ever run. */
static const char *whose_ibstat(const char *path)
{
	char *real = realpath(path, NULL);
	bool ours = real && !strcmp(basename(real), "ibv_health");

	free(real);
	return ours ? "ibv_health's" : "not a link to ibv_health";
}

/* A snapshot keeps the answer alone, as PATH is part of the environment. */
static void read_ibstat(struct read_context *ctx)
{
	char *path = hostfs_is_live() ? find_on_path("ibstat") : NULL;

	ctx->host->ibstat = hostfs_fact("ibstat", path);
	ctx->host->ibstat_kind = hostfs_fact(
		"ibstat-kind", path && *path ? whose_ibstat(path) : NULL);
	free(path);
}

const struct source source_ibstat = {
	.read = read_ibstat,
	.fields = FIELDS(FIELD(host, ibstat), FIELD(host, ibstat_kind)),
};

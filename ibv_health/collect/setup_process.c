// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads what a job would inherit from this process: its limits and its PATH. */
#include <linux/capability.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "collect/setup_parts.h"
#include "source/values.h"

#define MAX_TEXT_SIZE (1 << 20)
#define MAX_PROGRAM_SIZE (64 << 20)

char *setup_read_text(const char *path)
{
	char *text;
	size_t len;

	if (hostfs_slurp(NULL, path, MAX_TEXT_SIZE, FILE_NO_TIMEOUT, &text,
			 &len))
		return NULL;
	return text;
}

static struct number parse_limit(const char *word)
{
	return strcmp(word, "unlimited") ? value_number(word) :
					   number_of(MEMLOCK_UNLIMITED);
}

static void read_memlock(struct setup *setup)
{
	char *text = setup_read_text("/proc/self/limits"), soft[32], hard[32];
	const char *line = text ? strstr(text, "Max locked memory") : NULL;

	if (line &&
	    sscanf(line, "Max locked memory %31s %31s", soft, hard) == 2) {
		setup->memlock_bytes = parse_limit(soft);
		setup->memlock_hard_bytes = parse_limit(hard);
	}
	free(text);
}

static void read_privilege(struct setup *setup)
{
	char *text = setup_read_text("/proc/self/status"), count[16];
	const char *line = text ? strstr(text, "CapEff:") : NULL;

	setup->has_ipc_lock =
		line && strtoull(line + strlen("CapEff:"), NULL, 16) &
				1ULL << CAP_IPC_LOCK;
	free(text);

	/* The first namespace maps every user id to itself. */
	text = setup_read_text("/proc/self/uid_map");
	setup->in_user_namespace =
		text && (sscanf(text, " 0 0 %15s", count) != 1 ||
			 strcmp(count, "4294967295"));
	free(text);
}

void setup_read_process(struct setup *setup)
{
	static const char *const container_marks[] = {
		"/.dockerenv",
		"/.singularity.d",
		"/run/.containerenv",
		"/run/systemd/container",
		"/var/run/secrets/kubernetes.io",
	};

	read_memlock(setup);
	read_privilege(setup);
	for (size_t i = 0; i < ARRAY_SIZE(container_marks); i++)
		setup->in_container |= hostfs_exists(NULL, container_marks[i]);
}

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

/* Goes by the file's content: nothing that is found here is ever run. */
static const char *whose_ibstat(const char *path)
{
	/* This program holds both marks, so its own comes first. */
	static const struct {
		const char *mark, *kind;
	} kinds[] = {
		{ "See ibv_health(8).", "ibv_health's" },
		{ "libibumad.so", "from infiniband-diags" },
	};
	const char *kind = NULL;
	char *data;
	size_t len;

	if (file_slurp(path, MAX_PROGRAM_SIZE, FILE_NO_TIMEOUT, &data, &len))
		return "unreadable";
	if (!strncmp(data, "#!", 2))
		kind = "a script";
	for (size_t i = 0; !kind && i < ARRAY_SIZE(kinds); i++)
		if (memmem(data, len, kinds[i].mark, strlen(kinds[i].mark)))
			kind = kinds[i].kind;
	free(data);
	return kind ?: "an unknown program";
}

/* A snapshot keeps the answer alone, as PATH is part of the environment. */
void setup_read_ibstat(struct setup *setup)
{
	char *path = hostfs_is_live() ? find_on_path("ibstat") : NULL;

	setup->ibstat = hostfs_fact("ibstat", path);
	setup->ibstat_kind = hostfs_fact(
		"ibstat-kind", path && *path ? whose_ibstat(path) : NULL);
	free(path);
}

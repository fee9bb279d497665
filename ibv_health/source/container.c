// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Whether this process runs in a container. */
#include <mntent.h>

#include "base/text.h"
#include "hostio/hostfs.h"
#include "source/container.h"

static bool is_off_devtmpfs(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char strings[PATH_MAX];
	struct mntent mount;
	bool own = false;

	while (mounts && getmntent_r(mounts, &mount, strings, sizeof(strings)))
		if (!strcmp(mount.mnt_dir, "/dev") ||
		    !strcmp(mount.mnt_dir, "/dev/infiniband"))
			own = strcmp(mount.mnt_type, "devtmpfs");
	if (mounts)
		endmntent(mounts);
	return own;
}

static bool has_mark(void)
{
	static const char *const marks[] = {
		"/.dockerenv",
		"/.singularity.d",
		"/run/.containerenv",
		"/run/systemd/container",
		"/var/run/secrets/kubernetes.io",
	};
	bool found = false;

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		found |= hostfs_exists(NULL, marks[i]);
	return found;
}

/*
 * A pod may have no mark, and a host whose image was built in a container may have
 * one. So the marks decide only for a sysroot that does not tell.
 */
bool has_own_dev(void)
{
	char *fact = hostfs_fact("own-dev",
				 hostfs_is_live() && is_off_devtmpfs() ? "yes" :
									 "no");
	bool own = fact ? !strcmp(fact, "yes") : has_mark();

	free(fact);
	return own;
}

bool in_container(void)
{
	bool marked = has_mark();

	return has_own_dev() || marked;
}

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The only way to the examined host's /sys, /proc, /dev and /etc, so that
 * --sysroot holds everywhere. Each call takes a directory and a name in it, or
 * NULL and an absolute path, and returns 0 or a positive errno. Any of them may
 * block in a driver: call them from a source.
 *
 * While the journal is on, each call notes its result there. In a snapshot,
 * each acts out the placeholders that it meets. Each is a line of the trace.
 */
#ifndef IBV_HEALTH_HOSTIO_HOSTFS_H
#define IBV_HEALTH_HOSTIO_HOSTFS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/vec.h"
#include "hostio/root.h"

#define SYS_CLASS_INFINIBAND "/sys/class/infiniband"
#define SYS_CLASS_VERBS "/sys/class/infiniband_verbs"
#define SYS_CLASS_NET "/sys/class/net"
#define SYS_PCI_DEVICES "/sys/bus/pci/devices"
#define DEV_INFINIBAND "/dev/infiniband"

/* What makes a sysroot a snapshot: its format, and facts that are no files. */
#define SNAPSHOT_DIR "/ibv_health-snapshot"
#define SNAPSHOT_FORMAT 1
/* Enough for the usual files of /proc and /etc. */
#define HOSTFS_TEXT_SIZE (1 << 20)

/*
 * From now on dir stands for "/"; no symbolic link leads out of it. ENOTSUP,
 * after a message, for a snapshot that this version cannot replay.
 */
int hostfs_set_root(const char *dir);
/* Whether the root is a snapshot. Any other may hold a mounted sysfs. */
bool hostfs_is_snapshot(void);
/* Whether a missing file does not exist: on a live host, or in its snapshot. */
bool hostfs_is_whole(void);

int hostfs_open_dir(const struct hostdir *parent, const char *name,
		    struct hostdir *dir);
void hostfs_close_dir(struct hostdir *dir);
int hostfs_open(const struct hostdir *parent, const char *name, int *fd);

/* Reads one value and cuts its newline. EFBIG or EILSEQ if it is no value. */
int hostfs_read(const struct hostdir *parent, const char *name,
		char value[HOSTFS_VALUE_SIZE]);
/* The same from the start of a descriptor of that file, which is kept open. */
int hostfs_reread(const struct hostdir *parent, const char *name, int fd,
		  char value[HOSTFS_VALUE_SIZE]);
/* A copy of the value, or NULL. */
char *hostfs_read_string(const struct hostdir *parent, const char *name);
/* A longer file, as file_slurp() reads it. This call does not block. */
int hostfs_slurp(const struct hostdir *parent, const char *name, size_t limit,
		 uint64_t timeout_ms, char **data, size_t *len);

/* The same as a string, or NULL. It waits for a pipe's end. */
char *hostfs_read_text(const struct hostdir *parent, const char *name,
		       size_t limit);
/* Adds the entries of a directory, without "." and "..", and sorts them. */
int hostfs_list(const struct hostdir *parent, const char *name,
		struct strings *entries);
/* The same for the entries that match a glob; a snapshot keeps no others. */
int hostfs_list_matching(const struct hostdir *parent, const char *name,
			 const char *glob, struct strings *entries);
/* The same in a single pass, where the entries only ever go all together. */
int hostfs_list_fixed(const struct hostdir *parent, const char *name,
		      struct strings *entries);
/*
 * Whether a directory of sysfs has the very entries that it had at the last call
 * with this imprint, which starts empty.
 */
bool hostfs_is_unchanged(const char *path, struct bytes *imprint);
/* A copy of a link's target, or of its last component; else NULL and errno. */
char *hostfs_link_target(const struct hostdir *parent, const char *name);
char *hostfs_link_name(const struct hostdir *parent, const char *name);
/* The absolute path with no link in it, or NULL if nothing is there. */
char *hostfs_real_path(const char *path);
/* Whether the name is there, even as a link that leads nowhere. */
bool hostfs_exists(const struct hostdir *parent, const char *name);
int hostfs_stat(const struct hostdir *parent, const char *name,
		struct stat *st);
/* Whether this user, or the one who took the snapshot, may read and write it. */
int hostfs_access(const struct hostdir *parent, const char *name);

/*
 * A fact that no file holds. On a live host it is a copy of live_value, which a
 * snapshot keeps; under a sysroot it is what a snapshot kept, or NULL.
 */
char *hostfs_fact(const char *name, const char *live_value);

/* Reads a value of this machine, whatever the root. */
int hostfs_read_own(const char *path, char value[HOSTFS_VALUE_SIZE]);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which devices a process has open, without opening any file of its own. */
#ifndef IBV_HEALTH_SOURCE_OPEN_FILES_H
#define IBV_HEALTH_SOURCE_OPEN_FILES_H

#include "source/read_context.h"

/* Where the device nodes are, as the processes of each mount namespace see them. */
struct node_views {
	struct node_view *at;
	size_t len, cap;
};

/* Each takes the process's directory, and returns 0 or a positive errno. */
int open_files_find_devices(const struct uverbs_nodes *nodes,
			    const struct hostdir *dir, struct process *process);
/*
 * The same with CAP_SYS_PTRACE alone, which since Linux 5.14 opens fdinfo, though
 * not fd. It looks into the process's /dev, and blocks if that does.
 */
int open_files_infer_devices(const struct uverbs_nodes *nodes,
			     struct node_views *views,
			     const struct hostdir *dir,
			     struct process *process);
void node_views_free(struct node_views *views);

#endif

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which devices a process has open, without opening any file of its own. */
#include <ctype.h>
#include <errno.h>

#include "base/text.h"
#include "hostio/file_place.h"
#include "source/open_files.h"

struct node_view {
	char *key;
	VEC(struct node_place {
		struct file_place place;
		const char *device;
	})
	nodes;
};

static void add_device(struct process *process, const char *device)
{
	if (device && !strings_have(&process->devices, device))
		strings_add(&process->devices, xstrdup(device));
}

static bool names_node(const char *target, const char *uverbs)
{
	const char *rest = text_after(basename(target), uverbs);

	return rest && (!*rest || !strcmp(rest, " (deleted)"));
}

/* Other files are left alone: they may be on NFS. */
static bool may_be_node(const char *target)
{
	const char *number = text_after(basename(target), "uverbs");

	return !strncmp(target, "/dev/", strlen("/dev/")) ||
	       (number && isdigit((unsigned char)*number) &&
		strchr(" ", number[strspn(number, "0123456789")]));
}

/*
 * A container may give a node another name, so its number decides. A saved
 * host has only the names.
 */
static const char *device_behind(const struct uverbs_nodes *nodes,
				 const struct hostdir *fds, const char *fd,
				 const char *target)
{
	bool live = hostfs_is_live();
	struct stat st;

	if (!may_be_node(target))
		return NULL;
	if (live && (hostfs_stat(fds, fd, &st) || !S_ISCHR(st.st_mode)))
		return NULL;
	vec_for_each(node, nodes)
		if (live ? number_is(node->rdev, st.st_rdev) :
			   names_node(target, node->name))
			return node->device;
	return NULL;
}

int open_files_find_devices(const struct uverbs_nodes *nodes,
			    const struct hostdir *dir, struct process *process)
{
	struct strings names = {};
	struct hostdir fds;
	int err = hostfs_open_dir(dir, "fd", &fds) ?:
			  hostfs_list(&fds, ".", &names);

	for (size_t i = 0; i < names.len && !err; i++) {
		const char *device = NULL;
		char *target;

		errno = 0;
		target = hostfs_link_target(&fds, names.at[i]);
		/* Root without CAP_SYS_PTRACE can list them, but no more. */
		if (target)
			device =
				device_behind(nodes, &fds, names.at[i], target);
		else if (errno == EACCES || errno == EPERM)
			err = errno;
		add_device(process, device);
		free(target);
	}
	strings_free(&names);
	hostfs_close_dir(&fds);
	return err;
}

static void fill_view(const struct uverbs_nodes *nodes,
		      const struct hostdir *dir, struct node_view *view)
{
	struct strings names = {};

	hostfs_list_matching(dir, "root" DEV_INFINIBAND, "uverbs*", &names);
	vec_for_each(name, &names) {
		struct file_place place;
		uint64_t rdev;

		if (file_place_of_node(dir,
				       format_path("root" DEV_INFINIBAND "/%s",
						   *name),
				       &place, &rdev))
			continue;
		vec_for_each(node, nodes)
			if (number_is(node->rdev, rdev))
				*vec_push(&view->nodes) =
					(struct node_place){ place,
							     node->device };
	}
	strings_free(&names);
}

static const struct node_view *find_view(const struct uverbs_nodes *nodes,
					 struct node_views *views,
					 const struct hostdir *dir)
{
	char *mounts = hostfs_link_target(dir, "ns/mnt");
	char *root = mounts ? hostfs_link_target(dir, "root") : NULL;
	char *key = root ? xasprintf("%s %s", mounts, root) : NULL;
	struct node_view *view = NULL;

	vec_for_each(known, views)
		if (text_equal(known->key, key))
			view = known;
	if (key && !view) {
		view = vec_push(views);
		view->key = xstrdup(key);
		fill_view(nodes, dir, view);
	}
	free(key);
	free(root);
	free(mounts);
	return view;
}

int open_files_infer_devices(const struct uverbs_nodes *nodes,
			     struct node_views *views,
			     const struct hostdir *dir, struct process *process)
{
	const struct node_view *view = NULL;
	char value[HOSTFS_VALUE_SIZE];
	struct strings names = {};
	struct hostdir infos;
	int err = hostfs_open_dir(dir, "fdinfo", &infos);

	if (!err && !(view = find_view(nodes, views, dir)))
		err = EACCES;
	if (view && view->nodes.len)
		err = hostfs_list(&infos, ".", &names);
	for (size_t i = 0; view && i < names.len; i++) {
		struct file_place place;

		if (hostfs_read(&infos, names.at[i], value) ||
		    !file_place_parse(value, &place))
			continue;
		vec_for_each(node, &view->nodes)
			if (node->place.mount == place.mount &&
			    node->place.inode == place.inode)
				add_device(process, node->device);
	}
	strings_free(&names);
	hostfs_close_dir(&infos);
	return err;
}

void node_views_free(struct node_views *views)
{
	vec_for_each(view, views) {
		free(view->key);
		vec_free(&view->nodes);
	}
	vec_free(views);
}

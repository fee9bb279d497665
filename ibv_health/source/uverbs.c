// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which uverbs entry each device has, and the node for it in /dev/infiniband. */
#include <errno.h>
#include <sys/sysmacros.h>

#include "base/text.h"
#include "source/container.h"
#include "source/uverbs.h"
#include "source/values.h"

const struct field uverbs_node_fields[] = {
	FIELD(uverbs_node, name),      FIELD(uverbs_node, device),
	FIELD(uverbs_node, has_entry), FIELD(uverbs_node, rdev),
	FIELD(uverbs_node, presence),  FIELD(uverbs_node, is_stale),
	FIELD(uverbs_node, err),       FIELD(uverbs_node, mode),
	FIELD(uverbs_node, group),     {},
};

/* Empty if it cannot be read. */
static char *read_entry(const char *entry, const char *file, char *value)
{
	hostfs_read(NULL, format_path(SYS_CLASS_VERBS "/%s/%s", entry, file),
		    value);
	return text_trim(value);
}

/* "231:192" */
static struct number parse_rdev(char *text)
{
	struct number high = value_u32(strsep(&text, ":"));
	struct number low = text ? value_u32(text) : NUMBER_UNKNOWN;

	return high.known && low.known ?
		       number_of(makedev(high.value, low.value)) :
		       NUMBER_UNKNOWN;
}

void uverbs_list(const struct selection *selection, bool with_rdev,
		 struct uverbs_nodes *nodes)
{
	char value[HOSTFS_VALUE_SIZE];
	struct strings names = {};

	hostfs_list(NULL, SYS_CLASS_VERBS, &names);
	vec_for_each(name, &names) {
		const char *device = read_entry(*name, "ibdev", value);
		struct uverbs_node *node;

		if (!*device || !device_is_selected(selection, device))
			continue;
		node = vec_push(nodes);
		node->name = xstrdup(*name);
		node->device = xstrdup(device);
		if (with_rdev)
			node->rdev =
				parse_rdev(read_entry(*name, "dev", value));
	}
	strings_free(&names);
}

/* Whatever is selected: a device plug-in gives a pod the nodes of its own devices. */
static bool has_some_nodes(void)
{
	struct strings nodes = {};
	bool some;

	hostfs_list_matching(NULL, DEV_INFINIBAND, "uverbs*", &nodes);
	some = nodes.len && has_own_dev();
	strings_free(&nodes);
	return some;
}

static void read_uverbs(struct read_context *ctx)
{
	struct host *host = ctx->host;
	bool lacks_one = false;

	host->has_dev_dir = hostfs_exists(NULL, DEV_INFINIBAND);
	uverbs_list(ctx->selection, false, &host->uverbs);
	vec_for_each(node, &host->uverbs) {
		node->has_entry = hostfs_exists(
			NULL, format_path(DEV_INFINIBAND "/%s", node->name));
		lacks_one |= !node->has_entry;
	}
	host->has_some_nodes = lacks_one && has_some_nodes();
}

static void relate_uverbs(struct host *host)
{
	vec_for_each(device, &host->devices) {
		xreplace(&device->uverbs, NULL);
		device->has_node = false;
	}
	vec_for_each(node, &host->uverbs) {
		struct device *device = host_find_device(host, node->device);

		if (!device)
			continue;
		xreplace(&device->uverbs, node->name);
		device->has_node = node->has_entry;
	}
	vec_for_each(device, &host->devices)
		if (device->verbs == VERBS_NO_PROVIDER && !device->has_node)
			device->verbs = VERBS_NO_NODE;
}

const struct source source_uverbs = {
	.read = read_uverbs,
	.fields = FIELDS(FIELD(host, has_dev_dir), FIELD(host, has_some_nodes),
			 LIST(host, uverbs, uverbs_node_fields)),
	.relate = relate_uverbs,
};

static void look_at_node(struct uverbs_node *node, bool whole)
{
	char *path = format_path(DEV_INFINIBAND "/%s", node->name);
	struct stat st;
	int err = hostfs_stat(NULL, path, &st);

	if (!err) {
		node->presence = PRESENT;
		node->mode = number_of(st.st_mode & 0777);
		node->group = number_of(st.st_gid);
		node->err = hostfs_access(NULL, path);
		/* In a copy, a plain file may stand for the node. */
		node->is_stale =
			node->rdev.known &&
			(S_ISCHR(st.st_mode) ? st.st_rdev != node->rdev.value :
					       whole);
	} else if (err == EACCES) {
		node->presence = PRESENT;
		node->err = err;
	} else if (whole || hostfs_exists(NULL, "/dev")) {
		node->presence = ABSENT;
	}
}

static void read_nodes(struct read_context *ctx)
{
	bool whole = hostfs_is_whole();

	uverbs_list(ctx->selection, true, &ctx->host->nodes);
	vec_for_each(node, &ctx->host->nodes)
		look_at_node(node, whole);
}

const struct source source_nodes = {
	.read = read_nodes,
	.fields = FIELDS(LIST(host, nodes, uverbs_node_fields)),
};

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The files of a snapshot in memory: made from the journal, then written out. */
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <unistd.h>

#include "base/file.h"
#include "hostio/hostfs.h"
#include "hostio/placeholder.h"
#include "snapshot/tree.h"

#define MAX_LINKS 40
#define OPEN_DIR (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct tree *)a)->name,
		      ((const struct tree *)b)->name);
}

struct tree *tree_child(const struct tree *dir, const char *name)
{
	const struct tree key = { .name = (char *)name };
	struct tree **found = tfind(&key, &dir->index, compare_names);

	return found ? *found : NULL;
}

void tree_set_text(struct tree *node, char *text)
{
	free(node->data);
	node->data = text;
	node->len = text ? strlen(text) : 0;
}

/* Takes over name. */
static struct tree *add_child(struct tree *dir, char *name)
{
	struct tree *node = xcalloc(1, sizeof(*node));

	node->name = name;
	node->path = xasprintf("%s/%s", dir->path, name);
	node->parent = dir;
	/* Collectors go through sysfs's links unawares. Reading one never blocks. */
	if (!strncmp(node->path, "/sys/", strlen("/sys/")))
		tree_set_text(node, hostfs_link_target(NULL, node->path));
	node->kind = node->data ? JOURNAL_LINK : JOURNAL_NAME;
	if (!tsearch(node, &dir->index, compare_names))
		die("out of memory");
	*vec_push(&dir->children) = node;
	dir->kind = JOURNAL_DIR;
	return node;
}

static struct tree *walk(struct tree *at, const char *path, int *links);

static struct tree *follow(struct tree *node, int *links)
{
	while (node && node->parent && node->kind == JOURNAL_LINK)
		node = ++*links > MAX_LINKS ?
			       NULL :
			       walk(node->parent, node->data, links);
	return node;
}

/* Makes what is missing on the way, and does not follow a last link. */
static struct tree *walk(struct tree *at, const char *path, int *links)
{
	while (*path == '/' && at->parent)
		at = at->parent;
	while (*(path += strspn(path, "/"))) {
		size_t len = strcspn(path, "/");
		struct tree *child;
		char *name;

		at = follow(at, links);
		if (!at || at->kind > JOURNAL_DIR)
			return NULL;
		name = xstrndup(path, len);
		path += len;
		if (!strcmp(name, ".."))
			child = at->parent ?: at;
		else
			child = strcmp(name, ".") ? tree_child(at, name) : at;
		if (child)
			free(name);
		at = child ?: add_child(at, name);
	}
	return at;
}

static void add_entry(struct tree *root, const struct journal_entry *entry)
{
	int links = 0;
	struct tree *node = walk(root, entry->path, &links);

	if (entry->kind == JOURNAL_NAME)
		return;
	if (entry->kind != JOURNAL_LINK)
		node = follow(node, &links);
	if (!node || (node->children.len && entry->kind != JOURNAL_DIR))
		return;
	/* Content says more than a look, and a failure more than a later look. */
	if (entry->kind != JOURNAL_LINK &&
	    (entry->kind < node->kind ||
	     (entry->kind == JOURNAL_DIR && node->len)))
		return;
	node->kind = entry->kind;
	free(node->data);
	node->data = xcalloc(entry->len + 1, 1);
	memcpy(node->data, entry->data, entry->len);
	node->len = entry->len;
}

void tree_put(struct tree *root, const char *path, char *text)
{
	add_entry(root, &(struct journal_entry){ JOURNAL_FILE, path, text,
						 strlen(text) });
	free(text);
}

struct tree *
tree_from_journal(bool (*wanted)(const struct journal_entry *entry))
{
	struct tree *root = xcalloc(1, sizeof(*root));
	struct journal_entry entry;

	root->path = xstrdup("");
	root->kind = JOURNAL_DIR;
	/* Links go first, so that what was read through one lands at its target. */
	for (size_t pos = 0; journal_next(&pos, &entry);)
		if (entry.kind == JOURNAL_LINK && wanted(&entry))
			add_entry(root, &entry);
	for (size_t pos = 0; journal_next(&pos, &entry);)
		if (entry.kind != JOURNAL_LINK && wanted(&entry))
			add_entry(root, &entry);
	return root;
}

void tree_visit(struct tree *dir, void (*visit)(struct tree *node, void *arg),
		void *arg)
{
	vec_for_each(child, &dir->children) {
		if (!(*child)->dropped)
			visit(*child, arg);
		if (!(*child)->dropped)
			tree_visit(*child, visit, arg);
	}
}

static int write_file(int dir, const char *name, const char *data, size_t len)
{
	int fd = openat(dir, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			0666);
	int err = fd < 0 ? errno : file_write_all(fd, data, len);

	if (fd >= 0 && close(fd) && !err)
		err = errno;
	return err;
}

static int write_dir(const struct tree *node, int dir,
		     const struct tree **failed)
{
	int fd, err;

	if (mkdirat(dir, node->name, 0777))
		return errno;
	fd = openat(dir, node->name, OPEN_DIR);
	if (fd < 0)
		return errno;
	err = node->len ? write_file(fd, PLACEHOLDER_OF_DIR, node->data,
				     node->len) :
			  0;
	vec_for_each(child, &node->children)
		err = err ?: tree_write_node(*child, fd, failed);
	close(fd);
	return err;
}

int tree_write_node(const struct tree *node, int dir,
		    const struct tree **failed)
{
	static const struct placeholder unread = { .err = ENODATA };
	char *text;
	int err;

	if (node->dropped)
		return 0;
	*failed = node;
	if (node->kind == JOURNAL_DIR)
		return write_dir(node, dir, failed);
	if (node->kind == JOURNAL_LINK)
		return symlinkat(node->data, dir, node->name) ? errno : 0;
	if (node->kind != JOURNAL_NAME)
		return write_file(dir, node->name, node->data, node->len);
	text = placeholder_format(&unread);
	err = write_file(dir, node->name, text, strlen(text));
	free(text);
	return err;
}

void tree_unwrite(const struct tree *dir, int fd)
{
	vec_for_each(child, &dir->children) {
		const struct tree *node = *child;
		bool is_dir = node->kind == JOURNAL_DIR;
		int inner = is_dir ? openat(fd, node->name, OPEN_DIR) : -1;

		if (inner >= 0) {
			unlinkat(inner, PLACEHOLDER_OF_DIR, 0);
			tree_unwrite(node, inner);
			close(inner);
		}
		unlinkat(fd, node->name, is_dir ? AT_REMOVEDIR : 0);
	}
}

static void free_child(void *node)
{
	tree_free(node);
}

void tree_free(struct tree *node)
{
	tdestroy(node->index, free_child);
	vec_free(&node->children);
	free(node->name);
	free(node->path);
	free(node->data);
	free(node);
}

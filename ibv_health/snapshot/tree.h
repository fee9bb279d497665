/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The files of a snapshot in memory: made from the journal, then written out. */
#ifndef IBV_HEALTH_SNAPSHOT_TREE_H
#define IBV_HEALTH_SNAPSHOT_TREE_H

#include "base/vec.h"
#include "hostio/journal.h"

struct tree {
	char *name;
	char *path; /* from the root, whose own is empty; it has no links */
	enum journal_kind kind;
	char *data; /* as in the journal; NULL if there is none */
	size_t len;
	bool dropped; /* left out of the snapshot, with all below it */
	struct tree *parent;
	VEC(struct tree *) children;
	void *index; /* of the children, by name */
};

/* The journal must have stopped. Links under /sys are looked up on the way. */
struct tree *
tree_from_journal(bool (*wanted)(const struct journal_entry *entry));
struct tree *tree_child(const struct tree *dir, const char *name);
/* Each takes over a string. The first makes a file at an absolute path. */
void tree_put(struct tree *root, const char *path, char *text);
void tree_set_text(struct tree *node, char *text);
/* Calls visit on all that is not dropped, each directory before its entries. */
void tree_visit(struct tree *dir, void (*visit)(struct tree *node, void *arg),
		void *arg);

/*
 * Creates the node and all below it in the directory fd, following no link.
 * Returns 0, or an errno with the node that failed.
 */
int tree_write_node(const struct tree *node, int fd,
		    const struct tree **failed);
/* Removes whichever of dir's entries were written to the directory fd. */
void tree_unwrite(const struct tree *dir, int fd);
void tree_free(struct tree *node);

#endif

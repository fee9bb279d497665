/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * One line that stands in a snapshot for what a plain file cannot be: a read
 * that failed or never returned, or a node with its owner and accessibility.
 */
#ifndef IBV_HEALTH_HOSTIO_PLACEHOLDER_H
#define IBV_HEALTH_HOSTIO_PLACEHOLDER_H

#include <stdbool.h>
#include <sys/stat.h>

/* No placeholder is this long. */
#define PLACEHOLDER_SIZE 192
/* The placeholder of a directory is the file of this name in it. */
#define PLACEHOLDER_OF_DIR ".ibv_health-snapshot"

enum placeholder_kind {
	PLACEHOLDER_ERROR, /* it is there, and reading it fails */
	PLACEHOLDER_HIDDEN, /* even looking at it fails */
	PLACEHOLDER_STUCK,
	PLACEHOLDER_NODE, /* it was looked at, never read */
};

struct placeholder {
	enum placeholder_kind kind;
	int err; /* for a node: of opening it to read and write, or 0 */
	struct stat st; /* a node's mode, device numbers, inode and owner */
};

char *placeholder_format(const struct placeholder *placeholder);
/* False if the string is an ordinary value. */
bool placeholder_parse(const char *text, struct placeholder *placeholder);
/* Does what reading the file did: returns its errno, or never returns. */
int placeholder_act_out(const struct placeholder *placeholder, bool may_block);

#endif

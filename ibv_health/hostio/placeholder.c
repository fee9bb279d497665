// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The text of a snapshot's placeholders; ibv_health-snapshot(8) has the format. */
#include <errno.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/alloc.h"
#include "hostio/placeholder.h"

/* Longer than a process's name, which is the one value that anyone can set. */
#define MARK "#ibv_health-snapshot "
#define MAX_ERRNO 4095

char *placeholder_format(const struct placeholder *placeholder)
{
	const struct stat *st = &placeholder->st;
	int err = placeholder->err;

	if (placeholder->kind == PLACEHOLDER_STUCK)
		return xasprintf(MARK "stuck\n");
	if (placeholder->kind != PLACEHOLDER_NODE)
		return xasprintf(MARK "%s %d %s\n",
				 placeholder->kind == PLACEHOLDER_ERROR ?
					 "error" :
					 "hidden",
				 err, strerror(err));
	return xasprintf(
		MARK
		"node mode=%o rdev=%u:%u owner=%u:%u dev=%u:%u inode=%llu access=%d\n",
		st->st_mode, major(st->st_rdev), minor(st->st_rdev), st->st_uid,
		st->st_gid, major(st->st_dev), minor(st->st_dev),
		(unsigned long long)st->st_ino, err);
}

static bool parse_node(const char *text, struct stat *st, unsigned int *err)
{
	unsigned int rdev[2], dev[2];
	unsigned long long inode;

	if (sscanf(text,
		   "node mode=%7o rdev=%10u:%10u owner=%10u:%10u dev=%10u:%10u inode=%20llu access=%4u",
		   &st->st_mode, &rdev[0], &rdev[1], &st->st_uid, &st->st_gid,
		   &dev[0], &dev[1], &inode, err) != 9)
		return false;
	st->st_rdev = makedev(rdev[0], rdev[1]);
	st->st_dev = makedev(dev[0], dev[1]);
	st->st_ino = inode;
	st->st_nlink = 1;
	return true;
}

bool placeholder_parse(const char *text, struct placeholder *placeholder)
{
	unsigned int err = 0;

	if (strncmp(text, MARK, strlen(MARK)))
		return false;
	text += strlen(MARK);
	memset(placeholder, 0, sizeof(*placeholder));
	if (!strncmp(text, "stuck", strlen("stuck")))
		placeholder->kind = PLACEHOLDER_STUCK;
	else if (sscanf(text, "error %4u", &err) == 1 && err)
		placeholder->kind = PLACEHOLDER_ERROR;
	else if (sscanf(text, "hidden %4u", &err) == 1 && err)
		placeholder->kind = PLACEHOLDER_HIDDEN;
	else if (parse_node(text, &placeholder->st, &err))
		placeholder->kind = PLACEHOLDER_NODE;
	else
		return false;
	placeholder->err = err;
	return err <= MAX_ERRNO;
}

int placeholder_act_out(const struct placeholder *placeholder, bool may_block)
{
	if (placeholder->kind == PLACEHOLDER_NODE)
		return ENODATA;
	if (placeholder->kind != PLACEHOLDER_STUCK)
		return placeholder->err;
	if (!may_block)
		return ETIMEDOUT;
	for (;;)
		pause();
}

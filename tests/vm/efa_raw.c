// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * efa-raw [OPTION...] NODE VERSION...: creates one context for each VERSION
 * with an ioctl of its own making, and prints "STATUS ERRNO" for each.
 *
 *   -s SIZE    length of the report, instead of 40
 *   -r SIZE    length of the reply buffer, instead of 16
 *   -p OFFSET  set that byte of the report to 0x7e
 *   -k         keep the contexts, until killed
 *
 * The layout is spelled out, so that a change to the shared header fails here.
 */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/ib_user_ioctl_verbs.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#include "efa_status.h"

enum {
	MAGIC = 0x48414645,
	ROOM = 256,
	UNTOUCHED = 0xff
};

union report {
	struct {
		uint32_t magic;
		uint16_t format, flags;
		char version[32];
	};
	uint8_t raw[ROOM];
};

union reply {
	struct {
		uint32_t magic;
		uint16_t format, status;
		int32_t error;
	};
	uint8_t raw[ROOM];
};

static int get_context(const char *node, const union report *report,
		       size_t size, union reply *reply, size_t reply_size)
{
	union {
		struct ib_uverbs_ioctl_hdr hdr;
		uint8_t raw[sizeof(struct ib_uverbs_ioctl_hdr) +
			    2 * sizeof(struct ib_uverbs_attr)];
	} cmd = { .hdr = {
			  .length = sizeof(cmd),
			  .object_id = UVERBS_OBJECT_DEVICE,
			  .method_id = UVERBS_METHOD_GET_CONTEXT,
			  .num_attrs = 2,
			  .driver_id = RDMA_DRIVER_EFA,
		  } };
	struct ib_uverbs_attr attrs[2] = {
		{ .attr_id = 0x101d, .len = size, .data = (uintptr_t)report },
		{ .attr_id = 0x101e,
		  .len = reply_size,
		  .data = (uintptr_t)reply },
	};
	int fd = open(node, O_RDWR);

	if (size <= sizeof(attrs[0].data))
		memcpy(&attrs[0].data, report, sizeof(attrs[0].data));
	memcpy(cmd.raw + sizeof(cmd.hdr), attrs, sizeof(attrs));
	memset(reply, UNTOUCHED, sizeof(*reply));
	if (fd < 0 || ioctl(fd, RDMA_VERBS_IOCTL, &cmd))
		err(1, "%s", node);
	return fd;
}

static void print_reply(const union reply *reply, size_t size)
{
	bool answered = reply->magic == MAGIC && reply->format == 1;
	size_t i;

	for (i = answered ? size : 0; i < ROOM; i++)
		if (reply->raw[i] != UNTOUCHED)
			errx(1, "the driver wrote byte %zu of the reply", i);
	for (i = 12; answered && i < size; i++)
		if (reply->raw[i])
			errx(1, "byte %zu of the reply is not zero", i);
	printf("%s %d\n", status_word(answered ? reply->status : 0),
	       answered && size >= 12 ? reply->error : 0);
}

int main(int argc, char **argv)
{
	size_t size = 40, reply_size = 16, poke = ROOM;
	bool keep = false;
	int option;

	while ((option = getopt(argc, argv, "s:r:p:k")) != -1) {
		if (option == 's')
			size = strtoul(optarg, NULL, 0) % ROOM;
		else if (option == 'r')
			reply_size = strtoul(optarg, NULL, 0) % ROOM;
		else if (option == 'p')
			poke = strtoul(optarg, NULL, 0);
		else if (option == 'k')
			keep = true;
		else
			return 2;
	}

	for (int i = optind + 1; i < argc; i++) {
		union report report = { .raw = { 0 } };
		union reply reply;
		int fd;

		report.magic = MAGIC;
		report.format = 1;
		memcpy(report.version, argv[i],
		       strnlen(argv[i], sizeof(report.version)));
		if (poke < ROOM)
			report.raw[poke] = 0x7e;
		fd = get_context(argv[optind], &report, size, &reply,
				 reply_size);
		print_reply(&reply, reply_size);
		if (!keep)
			close(fd);
	}
	fflush(stdout);
	if (keep)
		pause();
	return 0;
}

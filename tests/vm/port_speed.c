// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Preloaded, it makes the kernel and every driver seem to have an effective speed. */
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <rdma/rdma_user_ioctl_cmds.h>

struct ibv_context;
int ibv_query_port_speed(struct ibv_context *context, uint32_t port_num,
			 uint64_t *speed);

int ibv_query_port_speed(struct ibv_context *context, uint32_t port_num,
			 uint64_t *speed)
{
	*speed = 1255;
	return 0;
}

int ioctl(int fd, unsigned long request, ...)
{
	struct ib_uverbs_ioctl_hdr *header;
	va_list args;

	va_start(args, request);
	header = va_arg(args, void *);
	va_end(args);
	/* A kernel that has the method minds that its arguments are missing. */
	if (request == RDMA_VERBS_IOCTL && !header->object_id &&
	    header->method_id == 7) {
		errno = EINVAL;
		return -1;
	}
	return syscall(SYS_ioctl, fd, request, header);
}

// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * efa-report DEVICE: opens it as an application does, uses the context, and
 * prints "STATUS ERRNO VERSION" from efadv_query_host_info().
 */
#include <err.h>
#include <errno.h>
#include <stdio.h>

#include <infiniband/efadv_host_info.h>

#include "efa_status.h"
#include "open_device.h"

int main(int argc, char **argv)
{
	struct efadv_host_info_attr attr;
	struct ibv_context *context;
	struct ibv_pd *pd;

	if (argc != 2)
		errx(2, "usage: efa-report DEVICE");
	context = open_device(argv[1]);
	if (context->num_comp_vectors < 1)
		errx(1, "the context has no completion vector");

	errno = efadv_query_host_info(context, &attr, sizeof(attr));
	if (errno)
		err(1, "efadv_query_host_info");

	pd = ibv_alloc_pd(context);
	if (!pd || ibv_dealloc_pd(pd) || ibv_close_device(context))
		errx(1, "the context does not work");

	printf("%s %d %s\n", status_word(attr.status), attr.device_errno,
	       *attr.userspace_ver ? attr.userspace_ver : "-");
	return 0;
}

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Opens a device by name for a guest test's program, or ends the program. */
#ifndef OPEN_DEVICE_H
#define OPEN_DEVICE_H

#include <err.h>
#include <string.h>

#include <infiniband/verbs.h>

static inline struct ibv_context *open_device(const char *name)
{
	struct ibv_device **list = ibv_get_device_list(NULL);
	struct ibv_context *context = NULL;

	for (int i = 0; list && list[i]; i++)
		if (!strcmp(ibv_get_device_name(list[i]), name))
			context = ibv_open_device(list[i]);
	if (!context)
		errx(1, "cannot open %s", name);
	ibv_free_device_list(list);
	return context;
}

#endif

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* port-query DEVICE port|health: opens the device and makes that one query. */
#include <err.h>
#include <string.h>

#include <infiniband/port_health.h>

#include "open_device.h"

int main(int argc, char **argv)
{
	struct ibv_port_health health;
	struct ibv_port_attr attr;
	struct ibv_context *context;

	if (argc != 3)
		errx(2, "usage: port-query DEVICE port|health");
	context = open_device(argv[1]);
	if (strcmp(argv[2], "port") ?
		    ibv_query_port_health(context, 1, NULL, &health) :
		    ibv_query_port(context, 1, &attr))
		errx(1, "the query failed");
	return ibv_close_device(context);
}

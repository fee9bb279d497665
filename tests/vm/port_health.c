// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * port-health DEVICE [MIN_RATE_MBPS]: prints the verdict of
 * ibv_query_port_health() on port 1, as "STATUS STATE PHYS_STATE".
 */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include <infiniband/port_health.h>

#include "open_device.h"

int main(int argc, char **argv)
{
	struct ibv_port_health_expect expect = {};
	struct ibv_port_health health;
	struct ibv_context *context;

	if (argc < 2)
		errx(2, "usage: port-health DEVICE [MIN_RATE_MBPS]");
	if (argc > 2)
		expect.min_rate_mbps = strtoul(argv[2], NULL, 10);

	context = open_device(argv[1]);
	errno = ibv_query_port_health(context, 1, &expect, &health);
	if (errno)
		err(1, "ibv_query_port_health");
	printf("%s %u %u\n", ibv_port_health_status_str(health.status),
	       health.state, health.phys_state);
	return ibv_close_device(context);
}

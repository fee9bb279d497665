/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The configuration file; ibv_health.conf(5) describes it. */
#ifndef IBV_HEALTH_CMD_CONFIG_H
#define IBV_HEALTH_CMD_CONFIG_H

#include "model/policy.h"

#define CONFIG_PATH "/etc/rdma/ibv_health.conf"
#define CONFIG_MAX_SIZE (1 << 20)

struct config {
	struct policy *policy;
	struct strings *exclude;
	uint64_t timeout_ms;
};

/*
 * Takes over len bytes and a final NUL. Returns NULL, or an error as
 * "LINE: what is wrong" for the caller to free.
 */
char *config_parse(char *bytes, size_t len, struct config *config);

#endif

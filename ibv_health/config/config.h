/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* One file of the configuration; ibv_health.conf(5) describes it. */
#ifndef IBV_HEALTH_CONFIG_CONFIG_H
#define IBV_HEALTH_CONFIG_CONFIG_H

#include "config/match.h"
#include "model/policy.h"

struct config_values {
	struct policy *policy;
	struct strings *exclude;
	struct strings topology; /* for the caller to free */
	uint64_t timeout_ms;
	struct match match; /* for the caller to free */
};

/*
 * Takes over len bytes and a final NUL. Returns NULL, or an error as
 * "LINE: what is wrong" for the caller to free.
 */
char *config_parse(char *bytes, size_t len, struct config_values *config);

#endif

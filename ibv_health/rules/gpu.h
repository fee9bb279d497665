/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What a node's GPUs imply about its ports. */
#ifndef IBV_HEALTH_RULES_GPU_H
#define IBV_HEALTH_RULES_GPU_H

#include "rules/rule_input.h"

/* As a whole word: an A1000 is no A100, and a GH200 no H200. */
bool gpu_has_word(const char *product, const char *word);
/* False if the policy names a product that neither it nor we know. */
bool gpu_is_known(const struct policy *policy);
/*
 * Fills in the count and the rate where the policy, a shallow copy of the
 * input's, has none. Returns whether there is a product to go by.
 */
bool gpu_apply(const struct rule_input *input, struct policy *policy);

/* The number of bridges above both of two paths in /sys/devices; b may be NULL. */
unsigned int gpu_shared_depth(const char *a, const char *b);
/* Whether the device is among the GPU's nearest under a PCIe switch. */
bool gpu_is_nearest(const struct host *host, const char *gpu,
		    const struct device *device);

/* Request redirect, completion redirect and egress control. */
#define ACS_UPSTREAM 0x2c
/* The adapter whose traffic with its GPU turns at that bridge, or NULL. */
const struct device *gpu_bridge_serves(const struct host *host,
				       const char *bridge);

/*
 * Adds the devices that are some GPU's nearest under a PCIe switch, where that
 * GPU is left without one that is_good().
 */
void gpu_find_needed(const struct host *host,
		     bool (*is_good)(const void *context,
				     const struct device *device),
		     const void *context, struct strings *needed);

#endif

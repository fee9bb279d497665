/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The words for states, node types and link layers, in both directions. */
#ifndef IBV_HEALTH_MODEL_NAMES_H
#define IBV_HEALTH_MODEL_NAMES_H

#include "model/number.h"

/* Each gives NULL for an unknown number, or one that has no name. */
const char *state_name(struct number state);
const char *phys_state_name(struct number phys_state);
const char *node_type_name(struct number node_type);
const char *down_reason_name(struct number reason);
const char *role_name(struct number role);
const char *member_state_name(struct number state);

/* Each takes ibstat's or the kernel's word, in any letter case. */
struct number role_from_name(const char *name);
struct number state_from_name(const char *name);
struct number phys_state_from_name(const char *name);
/* Gives one of LINK_LAYER_*, or NULL. */
const char *link_layer_from_name(const char *name);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What explain and versions both say of a history in JSON. */
#ifndef IBV_HEALTH_RENDER_RECORD_JSON_H
#define IBV_HEALTH_RENDER_RECORD_JSON_H

#include "model/device_user.h"
#include "model/json.h"

/* 0 is null. */
void json_put_time(struct json_object *object, const char *key, uint64_t ms);
/* Puts its keys into the object. */
void json_put_device_user(struct json_object *object,
			  const struct device_user *user);

#endif

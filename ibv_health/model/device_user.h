/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Who used a device for a while, as a history tells. */
#ifndef IBV_HEALTH_MODEL_DEVICE_USER_H
#define IBV_HEALTH_MODEL_DEVICE_USER_H

#include "base/vec.h"
#include "model/number.h"

/* Processes that were alike, and had one device open at the same time. */
struct device_user {
	char *device, *command, *login, *job, *scheduler;
	uint64_t pid, processes; /* the first, and how many */
	struct strings libraries; /* NAME=VERSION; the version may be empty */
	bool libraries_seen;
	/* These four do not travel in explain's answers. */
	struct number patched, provider_patched;
	char *provider, *provider_release;
	bool opened_earlier; /* than the recorder's first look, at opened_ms */
	uint64_t opened_ms, closed_ms;
};

struct device_users {
	struct device_user *at;
	size_t len, cap;
};

/* 0 if they differ at most in their device, its provider, their pids and their times. */
int device_user_compare_software(const struct device_user *a,
				 const struct device_user *b);
/* Makes "train, user alice, job 4242". */
char *device_user_describe(const struct device_user *user);
void device_user_free(struct device_user *user);
void device_users_free(struct device_users *users);

#endif

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Who used a device for a while, as a history tells. */
#include "model/device_user.h"
#include "model/scheduler.h"

int device_user_compare_software(const struct device_user *a,
				 const struct device_user *b)
{
	int order = strverscmp(a->job ?: "", b->job ?: "");

	order = order ?: strcmp(a->command ?: "", b->command ?: "");
	order = order ?: strcmp(a->login ?: "", b->login ?: "");
	order = order ?: a->libraries_seen - b->libraries_seen;
	order = order ?: ORDER(a->libraries.len, b->libraries.len);
	for (size_t i = 0; !order && i < a->libraries.len; i++)
		order = strcmp(a->libraries.at[i], b->libraries.at[i]);
	return order;
}

void device_user_free(struct device_user *user)
{
	free(user->device);
	free(user->command);
	free(user->login);
	free(user->job);
	free(user->scheduler);
	free(user->provider);
	free(user->provider_release);
	strings_free(&user->libraries);
}

void device_users_free(struct device_users *users)
{
	vec_for_each(user, users)
		device_user_free(user);
	vec_free(users);
}

char *device_user_describe(const struct device_user *user)
{
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	fputs(user->command ?: "a process", out);
	if (user->login)
		fprintf(out, ", user %s", user->login);
	if (user->job)
		fprintf(out, ", %s %s", scheduler_noun(user->scheduler),
			user->job);
	return strbuf_close(&buf);
}

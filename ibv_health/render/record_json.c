// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What explain and versions both say of a history in JSON. */
#include "render/record_json.h"
#include "render/view.h"

void json_put_time(struct json_object *object, const char *key, uint64_t ms)
{
	json_put_text(object, key, ms ? view_utc(ms) : NULL);
}

void json_put_device_user(struct json_object *object,
			  const struct device_user *user)
{
	struct json_object *libraries;

	json_put_text(object, "device", user->device);
	json_put_number(object, "pid", number_of(user->pid));
	json_put_number(object, "processes", number_of(user->processes));
	json_put_text(object, "command", user->command);
	json_put_text(object, "user", user->login);
	json_put_text(object, "job", user->job);
	if (user->scheduler)
		json_put_text(object, "scheduler", user->scheduler);
	libraries = json_put(object, "libraries",
			     user->libraries_seen ? json_object_new_object() :
						    NULL);
	for (size_t i = 0; libraries && i < user->libraries.len; i++) {
		char *name = xstrdup(user->libraries.at[i]), *version = name;

		strsep(&version, "=");
		json_put_text(libraries, name, version);
		free(name);
	}
	json_put_time(object, "opened", user->opened_ms);
	if (user->opened_earlier)
		json_put_bool(object, "opened_earlier", true);
	json_put_time(object, "closed", user->closed_ms);
}

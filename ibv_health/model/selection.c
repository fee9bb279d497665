// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which devices and ports a command is about. */
#include <fnmatch.h>

#include "base/parse.h"
#include "model/selection.h"

bool selector_parse(const char *text, struct selector *selector)
{
	const char *slash = strchrnul(text, '/');
	uint64_t port = 0;

	if (slash == text ||
	    (*slash && (!parse_u64(slash + 1, &port) || port > UINT32_MAX)))
		return false;
	selector->device = xstrndup(text, slash - text);
	selector->port = *slash ? number_of(port) : NUMBER_UNKNOWN;
	return true;
}

bool selection_excludes(const struct selection *selection, const char *device)
{
	vec_for_each(glob, &selection->exclude)
		if (!fnmatch(*glob, device, 0))
			return true;
	return false;
}

static bool selects(const struct selection *selection, const char *device,
		    struct number port)
{
	if (selection_excludes(selection, device))
		return false;
	vec_for_each(only, &selection->only)
		if (!strcmp(only->device, device) &&
		    (!only->port.known || !port.known ||
		     only->port.value == port.value))
			return true;
	return !selection->only.len;
}

bool selection_has_device(const struct selection *selection, const char *device)
{
	return selects(selection, device, NUMBER_UNKNOWN);
}

bool selection_has_port(const struct selection *selection, const char *device,
			uint32_t port)
{
	return selects(selection, device, number_of(port));
}

void selection_free(struct selection *selection)
{
	vec_for_each(only, &selection->only)
		free(only->device);
	vec_free(&selection->only);
	strings_free(&selection->exclude);
}

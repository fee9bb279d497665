// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which devices and ports a command is about. */
#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/driver.h"
#include "model/selection.h"

#define MAX_NAME 63
/* How UTF-8 begins the dashes and quotes of a word processor. */
#define TYPOGRAPHIC 0xe2

bool selector_parse(const char *text, struct selector *selector)
{
	const char *end = strchr(text, '/')	     ?:
				  strrchr(text, ':') ?:
						       strchr(text, '\0');
	uint64_t port = 0;

	if (end == text ||
	    (*end && (!parse_u64(end + 1, &port) || port > UINT32_MAX)))
		return false;
	selector->device = xstrndup(text, end - text);
	selector->port = *end ? number_of(port) : NUMBER_UNKNOWN;
	return true;
}

bool selector_matches(const struct selector *selector, const char *device,
		      struct number port)
{
	return (!strcmp(selector->device, device) ||
		(selector->is_glob && !fnmatch(selector->device, device, 0))) &&
	       (!selector->port.known || !port.known ||
		selector->port.value == port.value);
}

/* Such a word is a slip of the hand, and must not be reported as a missing device. */
static bool can_be_device(const char *name)
{
	for (const char *c = name; *c; c++)
		if (isspace((unsigned char)*c) || strchr("=$;{}", *c))
			return false;
	return strlen(name) <= MAX_NAME && name[strspn(name, "0123456789.")] &&
	       !strchr("-^.'\"", *name) && (unsigned char)*name != TYPOGRAPHIC;
}

/* With or without its domain, and perhaps with a glob for the function. */
static bool is_address(const char *text)
{
	return !fnmatch("*[[:xdigit:]]:[[:xdigit:]][[:xdigit:]].[0-7*?[]*",
			text, 0);
}

static bool add_one(struct selection *selection, const char *word, bool exact,
		    bool exclude)
{
	struct selector selector = {};

	if (exclude && is_address(word)) {
		strings_add(&selection->exclude, xstrdup(word));
		return true;
	}
	if (!selector_parse(word, &selector))
		return false;
	if (!can_be_device(selector.device)) {
		free(selector.device);
		return false;
	}
	/* To NCCL every name is a prefix; but mlx5_1 must not be found as mlx5_10. */
	if (!exact && (driver_by_name(selector.device) ||
		       !fnmatch("*_", selector.device, 0)))
		xreplace(&selector.device, format_path("%s*", selector.device));
	selector.is_glob = name_is_glob(selector.device);
	if (!exclude)
		*vec_push(&selection->only) = selector;
	else if (selector.port.known)
		strings_add(&selection->exclude,
			    xasprintf("%s/%" PRIu64, selector.device,
				      selector.port.value));
	else
		strings_add(&selection->exclude, xstrdup(selector.device));
	if (exclude)
		free(selector.device);
	return true;
}

bool selection_add(struct selection *selection, const char *list, bool exclude)
{
	const char *negated = text_after(list, "^"),
		   *exact = text_after(negated ?: list, "=");
	char *words = xstrdup(exact ?: negated ?: list), *rest = words, *word;
	bool good = true, any = false;

	while (good && (word = strsep(&rest, ","))) {
		word = text_trim(word);
		if (!*word)
			continue;
		any = true;
		good = add_one(selection, word, exact, exclude || negated);
	}
	free(words);
	return good && any;
}

bool selection_names(const struct selection *selection, const char *device,
		     uint32_t port, bool by_device)
{
	vec_for_each(only, &selection->only)
		if (!only->is_glob && (by_device || only->port.known) &&
		    selector_matches(only, device, number_of(port)))
			return true;
	vec_for_each(section, &selection->configured)
		if (selector_matches(section, device, number_of(port)))
			return true;
	return false;
}

bool selection_excludes(const struct selection *selection, const char *device)
{
	vec_for_each(glob, &selection->exclude)
		if (!fnmatch(*glob, device, 0))
			return true;
	return false;
}

bool selection_has_addresses(const struct selection *selection)
{
	vec_for_each(glob, &selection->exclude)
		if (is_address(*glob))
			return true;
	return false;
}

bool selection_excludes_function(const struct selection *selection,
				 const char *address)
{
	/* lspci leaves out a domain of 0. */
	const char *bare = address ? text_after(address, "0000:") : NULL;

	vec_for_each(glob, &selection->exclude)
		if (address && is_address(*glob) &&
		    (!fnmatch(*glob, address, FNM_CASEFOLD) ||
		     (bare && !fnmatch(*glob, bare, FNM_CASEFOLD))))
			return true;
	return false;
}

bool selection_has(const struct selection *selection, const char *device,
		   struct number port)
{
	if (selection_excludes(selection, device))
		return false;
	vec_for_each(glob, &selection->exclude)
		if (port.known && strchr(*glob, '/') &&
		    !fnmatch(*glob,
			     format_path("%s/%" PRIu64, device, port.value), 0))
			return false;
	vec_for_each(only, &selection->only)
		if (selector_matches(only, device, port))
			return true;
	return !selection->only.len;
}

bool selection_withdraws(const struct selection *selection,
			 const struct selector *only)
{
	return !selection_has(selection, only->device, only->port);
}

bool selection_has_device(const struct selection *selection, const char *device)
{
	return selection_has(selection, device, NUMBER_UNKNOWN);
}

bool selection_has_port(const struct selection *selection, const char *device,
			uint32_t port)
{
	return selection_has(selection, device, number_of(port));
}

void selection_keep_operands(struct selection *selection)
{
	vec_for_each(section, &selection->configured)
		free(section->device);
	vec_free(&selection->configured);
	strings_free(&selection->exclude);
}

void selection_free(struct selection *selection)
{
	vec_for_each(only, &selection->only)
		free(only->device);
	vec_free(&selection->only);
	selection_keep_operands(selection);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The [match] section, which says to which nodes a file of the configuration applies. */
#include <errno.h>
#include <fnmatch.h>

#include "base/text.h"
#include "config/match.h"
#include "rules/gpu.h"
#include "saved/nodeset.h"

static void host_set_free(struct host_set *set)
{
	strings_free(&set->names);
	strings_free(&set->globs);
}

static int compare_names(const void *a, const void *b)
{
	return strcasecmp(*(char *const *)a, *(char *const *)b);
}

/* Up to a comma that is outside brackets. */
static size_t word_length(const char *text)
{
	size_t len = 0;

	for (bool inside = false; text[len] && (inside || text[len] != ',');
	     len++)
		inside = text[len] == '[' || (inside && text[len] != ']');
	return len;
}

/* n[10-12] is three hosts, not a glob for one character. */
static bool add_word(const char *word, struct host_set *set)
{
	int err = strpbrk(word, "*?") ? EINVAL :
					nodeset_expand(word, &set->names);

	if (err != EINVAL)
		return !err && set->names.len <= NODESET_MAX;
	strings_add(&set->globs, xstrdup(word));
	return name_is_glob(word) && !strchr(word, ' ') &&
	       !strchr(word, '[') == !strchr(word, ']');
}

bool host_set_parse(const char *text, struct host_set *set)
{
	bool good = true;

	host_set_free(set);
	for (size_t len; good && *text; text += len + !!text[len]) {
		char *word;

		len = word_length(text);
		word = xstrndup(text, len);
		good = add_word(text_trim(word), set);
		free(word);
	}
	vec_sort(&set->names, compare_names);
	return good;
}

static bool has_name(const struct host_set *set, const char *name)
{
	vec_for_each(glob, &set->globs)
		if (!fnmatch(*glob, name, FNM_CASEFOLD))
			return true;
	return set->names.len && bsearch(&name, set->names.at, set->names.len,
					 sizeof(name), compare_names);
}

static bool has_host(const struct host_set *set, const char *name)
{
	return name &&
	       (has_name(set, name) ||
		has_name(set,
			 format_path("%.*s", (int)strcspn(name, "."), name)));
}

source_set match_sources(const struct match *match)
{
	const struct host_set *set = &match->hostname;

	return (match->product ? FROM(PRODUCT) : 0) |
	       (match->gpu ? FROM(GPU) : 0) |
	       (set->names.len || set->globs.len ? FROM(HOST_NAME) : 0);
}

static bool fits(const char *glob, const char *text)
{
	return text &&
	       (!strcmp(glob, text) || !fnmatch(glob, text, FNM_CASEFOLD));
}

bool match_applies(const struct match *match, const struct host *host)
{
	if ((match_sources(match) & FROM(HOST_NAME)) &&
	    !has_host(&match->hostname, host->name))
		return false;
	if (host->from_text)
		return true;
	if (match->product && !fits(match->product, host->product))
		return false;
	return !match->gpu || fits(match->gpu, host->gpu_model) ||
	       (host->gpu_model && gpu_has_word(host->gpu_model, match->gpu));
}

void match_free(struct match *match)
{
	free(match->product);
	free(match->gpu);
	host_set_free(&match->hostname);
}

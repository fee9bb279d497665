// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which command a mistyped word was meant to be. */
#include <ctype.h>

#include "base/text.h"
#include "cmd/suggest.h"

#define MOST_SLIPS 2
/* One slip is allowed in a name of up to this length. */
#define SHORT_NAME 4
#define LEAST_PREFIX 3

/* A slip is a letter that is wrong, added or left out, or two that are swapped. */
static bool is_within(const char *word, const char *name, unsigned int slips)
{
	while (*name && tolower((unsigned char)*word) == *name) {
		word++;
		name++;
	}
	if (!*word || !*name)
		return strlen(word) + strlen(name) <= slips;
	if (!slips--)
		return false;
	return is_within(word + 1, name + 1, slips) ||
	       is_within(word + 1, name, slips) ||
	       is_within(word, name + 1, slips) ||
	       (word[0] == name[1] && word[1] == name[0] &&
		is_within(word + 2, name + 2, slips));
}

static bool resembles(const char *word, const char *name, unsigned int slips)
{
	if (slips < MOST_SLIPS)
		return is_within(word, name, slips);
	return (strlen(name) > SHORT_NAME && is_within(word, name, slips)) ||
	       (strlen(word) >= LEAST_PREFIX && text_after(name, word));
}

static const char *nearest(const struct command *const *commands,
			   const char *word)
{
	for (unsigned int slips = 0; slips <= MOST_SLIPS; slips++) {
		for (size_t i = 0; commands[i]; i++)
			if (resembles(word, commands[i]->name, slips))
				return commands[i]->name;
		if (resembles(word, HELP_COMMAND, slips))
			return HELP_COMMAND;
	}
	return NULL;
}

bool suggest_command(const struct command *const *commands, const char *word)
{
	const char *name = nearest(commands, word);

	if (name && !strcmp(name, word))
		diag("a command must be the first word: ibv_health %s ...",
		     name);
	else if (name)
		diag("'%s' is not a command; did you mean '%s'?", word, name);
	return name;
}

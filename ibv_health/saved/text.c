// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds ibstat's lines, and whose they are, in text that people saved. */
#include <ctype.h>
#include <search.h>

#include "base/text.h"
#include "saved/cards.h"
#include "saved/text.h"
#include "source/table.h"

/* Three times what the largest real input holds; it bounds the memory. */
#define MAX_RECORDS 4000000
#define BUCKETS 4096

struct parser {
	/* The entries of all. Each bucket is a tsearch() tree, so none gets slow. */
	void *by_name[BUCKETS];
	VEC(struct saved_cards *) all;
	/* For lines without a prefix: nameless, or named by a banner above. */
	struct saved_cards *unprefixed, *recent;
	const char *previous[2]; /* the last two lines, the nearer first */
	size_t records;
};

/* What ssh, pdsh, clush and the shell say of a host that gave no answer. */
static const char *const failures[] = {
	"not found",
	"No such file",
	"exited with",
	"timed out",
	"timeout",
	"refused",
	"denied",
	"No route",
	"unreachable",
	"Could not resolve",
	"Connection closed",
	"Connection reset",
	"verification failed",
};

/* Words that stand before a colon without being a host. */
static const char *const not_hosts[] = {
	"bash",	 "-bash",   "sh",   "zsh",     "ssh", "sudo",  "ibstat",
	"error", "warning", "note", "subject", "re",  "title", "summary",
};

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct saved_cards *)a)->host.name,
		      ((const struct saved_cards *)b)->host.name);
}

static struct saved_cards *add_host(struct parser *parser, const char *name)
{
	struct saved_cards *cards = xcalloc(1, sizeof(*cards));

	cards->host.name = xstrdup(name);
	cards->host.from_text = true;
	*vec_push(&parser->all) = cards;
	parser->records++;
	return cards;
}

static void **bucket_of(struct parser *parser, const char *name)
{
	size_t hash = 0;

	while (*name)
		hash = hash * 31 + (unsigned char)*name++;
	return &parser->by_name[hash % BUCKETS];
}

static struct saved_cards *find_host(struct parser *parser, char *name)
{
	const struct saved_cards key = { .host.name = name };
	void **bucket = bucket_of(parser, name);
	struct saved_cards **found;

	if (parser->recent && !strcmp(parser->recent->host.name, name))
		return parser->recent;
	found = tfind(&key, bucket, compare_names) ?:
			tsearch(add_host(parser, name), bucket, compare_names);
	if (!found)
		die("out of memory");
	parser->recent = *found;
	return *found;
}

/* "[12:00:01] " or "2026-01-05T10:00:01Z ", as logs and terminals add them. */
static char *skip_timestamp(char *line)
{
	size_t len = strspn(line + (*line == '['), "0123456789-:.,+TZ ");

	if (*line == '[')
		return line[len + 1] == ']' ? line + len + 2 : line;
	while (len && line[len - 1] != ' ')
		len--;
	return len > 18 && line[4] == '-' && line[13] == ':' ? line + len :
							       line;
}

/* Cuts what mail and tickets put around a line. */
static char *unwrap(char *line)
{
	size_t len;

	for (char *before = NULL; line != before;) {
		before = line;
		line += strspn(line, " \t>`|");
		line = skip_timestamp(text_after(line, "=09")	      ?:
					      text_after(line, "=20") ?:
									line);
	}
	len = strlen(line);
	while (len && strchr(" \t`", line[len - 1]))
		len--;
	if (len >= 3 && !strncmp(line + len - 3, "=20", 3))
		len -= 3;
	line[len] = '\0';
	return line;
}

/* Splits "host: rest" and returns the rest, or NULL. */
static char *split_prefix(char *line)
{
	size_t len = strcspn(line, " \t");

	if (len < 2 || line[len - 1] != ':')
		return NULL;
	line[len - 1] = '\0';
	return unwrap(line + len);
}

static bool is_failure(const char *host, const char *message)
{
	for (size_t i = 0; i < ARRAY_SIZE(not_hosts); i++)
		if (!strcasecmp(host, not_hosts[i]))
			return false;
	for (size_t i = 0; i < ARRAY_SIZE(failures); i++)
		if (strcasestr(message, failures[i]))
			return true;
	return false;
}

static bool is_rule(const char *line)
{
	return line && strspn(line, "-") >= 8 && !line[strspn(line, "-")];
}

/* dshbak and clush -b put "node[1-4] (4)" between two rules. */
static bool take_banner(struct parser *parser, const char *line)
{
	const char *title = parser->previous[0];
	size_t len;
	char *name;

	if (!is_rule(line) || !is_rule(parser->previous[1]))
		return false;
	len = strcspn(title, " ");
	if (!len || (title[len] && title[len + 1] != '('))
		return false;
	name = xstrndup(title, len);
	parser->unprefixed = find_host(parser, name);
	free(name);
	return true;
}

static void take_prefixed(struct parser *parser, char *line)
{
	char *rest = split_prefix(line);

	/* "pdsh@head: node5: ssh exited with exit code 255" */
	if (rest && (text_after(line, "pdsh@") || !strcmp(line, "clush"))) {
		line = rest;
		rest = split_prefix(line);
	}
	if (!rest)
		return;
	if (saved_cards_knows(rest)) {
		parser->records +=
			saved_cards_take(find_host(parser, line), rest);
	} else if (is_failure(line, rest)) {
		strings_add(&find_host(parser, line)->host.text_errors,
			    xstrndup(rest, 300));
		parser->records++;
	}
}

static void take_line(struct parser *parser, char *line)
{
	line = unwrap(line);
	if (!*line)
		return;
	if (saved_cards_knows(line))
		parser->records += saved_cards_take(parser->unprefixed, line);
	else if (!take_banner(parser, line))
		take_prefixed(parser, line);
	parser->previous[1] = parser->previous[0];
	parser->previous[0] = line;
}

static int compare_hosts(const void *a, const void *b)
{
	return strverscmp(((const struct host *)a)->name ?: "",
			  ((const struct host *)b)->name ?: "");
}

static void keep_entry(void *entry)
{
}

/* Returns the first error line of those hosts that it drops. */
static char *finish(struct parser *parser, const struct selection *selection,
		    struct hosts *hosts)
{
	bool named_cards = false;
	char *error = NULL;

	vec_for_each(cards, &parser->all)
		named_cards |=
			(*cards)->host.name && (*cards)->host.devices.len;
	vec_for_each(entry, &parser->all) {
		struct host *host = &(*entry)->host;

		/* Only in a cluster's output is a name without a card a host. */
		if (host->devices.len ||
		    (named_cards && (host->name || host->text_errors.len))) {
			saved_cards_finish(*entry, selection);
			*vec_push(hosts) = *host;
		} else {
			if (!error && host->text_errors.len)
				error = xstrdup(host->text_errors.at[0]);
			host_free(host);
		}
		free(*entry);
	}
	vec_sort(hosts, compare_hosts);
	return error;
}

char *saved_text_parse(char *bytes, size_t len,
		       const struct selection *selection, struct hosts *hosts)
{
	char *rest = bytes, *dropped, *error = NULL;
	struct parser parser = {};

	text_normalize(bytes, len);
	parser.unprefixed = add_host(&parser, NULL);
	while (rest && parser.records <= MAX_RECORDS)
		take_line(&parser, strsep(&rest, "\n"));
	for (size_t i = 0; i < BUCKETS; i++)
		tdestroy(parser.by_name[i], keep_entry);
	dropped = finish(&parser, selection, hosts);
	vec_free(&parser.all);

	if (parser.records > MAX_RECORDS) {
		hosts_free(hosts);
		error = xasprintf(
			"it is over the limit of %d hosts, cards, ports and errors",
			MAX_RECORDS);
	} else if (!hosts->len) {
		error = xasprintf(
			"no card found: expected the output of ibstat or ibstatus%s%s",
			dropped ? "; it says: " : "", dropped ?: "");
	}
	free(dropped);
	free(bytes);
	return error;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds whose lines are whose in text that people saved. */
#include <ctype.h>
#include <errno.h>
#include <search.h>

#include "base/text.h"
#include "saved/cards.h"
#include "saved/line.h"
#include "saved/merge.h"
#include "saved/nodeset.h"
#include "saved/text.h"
#include "source/table.h"

/* Three times what the largest real input holds; it bounds the memory. */
#define MAX_RECORDS 4000000
/* As many as the largest input has. A line counts for each host of its set. */
#define MAX_LINES 20000000
#define BUCKETS 4096

/* Why a name without a card is taken for a host, in rising order of certainty. */
enum evidence {
	EVIDENCE_NONE,
	EVIDENCE_PREFIX, /* which a ticket's "Note:" has too */
	EVIDENCE_FAILURE,
	EVIDENCE_PROMPT,
	EVIDENCE_LAUNCHER,
};

/* A name in the text, which may turn out to be a host. */
struct speaker {
	struct saved_cards cards;
	enum evidence evidence;
	/* The line that best says why it has no card. */
	char *remark;
	enum line_trouble trouble;
};

struct group {
	struct speaker **at;
	size_t len, cap;
};

struct parser {
	/* The speakers of all. Each bucket is a tsearch() tree, so none gets slow. */
	void *by_name[BUCKETS];
	struct group all;
	/* Whose a line without a prefix is: nobody's, or a banner's or a prompt's. */
	struct group unprefixed;
	bool under_launcher; /* the banner is pdsh's own */
	size_t rule_len; /* of the banners, once there was one */
	/* The last prefix, and its hosts. */
	const char *prefix;
	struct group prefixed;
	const char *previous[2]; /* the last two lines, the nearer first */
	size_t records, lines;
	bool set_too_large;
};

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct speaker *)a)->cards.host.name,
		      ((const struct speaker *)b)->cards.host.name);
}

static struct speaker *add_speaker(struct parser *parser)
{
	struct speaker *speaker = xcalloc(1, sizeof(*speaker));

	speaker->cards.host.from_text = true;
	*vec_push(&parser->all) = speaker;
	parser->records++;
	return speaker;
}

/* Returns the speaker of that name, which if it is new is nameless, or else made. */
static struct speaker *find_speaker(struct parser *parser, const char *name,
				    struct speaker *nameless)
{
	const struct speaker key = { .cards.host.name = (char *)name };
	struct speaker **found;
	size_t hash = 0;

	for (const char *c = name; *c; c++)
		hash = hash * 31 + (unsigned char)*c;
	found = tfind(&key, &parser->by_name[hash % BUCKETS], compare_names);
	if (found)
		return *found;
	nameless = nameless ?: add_speaker(parser);
	nameless->cards.host.name = xstrdup(name);
	if (!tsearch(nameless, &parser->by_name[hash % BUCKETS], compare_names))
		die("out of memory");
	return nameless;
}

/* With literal, text that is no set of hosts is one name as it stands. */
static void find_group(struct parser *parser, const char *set, bool literal,
		       struct group *group)
{
	struct strings names = {};
	int err = nodeset_expand(set, &names);

	parser->set_too_large |= err == E2BIG;
	if (err == EINVAL && literal)
		strings_add(&names, xstrdup(set));
	group->len = 0;
	vec_for_each(name, &names)
		*vec_push(group) = find_speaker(parser, *name, NULL);
	strings_free(&names);
}

static struct group *group_of_prefix(struct parser *parser, const char *prefix,
				     bool literal)
{
	if (!parser->prefixed.len || strcmp(parser->prefix, prefix))
		find_group(parser, prefix, literal, &parser->prefixed);
	parser->prefix = prefix;
	return &parser->prefixed;
}

static void take_card_line(struct parser *parser, const struct group *group,
			   const char *line)
{
	parser->lines += group->len;
	vec_for_each(speaker, group)
		if (parser->records <= MAX_RECORDS)
			parser->records +=
				saved_cards_take(&(*speaker)->cards, line);
}

/* What is no line of a card matters if the host has none, or was cut off. */
static void take_remark(struct parser *parser, const struct group *group,
			const char *line, enum evidence evidence)
{
	enum line_trouble trouble = line_trouble(line);
	bool launcher = evidence == EVIDENCE_LAUNCHER;

	if (evidence == EVIDENCE_PREFIX && trouble)
		evidence = EVIDENCE_FAILURE;
	parser->lines += group->len;
	vec_for_each(it, group) {
		struct speaker *speaker = *it;
		struct host *host = &speaker->cards.host;

		if (evidence > speaker->evidence)
			speaker->evidence = evidence;
		if (!host->unanswered &&
		    (launcher ||
		     (trouble == LINE_DISCONNECTED && host->devices.len)))
			host->unanswered = xstrndup(line, SAVED_MESSAGE_MAX);
		if (launcher || (speaker->remark &&
				 (!trouble || trouble < speaker->trouble)))
			continue;
		free(speaker->remark);
		speaker->remark = xstrndup(line, SAVED_MESSAGE_MAX);
		speaker->trouble = trouble;
	}
}

/* "n5: ssh exited with exit code 255", after pdsh's or clush's own name */
static void take_launcher_line(struct parser *parser, char *line)
{
	char *rest = line_split_prefix(line);

	if (rest && !line_is_no_host(line))
		take_remark(parser, group_of_prefix(parser, line, false), rest,
			    EVIDENCE_LAUNCHER);
}

static size_t rule_len(const char *line)
{
	size_t len = line ? strspn(line, "-") : 0;

	return len >= 8 && !line[len] ? len : 0;
}

/* dshbak and clush -b put "node[1-4] (4)" between two rules. */
static bool take_banner(struct parser *parser, const char *line)
{
	const char *title = parser->previous[0];
	size_t rule = rule_len(line), len;
	char *set;

	/* A login message has rules too, of another length. */
	if (!rule || !rule_len(parser->previous[1]) ||
	    (parser->rule_len && rule != parser->rule_len))
		return false;
	len = strcspn(title, " ");
	if (!len || rule_len(title) || (title[len] && title[len + 1] != '('))
		return false;
	set = xstrndup(title, len);
	if (line_is_no_host(set)) {
		free(set);
		return false;
	}
	parser->rule_len = rule;
	parser->under_launcher = line_is_launcher(set);
	parser->unprefixed.len = 0;
	if (!parser->under_launcher)
		find_group(parser, set, true, &parser->unprefixed);
	free(set);
	vec_for_each(speaker, &parser->unprefixed)
		(*speaker)->evidence = EVIDENCE_LAUNCHER;
	return true;
}

/* What comes before the first prompt is from the same shell. */
static bool take_prompt(struct parser *parser, char *line)
{
	struct speaker *first = parser->all.at[0], *speaker;
	bool lists_devices;
	char *name = line_prompt_host(line, &lists_devices);

	if (!name)
		return false;
	speaker = find_speaker(parser, name,
			       first->cards.host.name ? NULL : first);
	if (lists_devices && speaker->evidence < EVIDENCE_PROMPT)
		speaker->evidence = EVIDENCE_PROMPT;
	parser->under_launcher = false;
	parser->rule_len = 0;
	parser->unprefixed.len = 0;
	*vec_push(&parser->unprefixed) = speaker;
	return true;
}

/* Under a banner, "id: cannot find name" is from one of its hosts. */
static bool may_be_host(const struct parser *parser, const char *word)
{
	return !line_is_no_host(word) &&
	       (!parser->rule_len || strpbrk(word, "0123456789"));
}

static void take_other_line(struct parser *parser, char *line)
{
	char whole[SAVED_MESSAGE_MAX + 1], *rest;

	*(char *)mempcpy(whole, line, strnlen(line, SAVED_MESSAGE_MAX)) = '\0';
	rest = line_split_prefix(line);
	if (rest && line_is_launcher(line))
		take_launcher_line(parser, rest);
	else if (rest && saved_cards_knows(rest))
		take_card_line(parser, group_of_prefix(parser, line, true),
			       rest);
	else if (rest && may_be_host(parser, line) &&
		 group_of_prefix(parser, line, false)->len)
		take_remark(parser, &parser->prefixed, rest, EVIDENCE_PREFIX);
	else
		take_remark(parser, &parser->unprefixed, whole, EVIDENCE_NONE);
}

static void take_line(struct parser *parser, char *line)
{
	line = line_unwrap(line);
	if (!*line)
		return;
	if (take_banner(parser, line)) {
		parser->previous[0] = parser->previous[1] = NULL;
		return;
	}
	/* The line after a rule may be a title, and stays whole. */
	if (saved_cards_knows(line))
		take_card_line(parser, &parser->unprefixed, line);
	else if (rule_len(line) || take_prompt(parser, line))
		;
	else if (parser->under_launcher && strstr(line, ": "))
		take_launcher_line(parser, line);
	else if (!rule_len(parser->previous[0]) || strstr(line, ": "))
		take_other_line(parser, line);
	parser->previous[1] = parser->previous[0];
	parser->previous[0] = line;
}

static bool differ_in_digits_only(const char *a, const char *b)
{
	for (;; a++, b++) {
		if (!isdigit((unsigned char)*a) != !isdigit((unsigned char)*b))
			return false;
		a += strspn(a, "0123456789");
		b += strspn(b, "0123456789");
		if (*a != *b || !*a)
			return *a == *b;
	}
}

static int compare_speakers(const void *a, const void *b)
{
	return strverscmp((*(struct speaker *const *)a)->cards.host.name ?: "",
			  (*(struct speaker *const *)b)->cards.host.name ?: "");
}

/* In the order of their names, a host with cards passes certainty on to its likes. */
static void find_siblings(struct speaker **at, size_t len, ptrdiff_t step)
{
	const char *sibling = NULL;

	for (; len--; at += len ? step : 0) {
		const struct host *host = &(*at)->cards.host;

		if (host->devices.len)
			sibling = host->name;
		else if ((*at)->evidence == EVIDENCE_PREFIX && sibling &&
			 differ_in_digits_only(host->name, sibling))
			(*at)->evidence = EVIDENCE_FAILURE;
	}
}

static void explain_silence(struct speaker *speaker)
{
	struct host *host = &speaker->cards.host;

	if (host->devices.len || (host->unanswered && !speaker->trouble))
		return;
	free(host->unanswered);
	if (speaker->trouble)
		host->unanswered = xstrdup(speaker->remark);
	else
		host->unanswered =
			xasprintf("it listed no device%s%s",
				  speaker->remark ? ", and said: " : "",
				  speaker->remark ?: "");
}

/* Returns the first error line of those that it takes for no host. */
static char *finish(struct parser *parser, const struct selection *selection,
		    struct hosts *hosts)
{
	enum evidence enough = EVIDENCE_LAUNCHER;
	struct group *all = &parser->all;
	char *error = NULL;

	vec_for_each(speaker, all)
		if ((*speaker)->cards.host.name &&
		    (*speaker)->cards.host.devices.len)
			enough = EVIDENCE_FAILURE;
	vec_sort(all, compare_speakers);
	find_siblings(all->at, all->len, 1);
	find_siblings(all->at + all->len - 1, all->len, -1);
	vec_for_each(it, all) {
		struct speaker *speaker = *it;
		struct host *host = &speaker->cards.host;

		if (host->devices.len || speaker->evidence >= enough ||
		    (enough == EVIDENCE_FAILURE && host->text_errors.len)) {
			explain_silence(speaker);
			saved_merge(host, selection);
			*vec_push(hosts) = *host;
		} else {
			if (!error &&
			    (host->text_errors.len || speaker->trouble))
				error = xstrdup(
					host->text_errors.len ?
						host->text_errors.at[0] :
						speaker->remark);
			host_free(host);
		}
		free(speaker->remark);
		free(speaker);
	}
	return error;
}

static char *over_limit(const struct parser *parser)
{
	if (parser->set_too_large)
		return xasprintf("a set of hosts is over the limit of %d",
				 NODESET_MAX);
	if (parser->lines > MAX_LINES)
		return xasprintf("unfolded, it is over the limit of %d lines",
				 MAX_LINES);
	if (parser->records > MAX_RECORDS)
		return xasprintf(
			"it is over the limit of %d hosts, cards, ports and errors",
			MAX_RECORDS);
	return NULL;
}

static void keep_speaker(void *speaker)
{
}

char *saved_text_parse(char *bytes, size_t len,
		       const struct selection *selection, struct hosts *hosts)
{
	char *rest = bytes, *dropped, *error = NULL;
	struct parser parser = {};

	text_normalize(bytes, len);
	*vec_push(&parser.unprefixed) = add_speaker(&parser);
	while (rest && !error) {
		take_line(&parser, strsep(&rest, "\n"));
		error = over_limit(&parser);
	}
	for (size_t i = 0; i < BUCKETS; i++)
		tdestroy(parser.by_name[i], keep_speaker);
	dropped = finish(&parser, selection, hosts);

	if (error)
		hosts_free(hosts);
	else if (!hosts->len)
		error = xasprintf(
			"no card found: expected the output of ibstat, ibstatus, ibv_devinfo or rdma link%s%s",
			dropped ? "; it says: " : "", dropped ?: "");
	vec_free(&parser.all);
	vec_free(&parser.unprefixed);
	vec_free(&parser.prefixed);
	free(dropped);
	free(bytes);
	return error;
}

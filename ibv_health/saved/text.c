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
#define MAX_KEPT_MIB 1024
#define BUCKETS 16384

/* Why a name without a card is taken for a host, in rising order of certainty. */
enum host_evidence {
	EVIDENCE_NONE,
	EVIDENCE_PREFIX, /* which a ticket's "Note:" has too */
	EVIDENCE_FAILURE,
	EVIDENCE_PROMPT,
	EVIDENCE_LAUNCHER,
};

/*
 * A name in the text, which may turn out to be a host. Its lines may come until
 * the text ends, and take a third of the memory of the host that they describe.
 */
struct host_lines {
	char *name;
	struct bytes lines; /* those of its cards, each with a NUL */
	bool has_card;
	char *unanswered;
	enum host_evidence evidence;
	/* The line that best says why it has no card. */
	char *remark;
	enum line_trouble trouble;
};

struct host_group {
	struct host_lines **at;
	size_t len, cap;
};

struct saved_text {
	/* The lines of every host. Each bucket is a tsearch() tree, so none gets slow. */
	void *by_name[BUCKETS];
	struct host_group all;
	/* Whose a line without a prefix is: nobody's, or a banner's or a prompt's. */
	struct host_group unprefixed;
	bool under_launcher; /* the banner is pdsh's own */
	size_t rule_len; /* of the banners, once there was one */
	/* The last prefix, and its hosts. */
	const char *prefix; /* the name of its only host, or set */
	char *set;
	struct host_group prefixed;
	size_t rules[2]; /* rule_len() of the last two lines, the nearer first */
	char *title; /* the last line that followed a rule */
	struct bytes pending; /* a line whose end has yet to come */
	size_t records, lines;
	uint64_t kept; /* bytes, in the lines of all hosts */
	bool set_too_large;
	char *error;
};

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct host_lines *)a)->name,
		      ((const struct host_lines *)b)->name);
}

static struct host_lines *add_host_lines(struct saved_text *parser)
{
	struct host_lines *host_lines = xcalloc(1, sizeof(*host_lines));

	*vec_push(&parser->all) = host_lines;
	parser->records++;
	return host_lines;
}

/* Returns the lines of the host of that name, which if it is new is nameless, or else made. */
static struct host_lines *find_host_lines(struct saved_text *parser,
					  const char *name,
					  struct host_lines *nameless)
{
	const struct host_lines key = { .name = (char *)name };
	struct host_lines **found;
	size_t hash = 0;

	for (const char *c = name; *c; c++)
		hash = hash * 31 + (unsigned char)*c;
	found = tfind(&key, &parser->by_name[hash % BUCKETS], compare_names);
	if (found)
		return *found;
	nameless = nameless ?: add_host_lines(parser);
	nameless->name = xstrdup(name);
	if (!tsearch(nameless, &parser->by_name[hash % BUCKETS], compare_names))
		die("out of memory");
	return nameless;
}

/* With literal, text that is no set of hosts is one name as it stands. */
static void find_group(struct saved_text *parser, const char *set, bool literal,
		       struct host_group *group)
{
	struct strings names = {};
	int err = nodeset_expand(set, &names);

	parser->set_too_large |= err == E2BIG;
	if (err == EINVAL && literal)
		strings_add(&names, xstrdup(set));
	group->len = 0;
	vec_for_each(name, &names)
		*vec_push(group) = find_host_lines(parser, *name, NULL);
	strings_free(&names);
}

static struct host_group *group_of_prefix(struct saved_text *parser,
					  const char *prefix, bool literal)
{
	struct host_group *group = &parser->prefixed;

	/* pdsh changes the prefix with nearly every line, and folds no names. */
	if (literal && !strpbrk(prefix, "[,")) {
		group->len = 0;
		*vec_push(group) = find_host_lines(parser, prefix, NULL);
		parser->prefix = group->at[0]->name;
	} else if (!group->len || strcmp(parser->prefix, prefix)) {
		find_group(parser, prefix, literal, group);
		xreplace(&parser->set, prefix);
		parser->prefix = parser->set;
	}
	return group;
}

static void take_card_line(struct saved_text *parser,
			   const struct host_group *group, const char *line,
			   enum saved_line kind)
{
	size_t size = strlen(line) + 1;

	parser->lines += group->len;
	parser->kept += (uint64_t)group->len * size;
	if (parser->kept >> 20 >= MAX_KEPT_MIB)
		return;
	vec_for_each(host_lines, group) {
		bytes_add(&(*host_lines)->lines, line, size);
		(*host_lines)->has_card |= kind == SAVED_HEADING;
	}
}

/* What is no line of a card matters if the host has none, or was cut off. */
static void take_remark(struct saved_text *parser,
			const struct host_group *group, const char *line,
			enum host_evidence evidence)
{
	enum line_trouble trouble = line_trouble(line);
	bool launcher = evidence == EVIDENCE_LAUNCHER;

	if (evidence == EVIDENCE_PREFIX && trouble)
		evidence = EVIDENCE_FAILURE;
	parser->lines += group->len;
	vec_for_each(it, group) {
		struct host_lines *host_lines = *it;

		if (evidence > host_lines->evidence)
			host_lines->evidence = evidence;
		if (!host_lines->unanswered &&
		    (launcher ||
		     (trouble == LINE_DISCONNECTED && host_lines->has_card)))
			host_lines->unanswered =
				xstrndup(line, SAVED_MESSAGE_MAX);
		if (launcher || (host_lines->remark &&
				 (!trouble || trouble < host_lines->trouble)))
			continue;
		free(host_lines->remark);
		host_lines->remark = xstrndup(line, SAVED_MESSAGE_MAX);
		host_lines->trouble = trouble;
	}
}

/* "n5: ssh exited with exit code 255", after pdsh's or clush's own name */
static void take_launcher_line(struct saved_text *parser, char *line)
{
	char *rest = line_split_prefix(line);

	if (rest && !line_is_no_host(line))
		take_remark(parser, group_of_prefix(parser, line, false), rest,
			    EVIDENCE_LAUNCHER);
}

static size_t rule_len(const char *line)
{
	size_t len = *line == '-' ? strspn(line, "-") : 0;

	return len >= 8 && !line[len] ? len : 0;
}

/* dshbak and clush -b put "node[1-4] (4)" between two rules. */
static bool take_banner(struct saved_text *parser, const char *line)
{
	const char *title = parser->title;
	size_t rule = rule_len(line), len;
	char *set;

	/* A login message has rules too, of another length. */
	if (!rule || !parser->rules[1] ||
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
	vec_for_each(host_lines, &parser->unprefixed)
		(*host_lines)->evidence = EVIDENCE_LAUNCHER;
	return true;
}

/* What comes before the first prompt is from the same shell. */
static bool take_prompt(struct saved_text *parser, char *line)
{
	struct host_lines *first = parser->all.at[0], *host_lines;
	bool lists_devices;
	char *name = line_prompt_host(line, &lists_devices);

	if (!name)
		return false;
	host_lines = find_host_lines(parser, name, first->name ? NULL : first);
	if (lists_devices && host_lines->evidence < EVIDENCE_PROMPT)
		host_lines->evidence = EVIDENCE_PROMPT;
	parser->under_launcher = false;
	parser->rule_len = 0;
	parser->unprefixed.len = 0;
	*vec_push(&parser->unprefixed) = host_lines;
	return true;
}

/* Under a banner, "id: cannot find name" is from one of its hosts. */
static bool may_be_host(const struct saved_text *parser, const char *word)
{
	return !line_is_no_host(word) &&
	       (!parser->rule_len || strpbrk(word, "0123456789"));
}

static void take_other_line(struct saved_text *parser, char *line)
{
	char whole[SAVED_MESSAGE_MAX + 1], *rest;
	enum saved_line kind;

	*(char *)mempcpy(whole, line, strnlen(line, SAVED_MESSAGE_MAX)) = '\0';
	rest = line_split_prefix(line);
	kind = rest ? saved_cards_knows(rest) : SAVED_UNKNOWN;
	if (rest && line_is_launcher(line))
		take_launcher_line(parser, rest);
	else if (kind)
		take_card_line(parser, group_of_prefix(parser, line, true),
			       rest, kind);
	else if (rest && may_be_host(parser, line) &&
		 group_of_prefix(parser, line, false)->len)
		take_remark(parser, &parser->prefixed, rest, EVIDENCE_PREFIX);
	else
		take_remark(parser, &parser->unprefixed, whole, EVIDENCE_NONE);
}

static void take_line(struct saved_text *parser, char *line)
{
	enum saved_line kind;
	bool prefixed;

	line = line_unwrap(line);
	if (!*line)
		return;
	if (take_banner(parser, line)) {
		parser->rules[0] = parser->rules[1] = 0;
		return;
	}
	prefixed = line_starts_with_host(line);
	kind = prefixed ? SAVED_UNKNOWN : saved_cards_knows(line);
	/* The line after a rule may be a title, and stays whole. */
	if (kind)
		take_card_line(parser, &parser->unprefixed, line, kind);
	else if (!prefixed && (rule_len(line) || take_prompt(parser, line)))
		;
	else if (parser->under_launcher && strstr(line, ": "))
		take_launcher_line(parser, line);
	else if (!parser->rules[0] || strstr(line, ": "))
		take_other_line(parser, line);
	if (parser->rules[0])
		xreplace(&parser->title, line);
	parser->rules[1] = parser->rules[0];
	parser->rules[0] = rule_len(line);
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

static int compare_host_lines(const void *a, const void *b)
{
	return strverscmp((*(struct host_lines *const *)a)->name ?: "",
			  (*(struct host_lines *const *)b)->name ?: "");
}

/* In the order of their names, a host with cards passes certainty on to its likes. */
static void find_siblings(struct host_lines **at, size_t len, ptrdiff_t step)
{
	const char *sibling = NULL;

	for (; len--; at += len ? step : 0) {
		if ((*at)->has_card)
			sibling = (*at)->name;
		else if ((*at)->evidence == EVIDENCE_PREFIX && sibling &&
			 differ_in_digits_only((*at)->name, sibling))
			(*at)->evidence = EVIDENCE_FAILURE;
	}
}

static void explain_silence(const struct host_lines *host_lines,
			    struct host *host)
{
	if (host->devices.len || (host->unanswered && !host_lines->trouble))
		return;
	free(host->unanswered);
	if (host_lines->trouble)
		host->unanswered = xstrdup(host_lines->remark);
	else
		host->unanswered =
			xasprintf("it listed no device%s%s",
				  host_lines->remark ? ", and said: " : "",
				  host_lines->remark ?: "");
}

static void check_limits(struct saved_text *parser)
{
	if (parser->set_too_large)
		parser->error = xasprintf(
			"a set of hosts is over the limit of %d", NODESET_MAX);
	else if (parser->lines > MAX_LINES)
		parser->error =
			xasprintf("unfolded, it is over the limit of %d lines",
				  MAX_LINES);
	else if (parser->kept >> 20 >= MAX_KEPT_MIB)
		parser->error =
			xasprintf("unfolded, it is over the limit of %d MiB",
				  MAX_KEPT_MIB);
	else if (parser->records > MAX_RECORDS)
		parser->error = xasprintf(
			"it is over the limit of %d hosts, cards, ports and errors",
			MAX_RECORDS);
}

/* Takes over the name and the lines. */
static struct host make_host(struct saved_text *parser,
			     struct host_lines *host_lines)
{
	struct saved_cards cards = { .host = { .name = host_lines->name,
					       .unanswered =
						       host_lines->unanswered,
					       .from_text = true } };
	const struct bytes *lines = &host_lines->lines;

	for (size_t at = 0; at < lines->len && !parser->error;
	     at += strlen(lines->at + at) + 1) {
		parser->records += saved_cards_take(&cards, lines->at + at);
		check_limits(parser);
	}
	vec_free(&host_lines->lines);
	return cards.host;
}

/* Returns the first error line of those that it takes for no host. */
static char *make_hosts(struct saved_text *parser,
			const struct saved_output *output)
{
	enum host_evidence enough = EVIDENCE_LAUNCHER;
	struct host_group *all = &parser->all;
	char *error = NULL;

	vec_for_each(host_lines, all)
		if ((*host_lines)->name && (*host_lines)->has_card)
			enough = EVIDENCE_FAILURE;
	vec_sort(all, compare_host_lines);
	find_siblings(all->at, all->len, 1);
	find_siblings(all->at + all->len - 1, all->len, -1);
	vec_for_each(it, all) {
		struct host_lines *host_lines = *it;
		struct host host = make_host(parser, host_lines);

		if (!parser->error &&
		    (host.devices.len || host_lines->evidence >= enough ||
		     (enough == EVIDENCE_FAILURE && host.text_errors.len))) {
			explain_silence(host_lines, &host);
			if (output->coming)
				output->coming(output->context, host.name);
			saved_merge(&host, output->selection);
			*vec_push(output->hosts) = host;
			if (output->added)
				output->added(output->context);
		} else {
			if (!error &&
			    (host.text_errors.len || host_lines->trouble))
				error = xstrdup(host.text_errors.len ?
							host.text_errors.at[0] :
							host_lines->remark);
			host_free(&host);
		}
		free(host_lines->remark);
		free(host_lines);
	}
	return error;
}

struct saved_text *saved_text_begin(void)
{
	struct saved_text *parser = xcalloc(1, sizeof(*parser));

	*vec_push(&parser->unprefixed) = add_host_lines(parser);
	return parser;
}

static void take_pending(struct saved_text *parser)
{
	char *line = parser->pending.at, *end;

	if (!parser->pending.len)
		return;
	line[parser->pending.len] = '\0';
	text_normalize(line, parser->pending.len);
	parser->pending.len = 0;
	for (; line && !parser->error; line = end) {
		end = strchr(line, '\n');
		if (end)
			*end++ = '\0';
		take_line(parser, line);
		check_limits(parser);
	}
}

/* Nothing that text_normalize() removes goes on past a newline. */
void saved_text_add(struct saved_text *parser, const char *bytes, size_t len)
{
	const char *newline = memrchr(bytes, '\n', len);
	size_t whole = newline ? newline + 1 - bytes : 0;

	bytes_add(&parser->pending, bytes, whole);
	if (whole)
		take_pending(parser);
	bytes_add(&parser->pending, bytes + whole, len - whole);
}

void saved_text_fail(struct saved_text *parser, const char *reason)
{
	xreplace(&parser->error, reason);
}

static void keep_host_lines(void *host_lines)
{
}

char *saved_text_end(struct saved_text *parser,
		     const struct saved_output *output)
{
	char *dropped, *error;

	take_pending(parser);
	vec_free(&parser->pending);
	for (size_t i = 0; i < BUCKETS; i++)
		tdestroy(parser->by_name[i], keep_host_lines);
	dropped = make_hosts(parser, output);

	error = parser->error;
	if (error)
		hosts_free(output->hosts);
	else if (!output->hosts->len)
		error = xasprintf(
			"no card found: expected the output of ibstat, ibstatus, ibv_devinfo or rdma link%s%s",
			dropped ? "; it says: " : "", dropped ?: "");
	vec_free(&parser->all);
	vec_free(&parser->unprefixed);
	vec_free(&parser->prefixed);
	free(parser->set);
	free(parser->title);
	free(parser);
	free(dropped);
	return error;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the nodes' answers to explain, as pdsh, clush or srun gathered them. */
#include <ctype.h>

#include "base/text.h"
#include "explain/merge/answers.h"
#include "explain/summary_json.h"
#include "saved/line.h"
#include "saved/nodeset.h"

enum {
	MAX_OPEN = 1024,
	MAX_REASON = 200,
	/* Sets such as n[1-100000] take little text and much memory. */
	MAX_MISSING = 1 << 20,
};

/* srun cuts long lines, and other nodes' pieces may come in between. */
struct open_answer {
	const char *label;
	size_t line;
	struct json_tokener *tokener;
};

struct answer_parser {
	struct node_summaries *summaries;
	struct {
		struct open_answer at[MAX_OPEN];
		size_t len;
	} open;
	size_t line, answers;
	bool has_labels;
	struct node_summaries chatty; /* they said something, but no failure */
};

void answers_add_missing(struct node_summaries *summaries, const char *host,
			 const char *why)
{
	*vec_push(summaries) =
		(struct node_summary){ .host = xstrdup(host),
				       .no_data = xstrndup(why, MAX_REASON) };
}

/* srun labels lines with the number of a task. */
static bool names_host(const char *label)
{
	return label[strspn(label, "0123456789")];
}

static void add_hosts(struct node_summaries *summaries, const char *set,
		      const char *why)
{
	struct strings hosts = {};

	if (summaries->len < MAX_MISSING && names_host(set))
		nodeset_expand(set, &hosts);
	vec_for_each(host, &hosts)
		answers_add_missing(summaries, *host, why);
	strings_free(&hosts);
}

static void close_answer(struct answer_parser *parser,
			 struct open_answer *answer, const char *fault)
{
	if (fault)
		answers_add_missing(parser->summaries,
				    names_host(answer->label) ?
					    answer->label :
					    format_path("(line %zu)",
							answer->line),
				    fault);
	json_tokener_free(answer->tokener);
	*answer = parser->open.at[--parser->open.len];
}

static void feed(struct answer_parser *parser, struct open_answer *answer,
		 const char *text)
{
	struct json_object *document =
		json_tokener_parse_ex(answer->tokener, text, (int)strlen(text));
	struct node_summary summary = {};
	const char *fault = "its answer is damaged";

	if (json_tokener_get_error(answer->tokener) == json_tokener_continue)
		return;
	if (document)
		fault = summary_from_json(document, &summary);
	json_object_put(document);
	if (fault) {
		node_summary_free(&summary);
	} else {
		/*
		 * The label goes before the name in the answer, as it is the one
		 * that the user knows.
		 */
		if (names_host(answer->label) && !strpbrk(answer->label, "[,"))
			xreplace(&summary.host, answer->label);
		*vec_push(parser->summaries) = summary;
		parser->answers++;
		parser->has_labels |= names_host(answer->label);
	}
	close_answer(parser, answer, fault);
}

/* "clush: n[3-4] (2): exited ...", "srun: error: n9: task 3: ..." or "n2: ssh: ..." */
static void take_noise(struct answer_parser *parser, char *line)
{
	char *rest = line_split_prefix(line);
	bool failed = rest && (line_is_launcher(line) || !strcmp(line, "srun"));

	if (failed && !strcmp(line, "srun"))
		rest = text_after(rest, "error: ");
	if (failed && rest) {
		line = rest;
		rest = line_split_prefix(line);
	}
	if (!rest || line_is_no_host(line) || !strcmp(line, "ibv_health") ||
	    text_after(line, "slurmstepd"))
		return;
	add_hosts(failed || line_trouble(rest) ||
				  text_after(rest, "ibv_health: ") ?
			  parser->summaries :
			  &parser->chatty,
		  line, rest);
}

/* The length of "n1" in "n1: rest", or 0. */
static size_t label_length(const char *line)
{
	size_t len = strcspn(line, " \t\"{}");

	return len > 1 && line[len - 1] == ':' && line[len] == ' ' ? len - 1 :
								     0;
}

static struct open_answer *find_open(struct answer_parser *parser,
				     const char *label, size_t len)
{
	vec_for_each(answer, &parser->open)
		if (!strncmp(answer->label, label, len) && !answer->label[len])
			return answer;
	return NULL;
}

static void take_line(struct answer_parser *parser, char *line)
{
	size_t len;
	char *text;
	struct open_answer *answer;

	line += strspn(line, " \t>");
	len = label_length(line);
	text = len ? line + len + strlen(": ") : line;
	answer = find_open(parser, line, len);
	if (answer && !text_after(text, "{\"schema\"")) {
		feed(parser, answer, text);
		return;
	}
	if (answer || parser->open.len == MAX_OPEN)
		close_answer(parser, answer ?: parser->open.at,
			     "its answer is cut short");
	if (text[strspn(text, " ")] != '{') {
		take_noise(parser, line);
		return;
	}
	if (len)
		line[len] = '\0';
	answer = &parser->open.at[parser->open.len++];
	*answer = (struct open_answer){ len ? line : "", parser->line,
					json_tokener_new() };
	if (!answer->tokener)
		die("out of memory");
	feed(parser, answer, text);
}

size_t answers_parse(char *bytes, size_t len, struct node_summaries *summaries)
{
	struct answer_parser parser = { .summaries = summaries };

	text_normalize(bytes, len);
	for (char *line; (line = strsep(&bytes, "\n"));) {
		parser.line++;
		take_line(&parser, line);
	}
	while (parser.open.len)
		close_answer(&parser, parser.open.at,
			     "its answer is cut short");
	/* Where answers have no labels, a word before a colon is no host. */
	vec_for_each(summary, &parser.chatty)
		if (parser.has_labels)
			answers_add_missing(summaries, summary->host,
					    summary->no_data);
	node_summaries_free(&parser.chatty);
	return parser.answers;
}

/* A scheduler calls n1.example "n1". */
static bool same_host(const char *a, const char *b)
{
	size_t len = strlen(a);

	return !strncmp(a, b, len) &&
	       (!b[len] || (b[len] == '.' && !isdigit((unsigned char)*a)));
}

static bool is_copy(const struct node_summary *a, const struct node_summary *b)
{
	struct json_object *x = summary_to_json(a), *y = summary_to_json(b);
	bool same;

	json_object_object_del(x, "due");
	json_object_object_del(y, "due");
	same = json_object_equal(x, y);
	json_object_put(x);
	json_object_put(y);
	return same;
}

/*
 * Of the entries for one node, the first is kept: one with data, else its own
 * answer, else the earliest.
 */
static int compare_hosts(const void *a, const void *b)
{
	const struct node_summary *x = *(struct node_summary *const *)a;
	const struct node_summary *y = *(struct node_summary *const *)b;
	size_t x_len = strcspn(x->host, "."), y_len = strcspn(y->host, ".");
	int order = ORDER(x_len, y_len) ?: strncmp(x->host, y->host, x_len);

	order = order ?: strcmp(x->host, y->host);
	order = order ?: !y->no_data - !x->no_data;
	order = order ?: !x->due_ms - !y->due_ms;
	return order ?: ORDER(x, y);
}

static void discard(struct node_summary *summary)
{
	node_summary_free(summary);
	*summary = (struct node_summary){};
}

void answers_settle(struct node_summaries *summaries)
{
	VEC(struct node_summary *) sorted = {};
	struct node_summary *kept = NULL;

	vec_for_each(summary, summaries)
		*vec_push(&sorted) = summary;
	vec_sort(&sorted, compare_hosts);
	vec_for_each(it, &sorted) {
		struct node_summary *next = *it;
		bool same = kept && same_host(kept->host, next->host);

		if (same && kept->no_data && next->due_ms && !kept->due_ms) {
			discard(kept);
		} else if (same && (next->no_data || is_copy(kept, next))) {
			discard(next);
			continue;
		}
		kept = next;
	}
	vec_free(&sorted);
	vec_remove_if(summary, summaries, !summary->host, (void)0);
}

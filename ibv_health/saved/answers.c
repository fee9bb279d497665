// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads nodes' answers in JSON, as pdsh, clush or srun gathered them. */
#include <search.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/file.h"
#include "base/text.h"
#include "saved/answers.h"
#include "saved/line.h"
#include "saved/nodeset.h"

#define ANSWER_START "{\"schema\""

enum {
	MAX_FILE = 256 << 20,
	MAX_REASON = 200,
	/* Sets such as n[1-100000] take little text and much memory. So do "{},{},{}". */
	MAX_MISSING = 1 << 20,
	MAX_OPEN = 1 << 17,
	MAX_ANSWER = 2 << 20,
	MAX_CONTAINERS = 1 << 14,
};

/* srun cuts long lines, and other nodes' pieces may come in between. */
struct open_answer {
	char *label;
	size_t line;
	struct bytes text;
	size_t depth, containers;
	bool in_string, escaped, too_large;
};

struct chatter {
	char *host, *words;
};

struct answer_parser {
	const struct answer_sink *sink;
	void *open; /* a tree, by label */
	size_t open_count, line, answers, missing;
	bool has_labels;
	VEC(struct chatter) chatty; /* they said something, but no failure */
};

static void add_missing(struct answer_parser *parser, const char *host,
			const char *why, bool is_silent)
{
	if (parser->missing++ < MAX_MISSING)
		parser->sink->miss(parser->sink->context, host,
				   format_path("%.*s", MAX_REASON, why),
				   is_silent);
}

/* srun labels lines with the number of a task. */
static bool names_host(const char *label)
{
	return label[strspn(label, "0123456789")];
}

static void add_hosts(struct answer_parser *parser, const char *set,
		      const char *why, bool failed)
{
	struct strings hosts = {};

	if ((failed ? parser->missing : parser->chatty.len) < MAX_MISSING &&
	    names_host(set))
		nodeset_expand(set, &hosts);
	vec_for_each(host, &hosts)
		if (failed)
			add_missing(parser, *host, why,
				    line_says_unreachable(why));
		else
			*vec_push(&parser->chatty) =
				(struct chatter){ xstrdup(*host),
						  xstrndup(why, MAX_REASON) };
	strings_free(&hosts);
}

static int compare_labels(const void *a, const void *b)
{
	return strcmp(((const struct open_answer *)a)->label,
		      ((const struct open_answer *)b)->label);
}

/* Returns NULL, or what is wrong with it. */
static const char *take_answer(struct answer_parser *parser,
			       struct open_answer *answer)
{
	const struct answer_sink *sink = parser->sink;
	bool is_one_host =
		names_host(answer->label) && !strpbrk(answer->label, "[,");
	struct json_object *document;
	const char *fault;

	if (answer->too_large)
		return "its answer is too large to be one";
	if (answer->depth || !answer->text.len)
		return "its answer is cut short";
	answer->text.at[answer->text.len] = '\0';
	document = json_tokener_parse(answer->text.at);
	fault = document ? sink->take(sink->context, document,
				      is_one_host ? answer->label : NULL) :
			   "its answer is damaged";
	json_object_put(document);
	if (fault)
		return fault;
	parser->answers++;
	parser->has_labels |= names_host(answer->label);
	return NULL;
}

static void close_answer(struct answer_parser *parser,
			 struct open_answer *answer)
{
	const char *fault = take_answer(parser, answer);

	if (fault)
		add_missing(parser,
			    names_host(answer->label) ?
				    answer->label :
				    format_path("(line %zu)", answer->line),
			    fault, false);
	tdelete(answer, &parser->open, compare_labels);
	parser->open_count--;
	vec_free(&answer->text);
	free(answer->label);
	free(answer);
}

static size_t follow_brackets(struct open_answer *answer, const char *text)
{
	const char *at = text;

	do {
		at += answer->escaped ?
			      0 :
			      strcspn(at,
				      answer->in_string ? "\"\\{" : "\"{}[]");
		if (!*at || (answer->depth && *at == '{' &&
			     !strncmp(at, ANSWER_START, strlen(ANSWER_START))))
			break;
		if (answer->escaped || *at == '\\') {
			answer->escaped = !answer->escaped;
		} else if (*at == '"') {
			answer->in_string = !answer->in_string;
		} else if (!answer->in_string) {
			answer->containers += *at == '{' || *at == '[';
			answer->depth += *at == '{' || *at == '[' ? 1 : -1;
		}
		at++;
	} while (answer->depth);
	return at - text;
}

/* Takes text up to the answer's end, or the start of another. Returns the rest. */
static char *feed(struct answer_parser *parser, struct open_answer *answer,
		  char *text)
{
	size_t len = follow_brackets(answer, text);

	answer->too_large |= answer->text.len + len > MAX_ANSWER ||
			     answer->containers > MAX_CONTAINERS;
	if (answer->too_large)
		vec_free(&answer->text);
	else if (len)
		bytes_add(&answer->text, text, len);
	if (!answer->depth || text[len])
		close_answer(parser, answer);
	return text + len;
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
	add_hosts(parser, line, rest,
		  failed || line_trouble(rest) ||
			  text_after(rest, "ibv_health: "));
}

/* The length of "n1" in "n1: rest", or 0. */
static size_t label_length(const char *line)
{
	size_t len = strcspn(line, " \t\"{}");

	return len > 1 && line[len - 1] == ':' && line[len] == ' ' ? len - 1 :
								     0;
}

static struct open_answer *open_answer(struct answer_parser *parser,
				       const char *label)
{
	struct open_answer *answer = xcalloc(1, sizeof(*answer));

	if (parser->open_count == MAX_OPEN)
		close_answer(parser, *(struct open_answer **)parser->open);
	*answer = (struct open_answer){ .label = xstrdup(label),
					.line = parser->line };
	if (!tsearch(answer, &parser->open, compare_labels))
		die("out of memory");
	parser->open_count++;
	return answer;
}

/* Returns what is left of the line after an answer, or NULL. */
static char *take_part(struct answer_parser *parser, char *line)
{
	char label[MAX_REASON] = "", *text, *start;
	struct open_answer **found, *answer;
	size_t len;

	line += strspn(line, " \t>");
	line = line_skip_timestamp(line);
	line += strspn(line, " ");
	len = label_length(line);
	text = len ? line + len + strlen(": ") : line;
	memcpy(label, line, MIN(len, sizeof(label) - 1));
	found = tfind(&(struct open_answer){ .label = label }, &parser->open,
		      compare_labels);
	answer = found ? *found : NULL;
	if (answer && !text_after(text, ANSWER_START))
		return feed(parser, answer, text);
	if (answer)
		close_answer(parser, answer);
	start = text + strspn(text, " ");
	start = *start == '{' ? start : strstr(text, ANSWER_START);
	if (start)
		return feed(parser, open_answer(parser, label), start);
	take_noise(parser, line);
	return NULL;
}

size_t answers_parse(char *bytes, size_t len, const struct answer_sink *sink)
{
	struct answer_parser parser = { .sink = sink };

	text_normalize(bytes, len);
	for (char *line; (line = strsep(&bytes, "\n"));) {
		parser.line++;
		while (line && *line)
			line = take_part(&parser, line);
	}
	while (parser.open)
		close_answer(&parser, *(struct open_answer **)parser.open);
	/* Where answers have no labels, a word before a colon is no host. */
	vec_for_each(one, &parser.chatty) {
		if (parser.has_labels)
			add_missing(&parser, one->host, one->words, false);
		free(one->host);
		free(one->words);
	}
	vec_free(&parser.chatty);
	return parser.answers;
}

/* A fan-out across a cluster may take long, so there is no timeout. */
bool answers_read(const char *path, const struct answer_sink *sink)
{
	bool is_stdin = !strcmp(path, "-");
	const char *name = is_stdin ? "standard input" : path;
	size_t len, answers;
	char *bytes;
	int err;

	if (is_stdin)
		err = file_slurp_fd(STDIN_FILENO, MAX_FILE, FILE_NO_TIMEOUT,
				    &bytes, &len);
	else
		err = file_slurp(path, MAX_FILE, FILE_NO_TIMEOUT, &bytes, &len);
	if (err) {
		diag("cannot read %s: %s", name,
		     err == EFBIG ? "it is over the limit of 256 MiB" :
				    strerror(err));
		return false;
	}
	answers = answers_parse(bytes, len, sink);
	free(bytes);
	if (!answers)
		diag("%s has no answer of a node; each runs: ibv_health %s --json",
		     name, sink->command);
	return answers;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Streams a job's output, and keeps its errors. */
#include <sys/param.h>

#include "base/file.h"
#include "base/text.h"
#include "explain/log/ends.h"
#include "explain/log/scan.h"

#define LOG_MAX_SIZE (64ULL << 30)

enum {
	/* A message reaches this far to either side of its key. */
	REACH = 2048,
	BATCH = 64 * 1024,
	/* The search looks at four bytes in every five, and so into every key. */
	GRAM = 4,
	STRIDE = LEAST_KEY - GRAM + 1,
	GRAM_BITS = 12,
	/* What people paste or convert is small. Beyond this, only messages are cleaned. */
	CLEANED = 8 << 20,
	MAX_LINES_OF_A_WORDING = 20000,
	MAX_WAITING = 2048,
	MAX_WRAPS = 4,
};

/* An error whose second line may still come. */
struct waiting_error {
	struct log_error error;
	unsigned long pid;
	bool is_open;
};

struct scanner {
	struct job_log *log;
	uint64_t grams[1 << GRAM_BITS]; /* a bit for each wording that may have it */
	size_t lines[MAX_WORDINGS];
	struct bytes text;
	size_t next; /* in the text: where the search goes on */
	uint64_t total, errors;
	const char *refusal;
	struct waiting_error waiting[MAX_WAITING];
	size_t waits; /* so far; the oldest makes room */
};

static unsigned int hash_gram(const char *at)
{
	uint32_t gram;

	memcpy(&gram, at, GRAM);
	return gram * 2654435761U >> (32 - GRAM_BITS);
}

/* The first key that begins from there to the limit. Returns where, or NULL. */
static const char *find_key(const struct scanner *scanner, const char *from,
			    const char *limit, const struct wording **found)
{
	const char *end = scanner->text.at + scanner->text.len;
	const char *last = MIN(limit + STRIDE - 1, end - GRAM + 1);

	for (const char *at = from + STRIDE - 1; at < last; at += STRIDE) {
		for (uint64_t may = scanner->grams[hash_gram(at)]; may;
		     may &= may - 1) {
			const struct wording *wording =
				&wordings[__builtin_ctzll(may)];

			for (const char *start = at - STRIDE + 1;
			     start <= at && start < limit; start++) {
				if (*start != *wording->key ||
				    strncmp(start, wording->key,
					    strlen(wording->key)) != 0)
					continue;
				*found = wording;
				return start;
			}
		}
	}
	return NULL;
}

static const char *line_end(const struct scanner *scanner, const char *from)
{
	size_t most = MIN(REACH, scanner->text.at + scanner->text.len - from);
	const char *end = memchr(from, '\n', most) ?: from + most;

	return memchr(from, '\r', end - from) ?: end;
}

static void close_waiting(struct scanner *scanner, struct waiting_error *it)
{
	if (it->is_open)
		job_log_add(scanner->log, &it->error);
	it->is_open = false;
}

/* A line without a prefix goes on from the last one. */
static struct waiting_error *find_waiting(struct scanner *scanner,
					  const char *host, unsigned long pid)
{
	for (size_t back = 1; back <= MIN(scanner->waits, MAX_WAITING);
	     back++) {
		struct waiting_error *it =
			&scanner->waiting[(scanner->waits - back) % MAX_WAITING];

		if (!*host ||
		    (it->pid == pid && !strcmp(it->error.local.host, host)))
			return it->is_open ? it : NULL;
	}
	return NULL;
}

static void keep(struct scanner *scanner, const struct wording *wording,
		 struct log_error *error, unsigned long pid,
		 const char *message)
{
	struct waiting_error *it;

	error->position = scanner->errors;
	scanner->errors += error->meaning != MEANS_NOTHING;
	it = wording->part == PART_SECOND && error->meaning <= MEANS_UNKNOWN ?
		     find_waiting(scanner, error->local.host, pid) :
		     NULL;
	if (it) {
		log_read_ends(wording, message, &it->error);
		close_waiting(scanner, it);
	} else if (wording->part == PART_FIRST &&
		   !*log_end_name(&error->remote)) {
		it = &scanner->waiting[scanner->waits++ % MAX_WAITING];
		close_waiting(scanner, it);
		*it = (struct waiting_error){ *error, pid, true };
	} else if (error->meaning) {
		job_log_add(scanner->log, error);
	} else if (*error->local.host && *error->local.host_address) {
		job_log_add(scanner->log,
			    &(struct log_error){ .local = error->local });
	}
}

static char *copy_clean(const char *from, const char *to)
{
	char *copy = xstrndup(from, to - from);

	text_normalize(copy, to - from);
	return copy;
}

/* Mail and tickets wrap long lines. Appends those that can be no message of their own. */
static char *unwrap(const struct scanner *scanner, const char *message,
		    const char *end)
{
	char *joined = xasprintf("%s", message);

	for (int i = 0; i < MAX_WRAPS && *end == '\n'; i++) {
		const char *start = end + 1;
		const struct wording *other;
		char *line, *longer = NULL;

		end = line_end(scanner, start);
		line = copy_clean(start, end);
		if (!log_find_prefix(line, line).start &&
		    !find_key(scanner, start, end, &other))
			longer = xasprintf("%s %s", text_trim(joined),
					   line + strspn(line, "> \t"));
		free(line);
		if (!longer)
			break;
		free(joined);
		joined = longer;
	}
	return joined;
}

/*
 * Ranks interleave within a line, so a message runs from the last prefix before its
 * key to the next one. Returns where it ends.
 */
static const char *take_message(struct scanner *scanner,
				const struct wording *wording, const char *key)
{
	const char *start = key, *end = line_end(scanner, key);
	char *tail = xstrndup(key, end - key), *line, *whole;
	struct process_prefix prefix = {}, it = log_find_prefix(tail, tail);
	struct log_error error = {};
	const char *message;

	if (it.start > tail)
		end = key + (it.start - tail) - (it.start[-1] == '[');
	end = MAX(end, key + strlen(wording->key));
	free(tail);
	while (start > scanner->text.at && key - start < REACH &&
	       !strchr("\r\n", start[-1]))
		start--;
	message = line = copy_clean(start, end);
	for (it = log_find_prefix(line, line); it.start;
	     it = log_find_prefix(line, message)) {
		prefix = it;
		message = it.start + it.host_len;
	}
	if (prefix.start)
		memcpy(error.local.host, prefix.start, prefix.host_len);
	log_read_time(line,
		      prefix.start ? prefix.start - line :
				     MIN(strlen(line), 40),
		      &error);
	whole = unwrap(scanner, message, end);
	error.meaning = wording_meaning(wording, message);
	if (error.meaning == MEANS_UNKNOWN)
		error.meaning = wording_meaning(wording, whole);
	if (wording->statuses && !wording->local_after)
		message = whole;
	log_read_ends(wording, message, &error);
	/* UCX's backtrace quotes the source of its message. */
	if (!strstr(message, "0x%x"))
		keep(scanner, wording, &error, prefix.pid, message);
	free(whole);
	free(line);
	return end;
}

/* Searches up to so many bytes before the end, and drops what no message can reach. */
static void scan(struct scanner *scanner, size_t ahead)
{
	struct bytes *text = &scanner->text;
	const char *at = text->at + scanner->next,
		   *limit = text->at + text->len - ahead, *key;
	const struct wording *wording;
	size_t done;

	while (at < limit && (key = find_key(scanner, at, limit, &wording))) {
		if (scanner->lines[wording - wordings]++ <
		    MAX_LINES_OF_A_WORDING) {
			at = take_message(scanner, wording, key);
			continue;
		}
		scanner->log->is_cut |= wording->statuses != NULL;
		at = line_end(scanner, key);
	}
	scanner->next = MAX(at, limit) - text->at;
	done = minus_capped(scanner->next, REACH);
	memmove(text->at, text->at + done, text->len - done + 1);
	text->len -= done;
	scanner->next -= done;
}

static bool is_compressed(const char *bytes, size_t len)
{
	static const char *const marks[] = { "\x1f\x8b\x08", "\x28\xb5\x2f\xfd",
					     "\3757zXZ", "BZh91AY" };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (len >= strlen(marks[i]) &&
		    !memcmp(bytes, marks[i], strlen(marks[i])))
			return true;
	return false;
}

static void take_piece(void *context, const char *bytes, size_t len)
{
	struct scanner *scanner = context;
	struct bytes *text = &scanner->text;
	size_t before = text->len;

	if (!scanner->total && is_compressed(bytes, len))
		scanner->refusal = "it is compressed; unpack it into --log -";
	if (scanner->refusal)
		return;
	bytes_add(text, bytes, len);
	text->at[text->len] = '\0';
	if (scanner->total < CLEANED || memchr(bytes, '\0', len)) {
		text_normalize(text->at + before, len);
		text->len = before + strlen(text->at + before);
	}
	scanner->total += len;
	if (text->len >= scanner->next + BATCH)
		scan(scanner, (size_t)(MAX_WRAPS + 1) * REACH);
}

static struct scanner *scanner_open(struct job_log *log)
{
	struct scanner *scanner = xcalloc(1, sizeof(*scanner));

	scanner->log = log;
	for (size_t i = 0; i < wording_count; i++)
		for (size_t offset = 0; offset < STRIDE; offset++)
			scanner->grams[hash_gram(wordings[i].key + offset)] |=
				1ULL << i;
	return scanner;
}

static const char *scanner_close(struct scanner *scanner)
{
	const char *refusal = scanner->refusal;

	if (scanner->text.len >= LEAST_KEY)
		scan(scanner, 0);
	for (size_t i = 0; i < MIN(scanner->waits, MAX_WAITING); i++)
		close_waiting(scanner, &scanner->waiting[i]);
	scanner->log->files++;
	job_log_finish(scanner->log);
	vec_free(&scanner->text);
	free(scanner);
	return refusal;
}

const char *job_log_read(struct job_log *log, const char *path)
{
	struct scanner *scanner = scanner_open(log);
	int err = file_stream(path, MIN(LOG_MAX_SIZE, SIZE_MAX / 2),
			      FILE_NO_TIMEOUT, take_piece, scanner);
	const char *refusal = scanner_close(scanner);

	/* One that cannot be read does not count as one without errors. */
	log->files -= (err || refusal) && !log->errors.len;
	if (err == EFBIG)
		return "it is over the limit of 64 GiB; pipe its end into --log -";
	return err ? strerror(err) : refusal;
}

const char *job_log_parse(struct job_log *log, const char *bytes, size_t len,
			  size_t piece)
{
	struct scanner *scanner = scanner_open(log);

	for (size_t at = 0; at < len; at += piece)
		take_piece(scanner, bytes + at, MIN(piece, len - at));
	return scanner_close(scanner);
}

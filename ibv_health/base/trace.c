// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* With IBV_HEALTH_DEBUG=1, a line on standard error for each read of the host. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "base/trace.h"

/* Of a line. With its escapes it is then written to a pipe in one piece. */
#define MAX_TEXT (PIPE_BUF / 4 - 1)

static bool is_on;
static int pipe_fds[2] = { -1, -1 };
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct trace_entry *in_progress;

void trace_init(void)
{
	is_on = text_equal(getenv("IBV_HEALTH_DEBUG"), "1") &&
		!pipe2(pipe_fds, O_CLOEXEC);
	if (is_on)
		fcntl(pipe_fds[0], F_SETFL, O_NONBLOCK);
}

bool trace_is_on(void)
{
	return is_on;
}

static void print(const struct trace_entry *entry, const char *result)
{
	bool has_dir = entry->dir && *entry->name != '/';
	char text[MAX_TEXT], *printable, *line;

	snprintf(text, sizeof(text),
		 "ibv_health: debug: %9.3f ms %s %s%s%s: %s",
		 (double)(clock_ns(CLOCK_MONOTONIC) - entry->start_ns) / 1e6,
		 entry->verb, has_dir ? entry->dir : "", has_dir ? "/" : "",
		 entry->name, result);
	printable = text_printable(text);
	line = xasprintf("%s\n", printable);
	file_write_all(STDERR_FILENO, line, strlen(line));
	free(line);
	free(printable);
}

void trace_begin(struct trace_entry *entry, const char *verb, const char *dir,
		 const char *name)
{
	if (!is_on)
		return;
	pthread_mutex_lock(&lock);
	*entry = (struct trace_entry){ verb,  dir,
				       name,  clock_ns(CLOCK_MONOTONIC),
				       false, in_progress };
	in_progress = entry;
	pthread_mutex_unlock(&lock);
}

int trace_end(struct trace_entry *entry, int err, const char *fmt, ...)
{
	struct trace_entry **link = &in_progress;
	int saved_errno = errno;
	char *result;
	va_list ap;

	if (!is_on)
		return err;
	pthread_mutex_lock(&lock);
	while (*link != entry)
		link = &(*link)->next;
	*link = entry->next;
	pthread_mutex_unlock(&lock);

	va_start(ap, fmt);
	result = err ? xasprintf("failed: %s", strerror(err)) :
		       xvasprintf(fmt, ap);
	va_end(ap);
	print(entry, result);
	free(result);
	errno = saved_errno;
	return err;
}

void trace_unanswered(void)
{
	pthread_mutex_lock(&lock);
	for (struct trace_entry *it = in_progress; it; it = it->next) {
		if (!it->is_reported)
			print(it, "no answer yet");
		it->is_reported = true;
	}
	pthread_mutex_unlock(&lock);
}

int trace_pipe_fd(void)
{
	return pipe_fds[0];
}

void trace_relay(void)
{
	char bytes[PIPE_BUF];
	ssize_t len;

	while (is_on && (len = read(pipe_fds[0], bytes, sizeof(bytes))) > 0)
		file_write_all(STDERR_FILENO, bytes, len);
}

void trace_enter_child(void)
{
	if (is_on)
		dup2(pipe_fds[1], STDERR_FILENO);
}

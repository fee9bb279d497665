// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Allocation that ends the program instead of returning NULL. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"

int die_status = 1;

void die(const char *message)
{
	fprintf(stderr, "ibv_health: %s\n", message);
	_exit(die_status);
}

static void *checked(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ?: 1, size));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return checked(reallocarray(old, count ?: 1, size));
}

char *xstrndup(const char *text, size_t len)
{
	return checked(strndup(text, len));
}

char *xstrdup(const char *text)
{
	return text ? checked(strdup(text)) : NULL;
}

char *xvasprintf(const char *fmt, va_list ap)
{
	char *text;

	return checked(vasprintf(&text, fmt, ap) < 0 ? NULL : text);
}

char *xasprintf(const char *fmt, ...)
{
	va_list ap;
	char *text;

	va_start(ap, fmt);
	text = xvasprintf(fmt, ap);
	va_end(ap);
	return text;
}

char *format_path_into(char *buf, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	vsnprintf(buf, PATH_MAX + 1, fmt, ap);
	va_end(ap);
	return buf;
}

void xreplace(char **slot, const char *text)
{
	char *copy = xstrdup(text);

	free(*slot);
	*slot = copy;
}

FILE *strbuf_open(struct strbuf *buf)
{
	buf->file = checked(open_memstream(&buf->text, &buf->len));
	return buf->file;
}

char *strbuf_close(struct strbuf *buf)
{
	int failed = ferror(buf->file);

	failed |= fclose(buf->file);
	return checked(failed ? NULL : buf->text);
}

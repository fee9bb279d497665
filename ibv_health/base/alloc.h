/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Allocation that ends the program instead of returning NULL. */
#ifndef IBV_HEALTH_BASE_ALLOC_H
#define IBV_HEALTH_BASE_ALLOC_H

#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define NONNULL __attribute__((returns_nonnull))
#define PRINTF(fmt, args) __attribute__((format(printf, fmt, args)))

/* Ends the program when it cannot go on, as when memory runs out. */
void die(const char *message) __attribute__((noreturn));
/* The exit status of die(): it must not read as a verdict. */
extern int die_status;

void *xcalloc(size_t count, size_t size) NONNULL;
void *xreallocarray(void *old, size_t count, size_t size) NONNULL;
char *xstrndup(const char *text, size_t len) NONNULL;
/* NULL, an unknown value, stays NULL. */
char *xstrdup(const char *text);
char *xasprintf(const char *fmt, ...) PRINTF(1, 2) NONNULL;
char *xvasprintf(const char *fmt, va_list ap) PRINTF(1, 0) NONNULL;
/* Frees *slot and stores a copy of text. */
void xreplace(char **slot, const char *text);

/* It lasts to the end of the block. One that is too long names no file. */
#define format_path(...) format_path_into((char[PATH_MAX + 1]){}, __VA_ARGS__)
char *format_path_into(char *buf, const char *fmt, ...) PRINTF(2, 3) NONNULL;

/* A stream that builds a string; strbuf_close() hands it to the caller. */
struct strbuf {
	FILE *file;
	char *text;
	size_t len;
};

FILE *strbuf_open(struct strbuf *buf) NONNULL;
char *strbuf_close(struct strbuf *buf) NONNULL;

#endif

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Making untrusted bytes safe to print, and saved text uniform to parse. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "base/alloc.h"
#include "base/text.h"

/* Returns the length of the character at s. A byte that starts none is WEOF. */
static size_t next_char(const char *s, wint_t *c)
{
	wchar_t wide = (unsigned char)*s;
	ssize_t len = 1;

	if (!isascii(*s))
		len = mbrtowc(&wide, s, MB_CUR_MAX, &(mbstate_t){});
	*c = len > 0 ? (wint_t)wide : WEOF;
	return len > 0 ? len : 1;
}

/* Nearly all text is these, so they are told without the locale's tables. */
static bool is_plain(char c)
{
	return c >= ' ' && c <= '~';
}

static size_t plain_len(const char *text)
{
	const char *end = text;

	while (is_plain(*end))
		end++;
	return end - text;
}

static int lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_harmless(wint_t c)
{
	bool changes_direction = c == 0x061c || c == 0x200e || c == 0x200f ||
				 (c >= 0x202a && c <= 0x202e) ||
				 (c >= 0x2066 && c <= 0x2069);

	return iswprint(c) && !changes_direction;
}

static char *escape(const char *text, bool keep_controls)
{
	size_t plain = plain_len(text);
	char *result = xcalloc(plain + 4 * strlen(text + plain) + 1, 1);
	char *out = mempcpy(result, text, plain);

	text += plain;
	while (*text) {
		wint_t c;
		size_t len = next_char(text, &c);

		if (is_harmless(c) || (keep_controls && c < ' ')) {
			out = mempcpy(out, text, len);
			text += len;
		} else {
			out += sprintf(out, "\\x%02x", (unsigned char)*text++);
		}
	}
	return result;
}

char *text_printable(const char *text)
{
	return escape(text, false);
}

char *text_for_json(const char *text)
{
	return escape(text, true);
}

void text_print(FILE *out, const char *text)
{
	size_t len = plain_len(text);
	char *printable;

	fwrite(text, 1, len, out);
	if (!text[len])
		return;
	printable = text_printable(text + len);
	fputs(printable, out);
	free(printable);
}

size_t text_fit(const char *text, unsigned int *columns)
{
	const char *end = text;

	while (*end) {
		wint_t c;
		size_t len = next_char(end, &c);
		unsigned int width = abs(wcwidth(c));

		if (width > *columns)
			break;
		*columns -= width;
		end += len;
	}
	return end - text;
}

/* Returns the length of the terminal escape sequence at s. */
static size_t escape_length(const char *s)
{
	size_t len = 2;

	if (s[1] == ']') {
		len += strcspn(s + len, "\a\033\n");
		return len + (s[len] == '\a');
	}
	if (s[1] != '[' && s[1] != '(')
		return s[1] > ' ' ? 2 : 1;
	while (s[len] >= ' ' && s[len] < '@')
		len++;
	return len + (s[len] >= '@');
}

static void remove_nuls(char *bytes, size_t len)
{
	char *out = bytes + strlen(bytes);

	for (const char *in = out; in < bytes + len; in++)
		if (*in)
			*out++ = *in;
	*out = '\0';
}

/*
 * Returns the length of the leading blocks that need no normalizing. The inner
 * loop has no branch, so that compilers vectorize it.
 */
static size_t normal_len(const char *bytes, size_t len)
{
	enum {
		BLOCK = 64
	};
	size_t done = 0;

	for (; len - done >= BLOCK; done += BLOCK) {
		unsigned char odd = 0;

		for (size_t i = 0; i < BLOCK; i++) {
			unsigned char c = bytes[done + i];

			odd |= ((c < ' ') | (c > '~')) & (c != '\t') &
			       (c != '\n');
		}
		if (odd)
			break;
	}
	return done;
}

void text_normalize(char *bytes, size_t len)
{
	size_t normal = normal_len(bytes, len);
	const char *in = bytes + normal;
	char *out = bytes + normal;

	remove_nuls(out, len - normal);
	while (*in) {
		wint_t c;
		size_t size;

		if (is_plain(*in) || *in == '\t' || *in == '\n') {
			*out++ = *in++;
		} else if (*in == '\033') {
			in += escape_length(in);
		} else if (*in == '\r') {
			/* A terminal log may have several before the \n. */
			in += strspn(in, "\r");
			in += *in == '\n';
			*out++ = '\n';
		} else {
			size = next_char(in, &c);
			if (iswalnum(c))
				out = (char *)memmove(out, in, size) + size;
			else if (wcwidth(c))
				*out++ = ' ';
			in += size;
		}
	}
	*out = '\0';
}

char *text_trim(char *text)
{
	size_t len;

	while (isspace((unsigned char)*text))
		text++;
	len = strlen(text);
	while (len && isspace((unsigned char)text[len - 1]))
		len--;
	text[len] = '\0';
	return text;
}

char *text_after(const char *text, const char *prefix)
{
	for (; *prefix; text++, prefix++)
		if (lower(*text) != lower(*prefix))
			return NULL;
	return (char *)text;
}

static const char *skip_separators(const char *text)
{
	while (*text == ' ' || *text == '\t' || *text == '_' || *text == '-')
		text++;
	return text;
}

bool text_same_word(const char *a, const char *b)
{
	for (;; a++, b++) {
		a = skip_separators(a);
		b = skip_separators(b);
		if (lower(*a) != lower(*b))
			return false;
		if (!*a)
			return true;
	}
}

bool text_equal(const char *a, const char *b)
{
	return a && b && !strcmp(a, b);
}

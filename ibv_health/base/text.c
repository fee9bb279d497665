// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Making untrusted bytes safe to print, and saved text uniform to parse. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"

/* Returns the length of the UTF-8 sequence at s, or 0 if it is not one. */
static size_t utf8_decode(const unsigned char *s, uint32_t *point)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t len = *s >= 0xf0 ? 4 : *s >= 0xe0 ? 3 : 2;

	*point = *s;
	if (*s < 0x80)
		return 1;
	if (*s < 0xc2 || *s > 0xf4)
		return 0;
	*point &= 0x7f >> len;
	for (size_t i = 1; i < len; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
		*point = *point << 6 | (s[i] & 0x3f);
	}
	if (*point < least[len] || *point > 0x10ffff ||
	    (*point >= 0xd800 && *point <= 0xdfff))
		return 0;
	return len;
}

static bool is_control(uint32_t point, bool allow_ascii)
{
	if (point < ' ')
		return !allow_ascii && point != '\t';
	/* DEL and C1; then line separators and changes of direction. */
	return (point >= 0x7f && point < 0xa0) ||
	       (point >= 0x2028 && point <= 0x202e) ||
	       (point >= 0x2066 && point <= 0x2069);
}

static char *escape(const char *text, bool allow_ascii)
{
	const unsigned char *s = (const unsigned char *)text;
	char *result = xcalloc(strlen(text) + 1, 4), *out = result;

	while (*s) {
		uint32_t point;
		size_t len = utf8_decode(s, &point);

		if (len && !is_control(point, allow_ascii)) {
			out = mempcpy(out, s, len);
			s += len;
		} else {
			out += sprintf(out, "\\x%02x", *s++);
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
	char *printable = text_printable(text);

	fputs(printable, out);
	free(printable);
}

/* Windows PowerShell writes UTF-16. Frees bytes if it returns a new buffer. */
static char *from_utf16(char *bytes, size_t *len)
{
	const unsigned char *in = (const unsigned char *)bytes;
	char *result, *out;
	bool big;

	if (*len < 4)
		return bytes;
	big = (in[0] == 0xfe && in[1] == 0xff) || (!in[0] && in[1] && !in[2]);
	if (!big && !(in[0] == 0xff && in[1] == 0xfe) &&
	    !(in[0] && !in[1] && !in[3]))
		return bytes;

	out = result = xcalloc(*len / 2 + 1, 3);
	for (size_t i = 0; i + 1 < *len; i += 2) {
		unsigned int unit = in[i + !big] << 8 | in[i + big];

		if (unit >= 0x800) {
			*out++ = 0xe0 | unit >> 12;
			*out++ = 0x80 | (unit >> 6 & 0x3f);
		} else if (unit >= 0x80) {
			*out++ = 0xc0 | unit >> 6;
		}
		*out++ = unit < 0x80 ? unit : 0x80 | (unit & 0x3f);
	}
	*len = out - result;
	free(bytes);
	return result;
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

/* What a typographic character stands for: 0 for nothing, -1 for itself. */
static int plain_form(uint32_t point)
{
	if (point == 0xfeff || point == 0x200b || point == 0x1a)
		return 0;
	if (point == 0xa0 || point == 0x202f || point == 0x3000 ||
	    (point >= 0x2000 && point <= 0x200a))
		return ' ';
	if (point == 0x2018 || point == 0x2019)
		return '\'';
	if (point == 0x201c || point == 0x201d)
		return '"';
	return -1;
}

char *text_normalize(char *bytes, size_t len)
{
	char *text = from_utf16(bytes, &len), *out = text;
	const char *in = text, *end = text + len;

	while (in < end) {
		uint32_t point;
		size_t size;
		int plain;

		if (*in == '\033') {
			in += escape_length(in);
			continue;
		}
		if (*in == '\r') {
			/* A terminal log may have several before the \n. */
			in += strspn(in, "\r");
			in += *in == '\n';
			*out++ = '\n';
			continue;
		}

		size = utf8_decode((const unsigned char *)in, &point);
		if (!size) {
			/* Windows-1252 */
			point = (unsigned char)*in;
			if (point >= 0x91 && point <= 0x94)
				point = point <= 0x92 ? 0x2018 : 0x201c;
			size = 1;
		}
		plain = point ? plain_form(point) : 0;
		if (plain < 0) {
			for (size_t i = 0; i < size; i++)
				*out++ = in[i];
		} else if (plain) {
			*out++ = plain;
		}
		in += size;
	}
	*out = '\0';
	return text;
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
	size_t len = strlen(prefix);

	return strncasecmp(text, prefix, len) ? NULL : (char *)text + len;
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
		if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
			return false;
		if (!*a)
			return true;
	}
}

bool text_equal(const char *a, const char *b)
{
	return a && b && !strcmp(a, b);
}

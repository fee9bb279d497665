// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Parsers for the values in sysfs. */
#include <ctype.h>
#include <fnmatch.h>

#include "base/parse.h"
#include "base/text.h"
#include "source/values.h"

#define SPACE " \t\r\n"
#define DIGITS "0123456789"

static bool at_end(const char *text)
{
	return !text[strspn(text, SPACE)];
}

/* Copies the first len bytes, if they fit a number. */
static bool copy_word(char word[FORMAT_SIZE], const char *text, size_t len)
{
	if (len >= FORMAT_SIZE)
		return false;
	memcpy(word, text, len);
	word[len] = '\0';
	return true;
}

struct number value_number(const char *text)
{
	uint64_t value;

	text = parse_leading_u64(text + strspn(text, SPACE), &value);
	return text && at_end(text) ? number_of(value) : NUMBER_UNKNOWN;
}

struct number value_u32(const char *text)
{
	struct number number = value_number(text);

	return number.value <= UINT32_MAX ? number : NUMBER_UNKNOWN;
}

struct number value_code(const char *text)
{
	uint64_t value;

	text = parse_leading_u64(text + strspn(text, SPACE), &value);
	if (!text || (*text != ':' && !at_end(text)) || value > UINT8_MAX)
		return NUMBER_UNKNOWN;
	return number_of(value);
}

/* The last four of so many groups of hexadecimal digits. */
static struct number hex_groups(const char *text, int groups)
{
	uint64_t value = 0;

	while (groups--) {
		size_t len = strspn(text, DIGITS "abcdefABCDEF");

		if (!len || len > 4 ||
		    (groups ? text[len] != ':' : !at_end(text + len)))
			return NUMBER_UNKNOWN;
		value = value << 16 | strtoul(text, NULL, 16);
		text += len + 1;
	}
	return number_of(value);
}

struct number value_guid(const char *text)
{
	return hex_groups(text, 4);
}

struct number value_gid_guid(const char *text)
{
	return hex_groups(text, 8);
}

bool value_is_pci_address(const char *text)
{
	return !fnmatch("*[0-9a-f]:[0-9a-f][0-9a-f]:[0-9a-f][0-9a-f].[0-7]",
			text, 0);
}

/* "4X NDR)", "4X)" or "FDR10)" */
static void parse_link(const char *text, struct port *port)
{
	size_t len = strspn(text, DIGITS);

	if (len && len <= 2 && toupper((unsigned char)text[len]) == 'X') {
		port->lanes = number_if_nonzero(strtoul(text, NULL, 10));
		text += len + 1;
		text += strspn(text, SPACE);
	}
	for (len = 0; isalnum((unsigned char)text[len]); len++)
		;
	if (len && text[len] == ')')
		port->speed = xstrndup(text, len);
}

bool value_rate(const char *text, struct port *port)
{
	size_t len = strspn(text, DIGITS ".");
	char word[FORMAT_SIZE];
	uint64_t mbps;

	port->rate_mbps = NUMBER_UNKNOWN;
	port->lanes = NUMBER_UNKNOWN;
	xreplace(&port->speed, NULL);
	if (!copy_word(word, text, len) || !parse_rate_mbps(word, &mbps))
		return false;
	text += len + strspn(text + len, SPACE);
	text = text_after(text, "Gb/sec") ?: text;
	text += strspn(text, SPACE);
	if (*text == '(')
		parse_link(text + 1, port);
	else if (*text)
		return false;
	port->rate_mbps = number_of(mbps);
	return true;
}

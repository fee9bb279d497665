// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Numbers as people type them. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/parse.h"
#include "base/text.h"

struct unit {
	const char *names; /* each between spaces; the empty one is the default */
	uint64_t scale;
};

static const struct unit durations[] = {
	{ " ms ", 1 },
	{ "  s sec second seconds ", 1000 },
	{ " m min minute minutes ", 60 * 1000 },
	{ " h hour hours ", 3600 * 1000 },
	{ " d day days ", 86400 * 1000 },
	{ " w week weeks ", 7 * 86400 * 1000 },
	{},
};

static const struct unit rates[] = {
	{ "  g gb gbps gb/s gb/sec gbit gbit/s ", 1000 },
	{},
};

static const struct unit sizes[] = {
	{ "  b ", 1 },
	{ " k kb kib ", 1ULL << 10 },
	{ " m mb mib ", 1ULL << 20 },
	{ " g gb gib ", 1ULL << 30 },
	{ " t tb tib ", 1ULL << 40 },
	{},
};

const char *parse_leading_u64(const char *text, uint64_t *value)
{
	bool is_hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
	char *end;

	/* strtoull() would take a space or a sign. */
	if (!isdigit((unsigned char)*text))
		return NULL;
	errno = 0;
	*value = strtoull(text, &end, is_hex ? 16 : 10);
	return errno ? NULL : end;
}

bool parse_u64(const char *text, uint64_t *value)
{
	uint64_t number;
	const char *end = parse_leading_u64(text, &number);

	if (!end || *end)
		return false;
	*value = number;
	return true;
}

/* Returns what follows a leading decimal number, or NULL. */
static const char *leading_real(const char *text, double *value)
{
	char *end;

	if ((!isdigit((unsigned char)*text) && *text != '.') ||
	    text_after(text, "0x"))
		return NULL;
	*value = strtod(text, &end);
	return end != text && isfinite(*value) ? end : NULL;
}

bool parse_real(const char *text, double *value)
{
	const char *end = leading_real(text, value);

	return end && !*end;
}

static bool parse_scaled(const char *text, const struct unit *unit,
			 uint64_t max, uint64_t *value)
{
	char name[16];
	double number;

	text = leading_real(text, &number);
	if (!text)
		return false;
	text += strspn(text, " ");
	if (strchr(text, ' ') ||
	    snprintf(name, sizeof(name), " %s ", text) >= (int)sizeof(name))
		return false;
	while (unit->names && !strcasestr(unit->names, name))
		unit++;
	if (!unit->names || number * unit->scale > (double)max)
		return false;
	*value = llround(number * unit->scale);
	/* A value too small to hold must not turn into "none". */
	return *value || !number;
}

bool parse_duration_ms(const char *text, uint64_t *ms)
{
	return parse_scaled(text, durations, 3660ULL * 86400 * 1000, ms);
}

bool parse_rate_mbps(const char *text, uint64_t *mbps)
{
	return parse_scaled(text, rates, UINT32_MAX, mbps);
}

bool parse_size(const char *text, uint64_t *bytes)
{
	return parse_scaled(text, sizes, 1ULL << 53, bytes);
}

bool parse_bool(const char *text, bool *value)
{
	static const char *const words[] = { "no",  "yes", "false", "true",
					     "off", "on",  "0",	    "1" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (!strcasecmp(text, words[i])) {
			*value = i % 2;
			return true;
		}
	}
	return false;
}

const char *format_u64_into(char *buf, uint64_t value)
{
	snprintf(buf, FORMAT_SIZE, "%" PRIu64, value);
	return buf;
}

const char *format_gbps_into(char *buf, uint64_t mbps)
{
	snprintf(buf, FORMAT_SIZE, "%.10g", mbps / 1000.0);
	return buf;
}

const char *format_duration_into(char *buf, uint64_t ms)
{
	/* The rounded value picks the unit, so "120 min" never appears. */
	if (round(ms / 60e3) >= 120)
		snprintf(buf, FORMAT_SIZE, "%.4g h", round(ms / 360e3) / 10);
	else if (round(ms / 1e3) >= 120)
		snprintf(buf, FORMAT_SIZE, "%.0f min", ms / 60e3);
	else
		snprintf(buf, FORMAT_SIZE, "%.3g s", ms / 1e3);
	return buf;
}

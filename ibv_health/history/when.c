// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Points in time as people type them. */
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "base/parse.h"
#include "base/text.h"
#include "history/format.h"
#include "history/when.h"

/* The take_ functions move on only if they succeed. */
static bool take_char(const char **text, const char *any_of)
{
	if (!**text || !strchr(any_of, **text))
		return false;
	++*text;
	return true;
}

static bool take_digits(const char **text, int least, int most, int *value)
{
	int len = 0, sum = 0;

	for (; len < most && isdigit((unsigned char)(*text)[len]); len++)
		sum = sum * 10 + (*text)[len] - '0';
	if (len < least)
		return false;
	*text += len;
	*value = sum;
	return true;
}

/* 2026-01-05 or 20260105 */
static bool take_date(const char **text, struct tm *tm)
{
	const char *at = *text;
	struct tm date = {}, normal;
	bool dashed;

	if (!take_digits(&at, 4, 4, &date.tm_year))
		return false;
	dashed = take_char(&at, "-");
	if (!take_digits(&at, 2 - dashed, 2, &date.tm_mon) ||
	    take_char(&at, "-") != dashed ||
	    !take_digits(&at, 2 - dashed, 2, &date.tm_mday))
		return false;
	date.tm_year -= 1900;
	date.tm_mon--;
	normal = date;
	timegm(&normal);
	if (normal.tm_mon != date.tm_mon || normal.tm_mday != date.tm_mday)
		return false;
	*tm = date;
	*text = at;
	return true;
}

/* 14:05, 14:05:30 or 14:05:30.250; after a date also 140530 */
static bool take_time(const char **text, bool has_date, struct tm *tm, int *ms)
{
	const char *at = *text;
	bool colons;

	if (!take_digits(&at, 1, 2, &tm->tm_hour))
		return false;
	colons = take_char(&at, ":");
	if ((!colons && !has_date) || !take_digits(&at, 2, 2, &tm->tm_min))
		return false;
	if (colons ? take_char(&at, ":") : isdigit((unsigned char)*at)) {
		if (!take_digits(&at, 2, 2, &tm->tm_sec))
			return false;
		if (isdigit((unsigned char)at[!!*at]) && take_char(&at, ".,"))
			for (int unit = 100; isdigit((unsigned char)*at);
			     unit /= 10)
				*ms += unit * (*at++ - '0');
	}
	*text = at;
	return tm->tm_hour < 24 && tm->tm_min < 60 && tm->tm_sec <= 60;
}

/* Z, UTC, +01, +0100 or +01:00, to the end of the text */
static bool parse_zone(const char *text, int *offset_s)
{
	int sign, hours, minutes = 0;

	take_char(&text, " ");
	*offset_s = 0;
	if (!strcasecmp(text, "Z") || !strcasecmp(text, "UTC"))
		return true;
	sign = *text == '-' ? -1 : 1;
	if (!take_char(&text, "+-") || !take_digits(&text, 2, 2, &hours))
		return false;
	if ((take_char(&text, ":") || *text) &&
	    !take_digits(&text, 2, 2, &minutes))
		return false;
	*offset_s = sign * (hours * 3600 + minutes * 60);
	return !*text && hours < 24 && minutes < 60;
}

static bool take_day(const char **text, struct tm *tm)
{
	const char *today = text_after(*text, "today");
	const char *yesterday = text_after(*text, "yesterday");

	if (!today && !yesterday)
		return take_date(text, tm);
	tm->tm_mday -= !!yesterday;
	*text = today ?: yesterday;
	return true;
}

static bool parse_calendar(const char *text, uint64_t now_ms, uint64_t *ms)
{
	time_t seconds = (time_t)(now_ms / 1000);
	int fraction = 0, offset_s;
	bool has_date;
	struct tm tm;

	if (!localtime_r(&seconds, &tm))
		return false;
	tm.tm_hour = tm.tm_min = tm.tm_sec = 0;
	has_date = take_day(&text, &tm);
	if (has_date && *text && !take_char(&text, " Tt"))
		return false;
	if ((*text || !has_date) && !take_time(&text, has_date, &tm, &fraction))
		return false;

	tm.tm_isdst = -1;
	if (!*text)
		seconds = mktime(&tm);
	else if (parse_zone(text, &offset_s))
		seconds = timegm(&tm) - offset_s;
	else
		return false;
	*ms = seconds < 0 ? 0 : seconds * 1000ULL + fraction;
	return true;
}

static bool parse_ago(const char *text, uint64_t *ms)
{
	const char *last = strrchr(text, ' ');
	char duration[FORMAT_SIZE];

	if (*text == '-')
		return parse_duration_ms(text + 1, ms);
	if (!last || strcasecmp(last, " ago") || last - text >= FORMAT_SIZE)
		return false;
	snprintf(duration, sizeof(duration), "%.*s", (int)(last - text), text);
	return parse_duration_ms(duration, ms);
}

bool when_parse(const char *text, uint64_t now_ms, uint64_t *ms)
{
	uint64_t ago = 0;
	double seconds;

	if (!strcasecmp(text, "now") || parse_ago(text, &ago)) {
		*ms = ago < now_ms ? now_ms - ago : 0;
		return true;
	}
	if (*text != '@')
		return parse_calendar(text, now_ms, ms);
	if (!parse_real(text + 1, &seconds) ||
	    seconds * 1000 > HISTORY_MAX_TIME)
		return false;
	*ms = llround(seconds * 1000);
	return true;
}

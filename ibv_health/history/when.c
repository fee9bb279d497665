// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Points in time as people type them. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/text.h"
#include "history/format.h"
#include "history/when.h"

static const char *const dates[] = {
	"%04Y-%m-%d",	"%04Y-%-m-%d", "%04Y-%m-%-d",
	"%04Y-%-m-%-d", "%04Y%m%d",    NULL,
};
static const char *const times[] = {
	"%H:%M:%S", "%-H:%M:%S", "%H:%M", "%-H:%M", NULL,
};
/* Allowed only after a date, as alone they could be a year or a number. */
static const char *const times_after_date[] = { "%H%M%S", "%H%M", NULL };

#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* the tables above */

/*
 * Moves past the first format that fits, and returns it. strptime() alone would
 * take 12:5 and 30 February, so the result must print as it was typed.
 */
static const char *take(const char **text, const char *const *formats,
			struct tm *tm)
{
	for (; *formats; formats++) {
		struct tm found = *tm, normal;
		const char *end = strptime(*text, *formats, &found);
		char again[FORMAT_SIZE];

		normal = found;
		normal.tm_sec = 0;
		timegm(&normal);
		normal.tm_sec = found.tm_sec;
		if (end && strftime(again, sizeof(again), *formats, &normal) &&
		    text_after(*text, again) == end) {
			*text = end;
			*tm = found;
			return *formats;
		}
	}
	return NULL;
}

static bool take_time(const char **text, bool has_date, struct tm *tm, int *ms)
{
	const char *format = take(text, times, tm);

	if (!format && has_date)
		format = take(text, times_after_date, tm);
	if (format && strchr(format, 'S') && strspn(*text, ".,") == 1 &&
	    isdigit((unsigned char)(*text)[1]))
		for (int unit = 100; isdigit((unsigned char)*++*text);
		     unit /= 10)
			*ms += unit * (**text - '0');
	return format;
}

/* Z, UTC, +01, +0100 or +01:00, to the end of the text */
static bool parse_zone(const char *text, long *offset_s)
{
	struct tm zone = {};
	const char *end = strptime(text, "%z", &zone);

	*offset_s = zone.tm_gmtoff;
	return text_same_word(text, "Z") || text_same_word(text, "UTC") ||
	       (end && !*end && labs(*offset_s) < 24 * 3600L);
}

static bool take_day(const char **text, struct tm *tm)
{
	const char *today = text_after(*text, "today");
	const char *yesterday = text_after(*text, "yesterday");

	if (!today && !yesterday)
		return take(text, dates, tm);
	tm->tm_mday -= !!yesterday;
	*text = today ?: yesterday;
	return true;
}

/* How to read a time that names no single moment. */
struct ambiguity {
	int days; /* added to today, for a time of day */
	bool later; /* of the two in the hour that the end of summer time repeats */
};

static time_t local_seconds(const struct tm *typed, bool later)
{
	struct tm tm = *typed, other;
	time_t seconds, again;

	tm.tm_isdst = -1;
	seconds = mktime(&tm);
	other = tm;
	other.tm_isdst = !tm.tm_isdst;
	again = mktime(&other);
	if (other.tm_hour == tm.tm_hour && other.tm_min == tm.tm_min &&
	    again >= 0 && (again > seconds) == later)
		return again;
	return seconds;
}

static bool parse_calendar(const char *text, uint64_t now_ms,
			   struct ambiguity ambiguity, uint64_t *ms)
{
	time_t seconds = (time_t)(now_ms / 1000);
	int fraction = 0;
	long offset_s;
	bool has_date;
	struct tm tm;

	if (!localtime_r(&seconds, &tm))
		return false;
	tm.tm_hour = tm.tm_min = tm.tm_sec = 0;
	has_date = take_day(&text, &tm);
	if (has_date && *text && !strchr(" Tt", *text++))
		return false;
	if ((*text || !has_date) && !take_time(&text, has_date, &tm, &fraction))
		return false;

	tm.tm_mday += has_date ? 0 : ambiguity.days;
	if (!*text)
		seconds = local_seconds(&tm, ambiguity.later);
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

static bool parse(const char *text, uint64_t now_ms, struct ambiguity ambiguity,
		  uint64_t *ms)
{
	uint64_t ago = 0;
	double seconds;

	if (!strcasecmp(text, "now") || parse_ago(text, &ago)) {
		*ms = ago < now_ms ? now_ms - ago : 0;
		return true;
	}
	if (*text != '@')
		return parse_calendar(text, now_ms, ambiguity, ms);
	if (!parse_real(text + 1, &seconds) ||
	    seconds * 1000 > HISTORY_MAX_TIME)
		return false;
	*ms = llround(seconds * 1000);
	return true;
}

bool when_parse_start(const char *text, uint64_t now_ms, uint64_t *ms)
{
	return parse(text, now_ms, (struct ambiguity){ 0, false }, ms) &&
	       (*ms <= now_ms ||
		parse(text, now_ms, (struct ambiguity){ -1, false }, ms));
}

bool when_parse_end(const char *text, uint64_t now_ms, struct number start_ms,
		    uint64_t *ms)
{
	uint64_t start = start_ms.value, first, before, after;

	if (!parse(text, now_ms, (struct ambiguity){ 0, true }, ms) ||
	    !parse(text, now_ms, (struct ambiguity){ 0, false }, &first) ||
	    !parse(text, now_ms, (struct ambiguity){ -1, true }, &before) ||
	    !parse(text, now_ms, (struct ambiguity){ 1, true }, &after))
		return false;
	if (start_ms.known ? before >= start && before - start < DAY_MS :
			     first > now_ms)
		*ms = before;
	/* 23:00 to 01:00 passes midnight; 14:00 to 13:00 is a mistake. */
	else if (*ms < start && after >= start && after - start < DAY_MS / 2)
		*ms = after;
	return true;
}

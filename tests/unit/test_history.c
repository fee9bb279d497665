// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Seeded properties of the tracker and the history, and the parser of times. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <ftw.h>
#include <time.h>

#include "history/reader.h"
#include "history/when.h"
#include "history/writer.h"
#include "source/table.h"
#include "../rounds.h"
#include "track/tracker.h"

enum {
	SEEDS = 25,
	SAMPLES = 150,
	DEVICES = 3,
	START_S = 1767607200, /* 2026-01-05T10:00:00Z */
};

static const char *const names[] = {
	"symbol_error", "link_downed", "port_rcv_data",
	"CRC errors",	"a\tb\\x41\n", "\xff,\"",
};

/* What is true of one counter, worked out apart from the tracker. */
struct truth {
	struct number last, delta;
	uint64_t total, read_at, span_ms;
	bool was_away;
};

struct run {
	struct truth truths[SAMPLES + 1][DEVICES][ARRAY_SIZE(names)];
	struct link links[SAMPLES + 1][DEVICES];
	bool present[SAMPLES + 1][DEVICES];
	uint64_t times[SAMPLES + 1];
	size_t events[SAMPLES + 1];
	size_t next;
};

static uint64_t draw(uint64_t below)
{
	return ((uint64_t)random() << 33 ^ (uint64_t)random() << 2 ^ random()) %
	       below;
}

static uint64_t maximum(size_t counter)
{
	return counter == 0 ? 0xffff : counter == 1 ? 0xff : UINT64_MAX;
}

static void move_counter(struct counter *counter, uint64_t max,
			 struct truth *truth, size_t at)
{
	uint64_t last = truth->last.value, value = last, kind = draw(20);
	bool fell;

	if (kind == 0)
		return;
	if (kind == 1)
		value = draw(4) ? draw(max) >> draw(64) : max;
	else if (kind < 10 && last < max)
		value += draw(max - last) >> draw(64);
	counter->reading = number_of(value);
	counter->saturated = counter_is_saturated(counter, true);

	fell = value < last;
	if (truth->last.known && !fell && !truth->was_away && value != max)
		truth->delta = number_of(value - last);
	if (__builtin_add_overflow(truth->total, fell ? value : value - last,
				   &truth->total))
		truth->total = UINT64_MAX;
	truth->last = counter->reading;
	truth->was_away = false;
	truth->span_ms = 1000 * (at - truth->read_at);
	truth->read_at = at;
}

static void add_device(struct run *run, size_t at, size_t index,
		       struct host *host)
{
	struct device *device = vec_push(&host->devices);
	struct port *port = vec_push(&device->ports);
	struct link *link = &run->links[at][index];

	device->id = index;
	device->fresh = true;
	device->name = xasprintf("%zu\\\t", index);
	device->read = READ_DONE;
	port->num = index;
	port->state = link->state = number_if_nonzero(draw(9) ? 4 : draw(4));
	port->rate_mbps = link->rate_mbps =
		number_if_nonzero(draw(9) ? 400000 : draw(9));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		move_counter(counters_add(&port->counters, NULL, names[i],
					  SOURCE_COUNTERS),
			     maximum(i), &run->truths[at][index][i], at);
}

static void make_reading(struct run *run, size_t at, struct host *host)
{
	uint64_t wall_ms = host->wall_ms;

	host_free(host);
	host->start_ms = 1000 * (at + 1);
	host->wall_ms =
		wall_ms + (draw(30) ? 1000 : draw(2 * HOUR_MS) - HOUR_MS);
	run->times[at] = host->wall_ms;
	for (size_t i = 0; i < DEVICES; i++) {
		for (size_t j = 0; at && j < ARRAY_SIZE(names); j++) {
			run->truths[at][i][j] = run->truths[at - 1][i][j];
			run->truths[at][i][j].delta = NUMBER_UNKNOWN;
			run->truths[at][i][j].was_away |=
				!run->present[at - 1][i];
		}
		run->present[at][i] = draw(25);
		if (run->present[at][i])
			add_device(run, at, i, host);
	}
}

static void check(const struct run *run, size_t at, const struct sample *sample,
		  bool totals)
{
	const struct port_sample *ps = sample->ports.at;

	assert_int_equal(sample->time_ms, run->times[at]);
	assert_int_equal(sample->elapsed_ms, 1000);
	for (size_t i = 0; i < DEVICES; i++) {
		if (!run->present[at][i])
			continue;
		assert_true(ps < sample->ports.at + sample->ports.len);
		assert_string_equal(ps->device + 1, "\\\t");
		assert_true(number_is(ps->port, i));
		assert_true(link_same(&ps->link, &run->links[at][i]));
		assert_int_equal(ps->series.len, ARRAY_SIZE(names));
		for (size_t j = 0; j < ARRAY_SIZE(names); j++) {
			const struct truth *truth = &run->truths[at][i][j];
			const struct series *series = &ps->series.at[j];

			assert_string_equal(series->name, names[j]);
			assert_true(number_same(series->reading, truth->last));
			assert_true(number_same(series->delta, truth->delta));
			assert_true(!truth->delta.known ||
				    series_span(ps, series) == truth->span_ms);
			assert_true(!truth->delta.value ||
				    !counter_is_vital(series->info) ||
				    ps->span_ms >= truth->span_ms);
			assert_int_equal(series->saturated,
					 number_is(truth->last, maximum(j)));
			assert_true(!totals || series->total == truth->total);
		}
		ps++;
	}
	assert_int_equal(ps - sample->ports.at, sample->ports.len);
}

static void check_next(struct run *run, const struct sample *sample)
{
	assert_true(++run->next <= SAMPLES);
	check(run, run->next, sample, false);
	assert_int_equal(sample->events.len, run->events[run->next]);
}

/* Hands each sample of a random run to the writer, or else to the text. */
static struct run *generate(unsigned int seed, struct writer *writer,
			    FILE *text)
{
	struct host host = { .wall_ms = START_S * 1000ULL - 50000 };
	struct tracker tracker = { .interval_ms = 1000 };
	struct run *run = xcalloc(1, sizeof(*run));
	struct encoder encoder = {};

	srandom(seed);
	for (size_t at = 0; at <= SAMPLES; at++) {
		make_reading(run, at, &host);
		date_counters(&host, true);
		if (!tracker_update(&tracker, &host))
			continue;
		check(run, at, &tracker.sample, true);
		run->events[at] = tracker.sample.events.len;
		if (writer) {
			writer_add(writer, &tracker.sample);
			continue;
		}
		encode_sample(&encoder, &(struct segment_header){},
			      &tracker.sample, at == 1);
		fwrite(encoder.text.data, 1, encoder.text.len, text);
	}
	encoder_free(&encoder);
	tracker_free(&tracker);
	host_free(&host);
	return run;
}

static int remove_entry(const char *path, const struct stat *st, int type,
			struct FTW *ftw)
{
	return remove(path);
}

static void series_come_back_the_same(void **state)
{
	for (unsigned int seed = 1; seed <= SEEDS; seed++) {
		char *dir = xasprintf("%s/history-XXXXXX",
				      getenv("TMPDIR") ?: "/tmp");
		struct writer writer = { .path = mkdtemp(dir),
					 .max_size = UINT32_MAX };
		struct run *run;

		assert_true(writer_open(&writer));
		run = generate(seed, &writer, NULL);
		for (int sealed = 0; sealed <= 1; sealed++) {
			struct history_reader reader = { .path = dir,
							 .window.until_ms =
								 UINT64_MAX };
			const struct sample *sample;

			assert_true(!sealed || writer_close(&writer));
			run->next = 0;
			assert_int_equal(history_open(&reader), 0);
			while ((sample = history_next(&reader)))
				check_next(run, sample);
			assert_int_equal(reader.samples, SAMPLES);
			assert_int_equal(reader.damaged, 0);
			history_close(&reader);
		}
		assert_int_equal(nftw(dir, remove_entry, 4, FTW_DEPTH), 0);
		free(run);
		free(dir);
	}
}

/* Returns how many samples it had. With a run, each is checked against that. */
static size_t decode_all(struct decoder *decoder, const char *text, size_t len,
			 struct run *run)
{
	size_t samples = 0;

	for (size_t at = 0; at < len && !decoder->error;) {
		at += decode_bytes(decoder, text + at, len - at);
		samples += decoder->has_sample;
		if (run && decoder->has_sample)
			check_next(run, &decoder->sample);
	}
	return samples;
}

static size_t whole_samples(const char *text, size_t len)
{
	size_t count = 0;

	for (const char *line = text, *end;
	     (end = memchr(line, '\n', text + len - line)); line = end + 1)
		count += !strncmp(line, "sample\t", strlen("sample\t"));
	return count;
}

static void a_cut_loses_only_the_sample_that_it_is_in(void **state)
{
	struct strbuf text;
	struct run *run = generate(1, NULL, strbuf_open(&text));

	strbuf_close(&text);
	for (int round = 0; round < 200; round++) {
		struct decoder decoder = {};
		size_t cut = draw(text.len + 1);

		run->next = 0;
		for (size_t at = 0, part; at < cut; at += part) {
			part = 1 + draw(cut - at < 300 ? cut - at : 300);
			decode_all(&decoder, text.text + at, part, run);
			assert_null(decoder.error);
		}
		assert_int_equal(run->next, whole_samples(text.text, cut));
		decoder_free(&decoder);
	}
	free(text.text);
	free(run);
}

static void damage_costs_nothing_before_it(void **state)
{
	struct strbuf text;

	free(generate(2, NULL, strbuf_open(&text)));
	strbuf_close(&text);
	for (int round = 0; round < 1000; round++) {
		size_t at = draw(text.len / 4), taken;
		struct decoder decoder = {};
		char kept = text.text[at];

		text.text[at] = "\0\t\n\\-+09x\xff"[draw(10)];
		taken = decode_all(&decoder, text.text, text.len / 3, NULL);
		assert_true(taken >= whole_samples(text.text, at));
		text.text[at] = kept;
		decoder_free(&decoder);
	}
	free(text.text);
}

static void a_drop_counts_once_however_it_is_seen(void **state)
{
	/* The netdev's count, the state, the device's count; the drops so far. */
	static const int steps[][4] = {
		{ 0, 1, 0, 0 }, { 1, 1, 0, 1 }, { 1, 0, 0, 1 }, { 1, 0, 1, 1 },
		{ 1, 1, 1, 1 }, { 1, 1, 1, 1 }, { 6, 1, 3, 6 }, { 6, 1, 3, 6 },
		{ 6, 1, 3, 6 }, { 6, 1, 3, 6 }, { 6, 1, 4, 7 },
	};
	struct tracker tracker = { .interval_ms = 1000,
				   .lifetimes.flaps_ms = HOUR_MS };
	struct host host = {};
	struct device *device = vec_push(&host.devices);
	struct port *port = vec_push(&device->ports);

	device->fresh = true;
	device->name = xstrdup("rxe0");
	device->read = READ_DONE;
	counters_add(&port->counters, NULL, "netdev_carrier_down_count",
		     SOURCE_NETDEV_COUNTERS);
	counters_add(&port->counters, NULL, "link_downed", SOURCE_HW_COUNTERS);
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		uint64_t drops = 0;

		host.wall_ms = host.end_ms = host.start_ms += 1000;
		port->counters.at[0].reading = number_of(steps[i][0]);
		port->state = number_of(steps[i][1] ? IBV_PORT_ACTIVE :
						      IBV_PORT_DOWN);
		port->phys_state = number_of(steps[i][1] ? PORT_PHYS_LINK_UP :
							   PORT_PHYS_POLLING);
		port->counters.at[1].reading = number_of(steps[i][2]);
		date_counters(&host, true);
		tracker_update(&tracker, &host);
		vec_for_each(drop, &tracker.sample.ports.at->drops)
			drops += drop->count;
		assert_int_equal(drops, steps[i][3]);
	}
	tracker_free(&tracker);
	host_free(&host);
}

static void unknown_counters_go_by_their_names(void **state)
{
	assert_int_equal(counter_info(NULL, "active_qps")->unit, UNIT_GAUGE);
	assert_int_equal(counter_info(NULL, "inactive_qps")->unit, UNIT_EVENTS);
	assert_int_equal(counter_info(NULL, "send_bytes")->unit, UNIT_BYTES);
	assert_int_equal(counter_info(NULL, "a_bytes_b")->unit, UNIT_EVENTS);
	assert_int_equal(counter_info(NULL, "a_packets_64")->unit,
			 UNIT_PACKETS);
	assert_int_equal(counter_info(NULL, "ip4InPkts")->unit, UNIT_PACKETS);
	assert_int_equal(counter_info(NULL, "")->unit, UNIT_EVENTS);
}

static void times_as_people_type_them(void **state)
{
	/* Now is 11:00 in a zone that is an hour ahead, and two in summer. */
	static const struct {
		const char *text;
		int64_t ms_from_now;
	} good[] = {
		{ "now", 0 },
		{ "-10m", -600000 },
		{ "2 hours ago", -7200000 },
		{ "11:05", 300000 - 86400000 },
		{ "today 11:05", 300000 },
		{ "9:00:30", -7170000 },
		{ "today", -39600000 },
		{ "yesterday 11:00", -86400000 },
		{ "2026-01-05", -39600000 },
		{ "2026-01-05 11:01", 60000 },
		{ "2026-01-05T10:00:01.25Z", 1250 },
		{ "2026-01-05T04:30:00-05:30", 0 },
		{ "2026-01-05 12:00 +0200", 0 },
		{ "20260105T100002Z", 2000 },
		{ "2026-1-5 9:00", -7200000 },
		{ "20260105t1101", 60000 },
		{ "2026-01-05 09:59:60,5 utc", 500 },
		{ "2026-07-05 12:00", 181 * 86400000LL },
		{ "@1767607200.5", 500 },
		{ "1960-01-01", -START_S * 1000LL },
	};
	static const char *const bad[] = {
		"",
		"10m",
		"-",
		"24:00",
		"12:60",
		"12:5",
		"1405",
		"201512",
		"26-01-05",
		"11:00.5",
		"2026-02-30",
		"2026-13-01",
		"@1e99",
		"11:00 soon",
		"2026-01-05T10:00+1",
		"2026-01-05x",
		"todayx",
		"11:00:00.",
	};
	const uint64_t now = START_S * 1000ULL;
	uint64_t ms;

	setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
	tzset();
	for (size_t i = 0; i < ARRAY_SIZE(good); i++)
		if (!when_parse_start(good[i].text, now, &ms) ||
		    ms != now + good[i].ms_from_now)
			fail_msg("'%s' is misread", good[i].text);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		if (when_parse_start(bad[i], now, &ms))
			fail_msg("'%s' is accepted", bad[i]);
}

static void windows_across_midnight_and_summer_time(void **state)
{
	/* Now, since and until as typed; then since and until as meant. */
	static const char *const cases[][5] = {
		{ "2026-01-05 00:05", "23:50", "00:03", "2026-01-04 23:50",
		  "2026-01-05 00:03" },
		{ "2026-01-05 00:05", "23:50", "23:55", "2026-01-04 23:50",
		  "2026-01-04 23:55" },
		{ "2026-01-05 23:55", "23:50", "00:10", "2026-01-05 23:50",
		  "2026-01-06 00:10" },
		{ "2026-01-05 23:52", "23:50", "23:55", "2026-01-05 23:50",
		  "2026-01-05 23:55" },
		{ "2026-01-05 15:00", "14:00", "13:00", "2026-01-05 14:00",
		  "2026-01-05 13:00" },
		{ "2026-01-05 12:00", "-72h", "18:00", "2026-01-02 12:00",
		  "2026-01-05 18:00" },
		{ "2026-10-25 09:00", "02:15", "02:30", "2026-10-25T00:15Z",
		  "2026-10-25T01:30Z" },
		{ "2026-10-25T01:10Z", "02:15", "now", "2026-10-25T00:15Z",
		  "2026-10-25T01:10Z" },
		{ "2026-03-29 09:00", "01:59", "03:01", "2026-03-29T00:59Z",
		  "2026-03-29T01:01Z" },
	};

	setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
	tzset();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		uint64_t now, since, until, expected;

		assert_true(when_parse_start(cases[i][0], 0, &now));
		assert_true(when_parse_start(cases[i][1], now, &since));
		assert_true(when_parse_end(cases[i][2], now, number_of(since),
					   &until));
		assert_true(when_parse_start(cases[i][3], 0, &expected));
		assert_int_equal(since, expected);
		assert_true(when_parse_start(cases[i][4], 0, &expected));
		assert_int_equal(until, expected);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(series_come_back_the_same),
		cmocka_unit_test(a_cut_loses_only_the_sample_that_it_is_in),
		cmocka_unit_test(damage_costs_nothing_before_it),
		cmocka_unit_test(a_drop_counts_once_however_it_is_seen),
		cmocka_unit_test(unknown_counters_go_by_their_names),
		cmocka_unit_test(times_as_people_type_them),
		cmocka_unit_test(windows_across_midnight_and_summer_time),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

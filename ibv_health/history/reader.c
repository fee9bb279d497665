// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads a history directory in the order of recording, even as it is written. */
#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/diag.h"
#include "base/file.h"
#include "base/progress.h"
#include "base/text.h"
#include "history/gap.h"
#include "history/reader.h"
#include "history/stream.h"

enum {
	/* Consecutive samples meet more closely than this. */
	GAP_MS = 1000,
	/* A sample that is due may still be in the making for so long. */
	LATE_MS = 2000,
	/* A shorter read shows no progress. */
	PATIENCE_MS = 500,
};

static bool is_wanted(const struct window *window,
		      const struct segment *segment)
{
	return segment->start_ms <= window->until_ms &&
	       segment->start_ms / HOUR_MS >= window->since_ms / HOUR_MS;
}

static void take_ports(struct port_samples *to, struct port_samples *from)
{
	port_samples_free(to);
	*to = *from;
	*from = (struct port_samples){};
}

static void note_boot(struct history_reader *reader,
		      const struct sample *sample)
{
	xreplace(&reader->boot_id, sample_boot_id(sample));
}

/* Sets whether it is the file of who ran what. */
static struct stream *open_stream(const struct history_reader *reader,
				  const struct segment *segment,
				  bool *is_holders)
{
	struct segment plain = { segment->number, segment->start_ms,
				 SEGMENT_PLAIN };
	struct stream *stream;

	*is_holders = false;
	if (!reader->holders_only)
		return stream_open(reader->dir, segment);
	if (reader->holders_dir >= 0) {
		stream = stream_open(reader->holders_dir, &plain);
		*is_holders = !stream->err;
		if (*is_holders)
			return stream;
		stream_close(stream);
	}
	return stream_open(reader->dir, &plain);
}

/* Reads the end of the segment before, which is needed only to date a gap. */
static void recall_previous(struct history_reader *reader)
{
	struct stream *stream;
	bool is_holders;

	if (reader->next < 2)
		return;
	stream = open_stream(reader, &reader->segments.at[reader->next - 2],
			     &is_holders);
	while (stream_next(stream))
		reader->last_ms = stream->decoder.sample.time_ms;
	note_boot(reader, &stream->decoder.sample);
	if (!stream->fault)
		take_ports(&reader->last_ports, &stream->decoder.sample.ports);
	stream_close(stream);
}

static void put_gap_first(struct events *events, uint64_t from_ms,
			  uint64_t to_ms)
{
	struct event gap;

	events_add_gap(events, from_ms, to_ms);
	gap = events->at[events->len - 1];
	memmove(events->at + 1, events->at, (events->len - 1) * sizeof(gap));
	events->at[0] = gap;
}

static void note_gap(struct history_reader *reader, struct decoder *decoder)
{
	struct sample *sample = &decoder->sample;
	uint64_t start = sample_start(sample), from = reader->last_ms;
	bool apart = start > from + GAP_MS &&
		     !events_find(&sample->events, EVENT_CLOCK_STEP);

	if (!reader->has_last) {
		from = reader->window.has_since ? reader->window.since_ms :
						  start;
		apart = start > from + GAP_MS;
		if (decoder->after_gap || apart)
			recall_previous(reader);
	}
	if (!decoder->after_gap && !apart)
		return;
	if (reader->boot_id && sample_boot_id(sample) &&
	    strcmp(reader->boot_id, sample_boot_id(sample)))
		events_add(&sample->events, EVENT_REBOOT, sample->time_ms, NULL,
			   NUMBER_UNKNOWN, "the host restarted during the gap");
	gap_add_changes(sample, decoder->before_gap.len ? &decoder->before_gap :
							  &reader->last_ports);
	from = MAX(from, reader->window.since_ms);
	if (start > from && (apart || reader->has_last))
		put_gap_first(&sample->events, from, start);
}

static void note_fault(struct history_reader *reader,
		       const struct stream *stream, bool is_holders)
{
	if (stream->err == EACCES) {
		reader->denied += !is_holders;
		return;
	}
	reader->damaged += !!stream->fault;
	if (stream->fault && !reader->quiet)
		diag("skipping %s %s%s/%s: %s",
		     stream->decoder.sample.time_ms &&
				     reader->samples > reader->samples_before ?
			     "the rest of the damaged segment" :
		     stream->fd < 0 ? "the unreadable segment" :
				      "the damaged segment",
		     reader->path, is_holders ? "/" HOLDERS_DIR : "",
		     segment_name(&stream->segment, stream->segment.form),
		     stream->fault);
}

static void close_streams(struct history_reader *reader)
{
	if (reader->stream)
		stream_close(reader->stream);
	if (reader->companion.stream)
		stream_close(reader->companion.stream);
	reader->stream = NULL;
	reader->companion = (struct companion){};
}

static void end_stream(struct history_reader *reader)
{
	struct stream *stream = reader->stream;

	note_fault(reader, stream, reader->is_holders);
	if (reader->companion.stream)
		note_fault(reader, reader->companion.stream, true);
	if (stream->decoder.sample.time_ms &&
	    stream->decoder.sample.time_ms == reader->last_ms)
		take_ports(&reader->last_ports, &stream->decoder.sample.ports);
	close_streams(reader);
}

size_t history_segments_left(const struct history_reader *reader)
{
	size_t left = 0;

	for (size_t i = reader->next; i < reader->segments.len; i++)
		left += is_wanted(&reader->window, &reader->segments.at[i]);
	return left;
}

/* At the other end of a pipe may be a pager, which has the terminal. */
static void show_progress(struct history_reader *reader)
{
	struct stat out;

	if (!reader->opened++)
		reader->patient_until = deadline_after(PATIENCE_MS);
	else if (!deadline_left(reader->patient_until) &&
		 !fstat(STDOUT_FILENO, &out) && !S_ISFIFO(out.st_mode))
		progress_show("Reading the history: part %zu of %zu",
			      reader->opened,
			      reader->opened + history_segments_left(reader));
}

static bool next_stream(struct history_reader *reader)
{
	while (reader->next < reader->segments.len) {
		const struct segment *segment =
			&reader->segments.at[reader->next++];

		if (is_wanted(&reader->window, segment)) {
			show_progress(reader);
			reader->stream = open_stream(reader, segment,
						     &reader->is_holders);
			reader->samples_before = reader->samples;
			return true;
		}
	}
	return false;
}

/* The recorder makes that file before it writes the segment's first sample. */
static void add_holders(struct history_reader *reader, struct sample *sample,
			bool inside)
{
	struct companion *companion = &reader->companion;
	struct segment plain = reader->stream->segment;
	int err = reader->holders_err;

	plain.form = SEGMENT_PLAIN;
	if (!err && !companion->stream)
		companion->stream = stream_open(reader->holders_dir, &plain);
	err = err ?: companion->stream->err;
	if (!err)
		companion_merge(companion, sample);
	reader->lacks_holders |= inside && err;
	reader->holders_denied |= inside && err == EACCES;
}

struct sample *history_next(struct history_reader *reader)
{
	while (reader->stream || next_stream(reader)) {
		struct decoder *decoder = &reader->stream->decoder;
		struct sample *sample = &decoder->sample;
		bool more = stream_next(reader->stream), inside;

		if (decoder->host && !reader->host)
			reader->host = xstrdup(decoder->host);
		if (!more || sample->time_ms > reader->window.until_ms) {
			/* That interval covers the window's end. */
			if (more && !decoder->after_gap && reader->has_last &&
			    sample_start(sample) <= reader->last_ms + GAP_MS)
				reader->last_ms = reader->window.until_ms;
			end_stream(reader);
			continue;
		}
		inside = sample->time_ms >= reader->window.since_ms;
		if (inside)
			note_gap(reader, decoder);
		if (decoder->is_apart)
			add_holders(reader, sample, inside);
		if (sample->facts_changed)
			note_boot(reader, sample);
		port_samples_free(&reader->last_ports);
		port_samples_free(&decoder->before_gap);
		reader->last_ms = sample->time_ms;
		reader->interval_ms =
			decoder->interval_ms ?: sample->elapsed_ms;
		reader->has_last = true;
		if (inside) {
			sample->facts_changed |= !reader->samples++;
			return sample;
		}
	}
	return NULL;
}

void history_add_last_gap(const struct history_reader *reader,
			  struct events *events)
{
	const struct window *window = &reader->window;
	uint64_t end = MIN(window->until_ms, window->now_ms);
	uint64_t from = MAX(reader->last_ms, window->since_ms);

	if (!window->has_since && !(window->has_until && reader->has_last))
		return;
	if (end > from &&
	    end - reader->last_ms > 2 * reader->interval_ms + LATE_MS)
		events_add_gap(events, from, end);
}

char *history_host(const struct history_reader *reader)
{
	struct stream *stream;
	bool is_holders;
	char *host;

	if (reader->host || !reader->segments.len)
		return xstrdup(reader->host);
	stream = open_stream(reader,
			     &reader->segments.at[reader->segments.len - 1],
			     &is_holders);
	stream_next(stream);
	host = xstrdup(stream->decoder.host);
	stream_close(stream);
	return host;
}

int history_open(struct history_reader *reader)
{
	struct segments *all = &reader->segments;
	size_t kept = 0;
	int err;

	reader->holders_dir = -1;
	reader->dir = open(reader->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (reader->dir < 0)
		return errno;
	reader->holders_dir = openat(reader->dir, HOLDERS_DIR,
				     O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	reader->holders_err = reader->holders_dir < 0 ? errno : 0;
	err = segments_list(reader->dir, all);
	/* They may be kept for longer than their segments. */
	if (!err && reader->holders_only && reader->holders_dir >= 0)
		segments_list(reader->holders_dir, all);
	vec_for_each(segment, all)
		if (segment->form != SEGMENT_SEALING &&
		    !(kept && segment_same(&all->at[kept - 1], segment)))
			all->at[kept++] = *segment;
	all->len = kept;
	return err;
}

void history_close(struct history_reader *reader)
{
	if (reader->opened > 1)
		progress_clear();
	close_streams(reader);
	file_close(&reader->dir);
	file_close(&reader->holders_dir);
	free(reader->boot_id);
	vec_free(&reader->segments);
	port_samples_free(&reader->last_ports);
	free(reader->host);
}

char *history_what_is_denied(const struct history_reader *reader)
{
	if (reader->denied)
		return xasprintf(
			"who ran what is left out, and with it %zu older segment%s: " WHO_READS_HOLDERS
			" may read that",
			reader->denied, plural(reader->denied));
	return reader->holders_denied ?
		       xstrdup("who ran what is left out: " WHO_READS_HOLDERS
			       " may read that") :
		       NULL;
}

void history_add_limits(const struct history_reader *reader,
			struct strings *limits)
{
	char *denied = history_what_is_denied(reader);

	if (reader->damaged)
		strings_add(limits,
			    xstrdup("a part of its history is damaged"));
	if (denied)
		strings_add(limits, denied);
	else if (reader->lacks_holders)
		strings_add(
			limits,
			xstrdup("who ran what is not on record for all of that time"));
}

char *history_why_empty(const struct history_reader *reader, int err,
			bool *failed)
{
	*failed = err || !reader->segments.len ||
		  (!reader->samples && (reader->damaged || reader->denied));
	if (err)
		return xasprintf(
			"cannot read the history in %s: %s%s", reader->path,
			strerror(err),
			err == ENOENT ? "; ibv_health record makes it" : "");
	if (!reader->segments.len)
		return xasprintf(
			"there is no history in %s; ibv_health record makes it",
			reader->path);
	if (reader->samples)
		return NULL;
	return xasprintf("%s has no sample%s", reader->path,
			 reader->denied	 ? " that this user may read" :
			 reader->damaged ? " that can be read" :
					   " of that time");
}

char *history_host_label(const struct history_reader *reader)
{
	char *host = history_host(reader);
	struct utsname own;

	if (host)
		return host;
	return xstrdup(strcmp(reader->path, HISTORY_DIR) || uname(&own) ?
			       reader->path :
			       own.nodename);
}

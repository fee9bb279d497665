// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads a history directory in the order of recording, even as it is written. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include "base/diag.h"
#include "history/format.h"
#include "history/reader.h"
#include "history/segment.h"

enum {
	CHUNK = 65536,
	/* Consecutive samples meet more closely than this. */
	GAP_MS = 1000,
};

struct scan {
	const struct history_query *query;
	struct history_result *result;
	int dir;
	uint64_t last_ms;
	bool stopped;
};

static void note_gap(const struct scan *scan, struct decoder *decoder)
{
	struct events *events = &decoder->sample.events;
	const struct sample *sample = &decoder->sample;
	uint64_t start = sample->time_ms - sample->elapsed_ms;
	struct event gap;

	if (!scan->result->samples || sample->elapsed_ms > sample->time_ms ||
	    start <= scan->last_ms)
		return;
	if (!decoder->after_gap && (start - scan->last_ms <= GAP_MS ||
				    events_find(events, EVENT_CLOCK_STEP)))
		return;
	events_add_gap(events, scan->last_ms, start);
	gap = events->at[events->len - 1];
	memmove(events->at + 1, events->at, (events->len - 1) * sizeof(gap));
	events->at[0] = gap;
}

static bool take_sample(void *context, struct decoder *decoder)
{
	struct scan *scan = context;
	const struct history_query *query = scan->query;
	uint64_t time_ms = decoder->sample.time_ms;

	if (time_ms < query->since_ms)
		return true;
	if (time_ms > query->until_ms)
		return false;
	note_gap(scan, decoder);
	scan->last_ms = time_ms;
	scan->result->samples++;
	scan->stopped =
		!query->take(query->context, &decoder->sample, decoder->host);
	return !scan->stopped;
}

/* These two return what is wrong with the file, or NULL. */
static const char *read_plain(int fd, struct decoder *decoder)
{
	char chunk[CHUNK];
	ssize_t got;

	while ((got = read(fd, chunk, sizeof(chunk))) > 0 &&
	       decode_bytes(decoder, chunk, got))
		;
	return got < 0 ? strerror(errno) : decoder->error;
}

/* With no decoder it only checks the file. */
static const char *read_sealed(int fd, struct decoder *decoder)
{
	ZSTD_DCtx *zstd = ZSTD_createDCtx();
	char packed[CHUNK], plain[CHUNK];
	ZSTD_inBuffer in = { packed, 0, 0 };
	const char *fault = NULL;
	size_t missing = 1;
	bool drained = true;
	off_t offset = 0;

	if (!zstd)
		return strerror(ENOMEM);
	while (!fault) {
		ZSTD_outBuffer out = { plain, sizeof(plain), 0 };

		if (in.pos == in.size && drained) {
			ssize_t got = pread(fd, packed, sizeof(packed), offset);

			if (got < 0 || (!got && missing))
				fault = got ? strerror(errno) :
					      "it is cut short";
			if (got <= 0)
				break;
			in = (ZSTD_inBuffer){ packed, got, 0 };
			offset += got;
		}
		missing = ZSTD_decompressStream(zstd, &out, &in);
		drained = out.pos < out.size || !missing;
		if (ZSTD_isError(missing)) {
			fault = ZSTD_getErrorName(missing);
		} else if (decoder && !decode_bytes(decoder, plain, out.pos)) {
			fault = decoder->error;
			break;
		}
	}
	ZSTD_freeDCtx(zstd);
	return fault;
}

static int open_segment(int dir, const struct segment *segment)
{
	return openat(dir, segment_name(segment, segment->form),
		      O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

static void read_segment(struct scan *scan, struct segment segment)
{
	struct decoder decoder = { .take = take_sample, .context = scan };
	uint64_t samples = scan->result->samples;
	int fd = open_segment(scan->dir, &segment);
	const char *fault;

	/* The recorder may have sealed or removed it since it was listed. */
	if (fd < 0 && errno == ENOENT) {
		segment.form = SEGMENT_SEALED;
		fd = open_segment(scan->dir, &segment);
	}
	if (fd < 0)
		fault = errno == ENOENT ? NULL : strerror(errno);
	else if (segment.form == SEGMENT_PLAIN)
		fault = read_plain(fd, &decoder);
	else /* The checksum is at the end, and no wrong number may be shown. */
		fault = read_sealed(fd, NULL) ?: read_sealed(fd, &decoder);

	scan->result->damaged += !!fault;
	if (fault && !scan->query->quiet)
		diag("skipping %s %s/%s: %s",
		     scan->result->samples > samples ?
			     "the rest of the damaged segment" :
		     fd < 0 ? "the unreadable segment" :
			      "the damaged segment",
		     scan->query->path, segment_name(&segment, segment.form),
		     fault);
	if (fd >= 0)
		close(fd);
	decoder_free(&decoder);
}

static bool is_wanted(const struct history_query *query,
		      const struct segment *segment)
{
	return segment->start_ms <= query->until_ms &&
	       segment->start_ms / HOUR_MS >= query->since_ms / HOUR_MS;
}

int history_read(const struct history_query *query,
		 struct history_result *result)
{
	struct scan scan = { .query = query, .result = result };
	struct segments segments = {};
	int err;

	memset(result, 0, sizeof(*result));
	scan.dir = open(query->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (scan.dir < 0)
		return errno;
	err = segments_list(scan.dir, &segments);
	vec_for_each(segment, &segments) {
		if (segment->form == SEGMENT_SEALING ||
		    (segment > segments.at &&
		     segment_same(segment - 1, segment)))
			continue;
		result->segments++;
		if (!scan.stopped && is_wanted(query, segment))
			read_segment(&scan, *segment);
	}
	vec_free(&segments);
	close(scan.dir);
	return err;
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The samples of one segment's file, plain or sealed, one after another. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "history/stream.h"

static size_t read_chunk(struct stream *stream, char *chunk)
{
	ssize_t got = pread(stream->fd, chunk, STREAM_CHUNK, stream->offset);

	if (got < 0) {
		stream->fault = strerror(errno);
		return 0;
	}
	stream->offset += got;
	return got;
}

/* Puts the next text, which may be none, in stream->plain. False at the end. */
static bool refill(struct stream *stream)
{
	ZSTD_outBuffer out = { stream->plain, STREAM_CHUNK, 0 };
	size_t missing;

	stream->pos = stream->len = 0;
	if (stream->fault || stream->fd < 0)
		return false;
	if (!stream->zstd)
		return (stream->len = read_chunk(stream, stream->plain));
	if (stream->in.pos == stream->in.size && stream->drained) {
		stream->in.size = read_chunk(stream, stream->packed);
		stream->in.pos = 0;
		if (!stream->in.size && !stream->fault && stream->in_frame)
			stream->fault = "it is cut short";
		if (!stream->in.size)
			return false;
	}
	missing = ZSTD_decompressStream(stream->zstd, &out, &stream->in);
	if (ZSTD_isError(missing)) {
		stream->fault = ZSTD_getErrorName(missing);
		return false;
	}
	stream->in_frame = missing;
	stream->drained = out.pos < out.size || !missing;
	stream->len = out.pos;
	return true;
}

/* The checksum is at the end, and no wrong number may be shown. */
static void verify(struct stream *stream)
{
	while (refill(stream))
		;
	stream->offset = 0;
}

static int open_segment(int dir, const struct segment *segment)
{
	return openat(dir, segment_name(segment, segment->form),
		      O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

static struct stream *open_unverified(int dir, const struct segment *segment)
{
	struct stream *stream = xcalloc(1, sizeof(*stream));

	stream->segment = *segment;
	stream->fd = open_segment(dir, segment);
	/* The recorder may have sealed or removed it since it was listed. */
	if (stream->fd < 0 && errno == ENOENT) {
		stream->segment.form = SEGMENT_SEALED;
		stream->fd = open_segment(dir, &stream->segment);
	}
	if (stream->fd < 0) {
		stream->err = errno;
		stream->fault = errno == ENOENT ? NULL : strerror(errno);
	} else if (stream->segment.form == SEGMENT_SEALED) {
		stream->zstd = ZSTD_createDCtx();
		if (!stream->zstd)
			die("out of memory");
		stream->in.src = stream->packed;
		stream->drained = stream->in_frame = true;
	}
	return stream;
}

struct stream *stream_open(int dir, const struct segment *segment)
{
	struct stream *stream = open_unverified(dir, segment);

	if (stream->zstd)
		verify(stream);
	return stream;
}

bool stream_is_apart(int dir, const struct segment *segment)
{
	struct stream *stream = open_unverified(dir, segment);
	bool apart;

	stream_next(stream);
	apart = stream->decoder.is_apart;
	stream_close(stream);
	return apart;
}

bool stream_next(struct stream *stream)
{
	struct decoder *decoder = &stream->decoder;

	do {
		stream->pos +=
			decode_bytes(decoder, stream->plain + stream->pos,
				     stream->len - stream->pos);
		stream->fault = stream->fault ?: decoder->error;
	} while (!decoder->has_sample && refill(stream));
	return decoder->has_sample;
}

void stream_close(struct stream *stream)
{
	if (stream->fd >= 0)
		close(stream->fd);
	ZSTD_freeDCtx(stream->zstd);
	decoder_free(&stream->decoder);
	free(stream);
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Names, lists and seals the files of a history directory. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zstd.h>

#include "base/file.h"
#include "history/segment.h"

#define PREFIX "ibv_health-"
#define TIME_FORMAT "%Y%m%dT%H%M%SZ"
#define CHUNK 32768

static const char *const suffixes[] = {
	[SEGMENT_SEALED] = ".tsv.zst",
	[SEGMENT_PLAIN] = ".tsv",
	[SEGMENT_SEALING] = ".tsv.zst.part",
};

const char *segment_name_into(char *buf, const struct segment *segment,
			      enum segment_form form)
{
	time_t seconds = (time_t)(segment->start_ms / 1000);
	char stamp[24] = "";
	struct tm tm;

	if (gmtime_r(&seconds, &tm))
		strftime(stamp, sizeof(stamp), TIME_FORMAT, &tm);
	snprintf(buf, SEGMENT_NAME_SIZE, PREFIX "%08" PRIu64 "-%s%s",
		 segment->number, stamp, suffixes[form]);
	return buf;
}

static bool parse_name(const char *name, struct segment *segment)
{
	struct tm tm = {};
	time_t seconds;
	char *rest;

	if (strncmp(name, PREFIX, strlen(PREFIX)))
		return false;
	segment->number = strtoull(name + strlen(PREFIX), &rest, 10);
	rest = strptime(rest, "-" TIME_FORMAT, &tm);
	seconds = timegm(&tm);
	if (!rest || seconds < 0 || segment->number > INT64_MAX)
		return false;
	segment->start_ms = seconds * 1000ULL;
	for (segment->form = 0; segment->form < ARRAY_SIZE(suffixes);
	     segment->form++)
		if (!strcmp(rest, suffixes[segment->form]))
			return !strcmp(name,
				       segment_name(segment, segment->form));
	return false;
}

static bool is_regular(int dir, const struct dirent *entry)
{
	struct stat st;

	if (entry->d_type != DT_UNKNOWN)
		return entry->d_type == DT_REG;
	return !fstatat(dir, entry->d_name, &st, AT_SYMLINK_NOFOLLOW) &&
	       S_ISREG(st.st_mode);
}

static int compare_segments(const void *a, const void *b)
{
	const struct segment *x = a, *y = b;

	if (x->number != y->number)
		return x->number < y->number ? -1 : 1;
	if (x->start_ms != y->start_ms)
		return x->start_ms < y->start_ms ? -1 : 1;
	return (int)x->form - (int)y->form;
}

int segments_list(int dir, struct segments *segments)
{
	int fd = openat(dir, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC), err;
	DIR *stream = fd < 0 ? NULL : fdopendir(fd);
	struct segment segment;
	struct dirent *entry;

	if (!stream) {
		err = errno;
		if (fd >= 0)
			close(fd);
		return err;
	}
	while (errno = 0, entry = readdir(stream))
		if (parse_name(entry->d_name, &segment) &&
		    is_regular(dir, entry))
			*vec_push(segments) = segment;
	err = errno;
	closedir(stream);
	vec_sort(segments, compare_segments);
	return err;
}

bool segment_same(const struct segment *a, const struct segment *b)
{
	return a->number == b->number && a->start_ms == b->start_ms;
}

/* Where the last whole line ends: a torn one would run into the next file's. */
static int find_end(int fd, off_t *end)
{
	char chunk[CHUNK];

	for (*end = lseek(fd, 0, SEEK_END); *end > 0;) {
		size_t len = *end < CHUNK ? *end : CHUNK;
		const char *newline;

		*end -= (off_t)len;
		if (pread(fd, chunk, len, *end) != (ssize_t)len)
			return EIO;
		newline = memrchr(chunk, '\n', len);
		if (newline) {
			*end += newline + 1 - chunk;
			break;
		}
	}
	return *end < 0 ? EIO : 0;
}

static int compress_chunk(ZSTD_CCtx *zstd, ZSTD_inBuffer *in, bool last, int to)
{
	char packed[CHUNK];
	size_t left;
	int err;

	do {
		ZSTD_outBuffer out = { packed, sizeof(packed), 0 };

		left = ZSTD_compressStream2(
			zstd, &out, in, last ? ZSTD_e_end : ZSTD_e_continue);
		err = ZSTD_isError(left) ? ENOMEM :
					   file_write_all(to, packed, out.pos);
	} while (!err && (last ? left : in->pos < in->size));
	return err;
}

struct plain_file {
	int fd;
	off_t end;
};

static int compress(void *file, int to)
{
	const int from = ((struct plain_file *)file)->fd;
	const off_t end = ((struct plain_file *)file)->end;
	ZSTD_CCtx *zstd = ZSTD_createCCtx();
	char plain[CHUNK];
	int err = 0;

	if (!zstd)
		return ENOMEM;
	/* Noise has no long or far matches; looking for them only costs memory. */
	ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, 1);
	ZSTD_CCtx_setParameter(zstd, ZSTD_c_windowLog, 14);
	ZSTD_CCtx_setParameter(zstd, ZSTD_c_minMatch, 7);
	ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
	for (off_t at = 0; !err && at < end; at += CHUNK) {
		ZSTD_inBuffer in = { plain, end - at < CHUNK ? end - at : CHUNK,
				     0 };

		if (pread(from, plain, in.size, at) != (ssize_t)in.size)
			err = EIO;
		else
			err = compress_chunk(zstd, &in, at + CHUNK >= end, to);
	}
	ZSTD_freeCCtx(zstd);
	return err;
}

int segment_seal(int dir, const struct segment *segment)
{
	const char *plain = segment_name(segment, SEGMENT_PLAIN);
	int from = openat(dir, plain,
			  O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat st;
	off_t end = 0;
	int err;

	if (from < 0)
		return errno;
	err = fstat(from, &st) ? errno : find_end(from, &end);
	if (!err && end)
		err = file_replace_synced(dir,
					  segment_name(segment, SEGMENT_SEALED),
					  st.st_mode & 0666, compress,
					  &(struct plain_file){ from, end });
	close(from);
	if (!err && unlinkat(dir, plain, 0))
		err = errno;
	return err;
}

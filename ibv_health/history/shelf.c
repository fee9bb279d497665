// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A directory of segments' files that stays within a size. */
#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diag.h"
#include "history/shelf.h"
#include "history/stream.h"

uint64_t shelf_last_number(const struct shelf *shelf)
{
	struct segments segments = {};
	uint64_t number;

	segments_list(shelf->dir, &segments);
	number = segments.len ? segments.at[segments.len - 1].number : 0;
	vec_free(&segments);
	return number;
}

void shelf_seal(const struct shelf *shelf, uint64_t before, bool quiet)
{
	struct segments segments = {};

	segments_list(shelf->dir, &segments);
	vec_for_each(segment, &segments)
		if (segment->form == SEGMENT_SEALING)
			unlinkat(shelf->dir,
				 segment_name(segment, segment->form), 0);
	vec_for_each(segment, &segments) {
		const char *name = segment_name(segment, segment->form);
		int err = 0;

		if (segment->form != SEGMENT_PLAIN || segment->number >= before)
			continue;
		if (segment > segments.at && segment_same(segment - 1, segment))
			unlinkat(shelf->dir, name, 0);
		else
			err = segment_seal(shelf->dir, segment);
		/* Someone may be removing the whole history. */
		if (err && err != ENOENT && !quiet)
			diag("cannot compress %s/%s, which stays as it is: %s",
			     shelf->path, name, strerror(err));
	}
	vec_free(&segments);
}

static bool look_at(const struct shelf *shelf, const struct segment *segment,
		    struct stat *st)
{
	return !fstatat(shelf->dir, segment_name(segment, segment->form), st,
			AT_SYMLINK_NOFOLLOW);
}

static uint64_t size_of(const struct shelf *shelf,
			const struct segment *segment)
{
	struct stat st;

	return look_at(shelf, segment, &st) ?
		       MAX((uint64_t)st.st_size, shelf->least_size) :
		       0;
}

/* While it is sealed, the open segment needs up to half as much again. */
bool shelf_is_over(const struct shelf *shelf, uint64_t open_size)
{
	return shelf->others_size &&
	       shelf->others_size + open_size + open_size / 2 > shelf->max_size;
}

void shelf_make_room(struct shelf *shelf, uint64_t open_size)
{
	struct segments segments = {};

	segments_list(shelf->dir, &segments);
	if (segments.len)
		segments.len--;
	shelf->others_size = 0;
	vec_for_each(segment, &segments)
		shelf->others_size += size_of(shelf, segment);
	vec_for_each(segment, &segments) {
		uint64_t size;

		if (!shelf_is_over(shelf, open_size))
			break;
		size = size_of(shelf, segment);
		if (!unlinkat(shelf->dir, segment_name(segment, segment->form),
			      0))
			shelf->others_size -= size;
	}
	vec_free(&segments);
}

/* What lies beyond damage is not known, and so may. */
static bool may_name_users(const struct shelf *shelf,
			   const struct segment *segment)
{
	struct stream *stream;
	bool may;

	if (stream_is_apart(shelf->dir, segment))
		return false;
	stream = stream_open(shelf->dir, segment);
	while (!stream->decoder.names_users && stream_next(stream))
		;
	may = stream->decoder.names_users || stream->fault ||
	      stream->decoder.line_len;
	stream_close(stream);
	return may;
}

void shelf_restrict_old(const struct shelf *shelf)
{
	struct segments segments = {};

	segments_list(shelf->dir, &segments);
	vec_for_each(segment, &segments) {
		const char *name = segment_name(segment, segment->form);
		struct stat st;
		int fd;

		if (segment->form == SEGMENT_SEALING ||
		    !look_at(shelf, segment, &st) || !(st.st_mode & S_IROTH) ||
		    !st.st_size || !may_name_users(shelf, segment))
			continue;
		fd = openat(shelf->dir, name,
			    O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
		if ((fd < 0 || fchmod(fd, st.st_mode & 0770)) &&
		    errno != ENOENT)
			diag("%s/%s names users, and everyone can still read it: %s",
			     shelf->path, name, strerror(errno));
		if (fd >= 0)
			close(fd);
	}
	vec_free(&segments);
}

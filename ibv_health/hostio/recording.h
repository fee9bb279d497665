/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Turns the results of hostfs's calls into entries of the journal. While that
 * is off, each does nothing.
 */
#ifndef IBV_HEALTH_HOSTIO_RECORDING_H
#define IBV_HEALTH_HOSTIO_RECORDING_H

#include "hostio/hostdir.h"
#include "hostio/journal.h"
#include "hostio/placeholder.h"

struct journal_record *note_entry(enum journal_kind kind,
				  const struct hostdir *parent,
				  const char *name, const char *data,
				  size_t len);
struct journal_record *note_placeholder(enum journal_kind kind,
					const struct hostdir *parent,
					const char *name,
					const struct placeholder *what);
/* Goes before a read, and is cancelled when that returns. */
struct journal_record *note_stuck(const struct hostdir *parent,
				  const char *name);

/* Each notes the data or the error, and returns err. */
int note_result(enum journal_kind kind, const struct hostdir *parent,
		const char *name, int err, const char *data, size_t len);
int note_value(const struct hostdir *parent, const char *name, int err,
	       const char *value);

#endif

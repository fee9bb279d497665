// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Notes what hostfs reads, in memory that is shared with child processes. */
#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "hostio/journal.h"

#define JOURNAL_SIZE ((size_t)JOURNAL_MAX_MIB << 20)

struct journal_record {
	/* Setting it claims the room, so a writer that dies leaves no hole. */
	atomic_uint size;
	atomic_uint valid;
	uint32_t kind, len;
	char text[]; /* the path and the data, each with a NUL */
};

static struct journal {
	atomic_uint hint; /* the start of a record at or before the end */
	atomic_uint full;
	char records[];
} * journal;
static bool on;

int journal_start(void)
{
	/* Only the pages that are written take up memory. */
	void *memory = mmap(NULL, sizeof(*journal) + JOURNAL_SIZE,
			    PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (memory == MAP_FAILED)
		return errno;
	journal = memory;
	on = true;
	return 0;
}

bool journal_is_on(void)
{
	return on;
}

bool journal_stop(void)
{
	on = false;
	return !journal->full;
}

void journal_free(void)
{
	munmap(journal, sizeof(*journal) + JOURNAL_SIZE);
	journal = NULL;
}

static struct journal_record *record_at(size_t pos)
{
	return (void *)(journal->records + pos);
}

static struct journal_record *claim(size_t size)
{
	/* An empty record always follows the last one. */
	size_t room = JOURNAL_SIZE - sizeof(struct journal_record);
	unsigned int taken;

	for (size_t pos = journal->hint; size <= room - pos; pos += taken) {
		taken = 0;
		if (atomic_compare_exchange_strong(&record_at(pos)->size,
						   &taken, size)) {
			journal->hint = pos + size;
			return record_at(pos);
		}
	}
	journal->full = true;
	return NULL;
}

struct journal_record *journal_add(const struct journal_entry *entry)
{
	size_t path_size = strlen(entry->path) + 1;
	size_t size = sizeof(struct journal_record) + path_size + entry->len;
	struct journal_record *record = claim((size + 8) & ~(size_t)7);

	if (!record)
		return NULL;
	record->kind = entry->kind;
	record->len = entry->len;
	memcpy(record->text, entry->path, path_size);
	memcpy(record->text + path_size, entry->data, entry->len);
	record->valid = true;
	return record;
}

void journal_cancel(struct journal_record *record)
{
	if (record)
		record->valid = false;
}

bool journal_next(size_t *pos, struct journal_entry *entry)
{
	const struct journal_record *record;

	do {
		record = record_at(*pos);
		if (!record->size)
			return false;
		*pos += record->size;
	} while (!record->valid);
	entry->kind = record->kind;
	entry->path = record->text;
	entry->data = record->text + strlen(record->text) + 1;
	entry->len = record->len;
	return true;
}

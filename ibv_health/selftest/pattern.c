// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Test data that can be checked without a second copy. */
#include <endian.h>
#include <string.h>

#include "selftest/pattern.h"

#define WORD sizeof(uint64_t)
#define LOW_BITS 0x7f7f7f7f7f7f7f7fULL

static uint64_t word_at(size_t offset, uint64_t seed)
{
	uint64_t word = ((seed << 32) + offset + 1) * 0x9e3779b97f4a7c15ULL;

	word ^= word >> 29;
	/* Turns each 0x00 into 0x80, and leaves every bit free to vary. */
	word |= ~(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
	/* The host that checks it may have another byte order. */
	return htole64(word);
}

void pattern_fill(uint8_t *bytes, size_t len, uint64_t seed)
{
	uint64_t word;
	size_t at;

	for (at = 0; at + WORD <= len; at += WORD) {
		word = word_at(at, seed);
		memcpy(bytes + at, &word, WORD);
	}
	word = word_at(at, seed);
	memcpy(bytes + at, &word, len - at);
}

size_t pattern_check(const uint8_t *bytes, size_t len, uint64_t seed)
{
	uint8_t wanted[WORD];
	uint64_t word;
	size_t at = 0;

	for (word = word_at(at, seed);
	     at + WORD <= len && !memcmp(bytes + at, &word, WORD);
	     word = word_at(at, seed))
		at += WORD;
	memcpy(wanted, &word, WORD);
	while (at < len && bytes[at] == wanted[at % WORD])
		at++;
	return at;
}

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Carries values from the reading process to its parent. One function serves
 * both ends: it writes each value, or fills it in, as wire->reading says.
 */
#ifndef IBV_HEALTH_COLLECT_WIRE_H
#define IBV_HEALTH_COLLECT_WIRE_H

#include "model/host.h"

struct wire {
	bool reading;
	char *data;
	size_t len; /* written, or there to read */
	size_t cap;
	size_t pos;
};

void wire_bytes(struct wire *wire, void *bytes, size_t len);
/* Any value that holds no pointer. */
#define wire_value(wire, value) wire_bytes(wire, value, sizeof(*(value)))
void wire_string(struct wire *wire, char **text);
void wire_strings(struct wire *wire, struct strings *strings);

/* Carries a vector's length; the elements then follow one by one. */
#define wire_vec(wire, vec)                  \
	do {                                 \
		size_t len_ = (vec)->len;    \
		wire_value(wire, &len_);     \
		while ((vec)->len < len_)    \
			(void)vec_push(vec); \
	} while (0)

void wire_counters(struct wire *wire, struct counters *counters);
void wire_device(struct wire *wire, struct device *device);

#endif

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What one judgement keeps for the next. */
#include "model/memory.h"

static int compare(const void *a, const void *b)
{
	const struct remembered *x = a, *y = b;

	return strcmp(x->device, y->device)	     ?:
		       x->port.known - y->port.known ?:
		       (x->port.value > y->port.value) -
			       (x->port.value < y->port.value);
}

void memory_sort(struct memory *memory)
{
	vec_sort(&memory->ports, compare);
}

struct remembered *memory_find(const struct memory *memory, const char *device,
			       struct number port)
{
	const struct remembered key = { .device = (char *)device,
					.port = port };

	if (!memory->ports.len)
		return NULL;
	return bsearch(&key, memory->ports.at, memory->ports.len, sizeof(key),
		       compare);
}

void remembered_free(struct remembered *port)
{
	free(port->device);
	counters_free(&port->counters);
	vec_free(&port->drops);
}

void memory_free(struct memory *memory)
{
	vec_for_each(port, &memory->ports)
		remembered_free(port);
	vec_free(&memory->ports);
	xreplace(&memory->boot_id, NULL);
}

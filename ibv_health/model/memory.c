// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Freeing what one judgement keeps for the next. */
#include "model/memory.h"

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

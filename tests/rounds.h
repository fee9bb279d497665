/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Dates the counters of a made-up host, as the reader does those of a real one. */
#ifndef TESTS_ROUNDS_H
#define TESTS_ROUNDS_H

#include "model/host.h"

static inline void date_some(struct counters *counters, uint64_t time_ms,
			     bool slow_too, bool is_quiet)
{
	vec_for_each(counter, counters)
		if (slow_too ||
		    (!counter->info->is_slow &&
		     (!is_quiet || counter_is_vital(counter->info))))
			counter->read_ms = time_ms;
}

/* They were read in the round that began at host->start_ms. */
static inline void date_round(struct host *host, bool slow_too, bool is_quiet)
{
	vec_for_each(device, &host->devices) {
		date_some(&device->counters, host->start_ms, slow_too,
			  is_quiet);
		vec_for_each(port, &device->ports)
			date_some(&port->counters, host->start_ms, slow_too,
				  is_quiet);
	}
}

static inline void date_counters(struct host *host, bool slow_too)
{
	date_round(host, slow_too, false);
}

#endif

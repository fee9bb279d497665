// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Says on standard error what a host lacks, or would not tell. */
#include <inttypes.h>

#include "base/diag.h"
#include "render/problems.h"

bool print_host_problems(const struct host *host)
{
	struct strings problems = {};
	bool any;

	host_list_problems(host, &problems);
	vec_for_each(problem, &problems) {
		if (host->from_text && host->name)
			diag("%s: %s", host->name, *problem);
		else
			diag("%s", *problem);
	}
	any = problems.len;
	strings_free(&problems);
	return any;
}

bool print_missing_devices(const struct selection *selection,
			   const struct host *host)
{
	bool any = false;

	vec_for_each(only, &selection->only) {
		struct selector device = { only->device, NUMBER_UNKNOWN,
					   only->is_glob };

		if (selection_withdraws(selection, only))
			continue;
		if (host_lacks(host, &device))
			diag("there is no RDMA device '%s'", only->device);
		else if (host_lacks(host, only))
			diag("'%s' has no port %" PRIu64, only->device,
			     only->port.value);
		else
			continue;
		any = true;
	}
	return any;
}

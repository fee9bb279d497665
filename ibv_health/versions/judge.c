// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Findings about the libraries that running processes use. */
#include "versions/judge.h"

void judge_versions(const struct host *host, struct report *report)
{
	vec_for_each(process, &host->processes) {
		/* One finding a process, however many devices it holds. */
		const char *device =
			process->devices.len == 1 ? *process->devices.at : NULL;

		vec_for_each(library, &process->libraries)
			if (library->replaced)
				report_add(
					report, FINDING_LIBRARY_REPLACED,
					device, NUMBER_UNKNOWN,
					"pid %u (%s) runs %s, which has since been replaced or removed",
					process->pid,
					process->command ?: "unknown",
					library->path);
	}
}

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Keeps the testing process, and so its memory, near an adapter. */
#include "hostio/hostfs.h"
#include "selftest/numa.h"

void numa_move_near(const char *device, const cpu_set_t *allowed)
{
	char *list = hostfs_read_text(NULL,
				      format_path(SYS_CLASS_INFINIBAND
						  "/%s/device/local_cpulist",
						  device),
				      HOSTFS_TEXT_SIZE);
	char *rest = list, *range;
	cpu_set_t near;

	CPU_ZERO(&near);
	while ((range = strsep(&rest, ","))) {
		char *end;
		unsigned long first = strtoul(range, &end, 10);
		unsigned long last =
			*end == '-' ? strtoul(end + 1, NULL, 10) : first;

		for (unsigned long cpu = first;
		     end > range && cpu <= last && cpu < CPU_SETSIZE; cpu++)
			CPU_SET(cpu, &near);
	}
	free(list);
	CPU_AND(&near, &near, allowed);
	if (CPU_COUNT(&near))
		sched_setaffinity(0, sizeof(near), &near);
}

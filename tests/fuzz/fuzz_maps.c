// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* /proc/PID/maps, and /proc/PID/cgroup, whose paths any user can choose. */
#include "fuzz.h"
#include "model/scheduler.h"
#include "model/software.h"
#include "source/maps.h"
#include "source/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct process process = {};
	char *text = fuzz_copy(data, size);

	free(software_release(text));
	process.job = scheduler_find_job(text, &process.scheduler);
	assert(!process.job == !process.scheduler);
	assert(!process.job || (*process.job && !strpbrk(process.job, "/\n")));
	maps_find_libraries(text, &process);
	vec_for_each(library, &process.stack)
		assert(!library->version ||
		       !library->version[strspn(library->version,
						"so0123456789.")]);
	assert(process.libraries.len <= MAPS_MAX_LIBRARIES);
	vec_for_each(library, &process.providers)
		assert(process_provider(&process, library->provider) ==
		       library);
	vec_for_each(library, &process.libraries) {
		const char *release = library->release;

		assert(*library->path == '/');
		assert(memmem(data, size, library->path,
			      strlen(library->path)));
		assert(!release || (strstr(library->path, release) &&
				    !release[strspn(release, "0123456789.")]));
	}
	sources_clear(FROM(PROCESS), &process);
	free(text);
	return 0;
}

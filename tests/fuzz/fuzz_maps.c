// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* /proc/PID/maps, whose paths any user can choose. */
#include "fuzz.h"
#include "source/maps.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct mapped_libraries libraries = {};
	char *text = fuzz_copy(data, size);

	free(maps_release(text));
	maps_find_libraries(text, &libraries);
	assert(libraries.len <= MAPS_MAX_LIBRARIES);
	vec_for_each(library, &libraries) {
		const char *release = library->release;

		assert(*library->path == '/');
		assert(memmem(data, size, library->path,
			      strlen(library->path)));
		assert(!release || (strstr(library->path, release) &&
				    !release[strspn(release, "0123456789.")]));
	}
	mapped_libraries_free(&libraries);
	free(text);
	return 0;
}

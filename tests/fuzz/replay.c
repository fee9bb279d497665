// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Stands in for libFuzzer: gives a target each file, and each start of one. */
#include "base/file.h"
#include "fuzz.h"

#define MAX_SIZE (1 << 20)
#define MAX_CUTS 64

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		char *data;
		size_t len;
		int err = file_slurp(argv[i], MAX_SIZE, FILE_NO_TIMEOUT, &data,
				     &len);

		fprintf(stderr, "%s: %s\n", argv[i],
			err ? strerror(err) : "running");
		if (err)
			return 1;
		LLVMFuzzerTestOneInput((uint8_t *)data, len);
		for (size_t cut = 0; cut < len; cut += len / MAX_CUTS + 1)
			LLVMFuzzerTestOneInput((uint8_t *)data, cut);
		free(data);
	}
	return argc < 2;
}

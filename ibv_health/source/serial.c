// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A card's serial number, from its PCI function's vital product data. */
#include <sys/param.h>

#include "base/file.h"
#include "base/text.h"
#include "source/read_context.h"

enum {
	MAX_VPD = 32 << 10,
	LARGE_TAG = 0x80,
	READ_ONLY_TAG = 0x90,
	/* A large tag and its length; a keyword and its length. */
	HEADER = 3,
};

static char *find_serial(const unsigned char *fields, size_t len)
{
	for (size_t at = 0; at + HEADER <= len; at += HEADER + fields[at + 2])
		if (!memcmp(fields + at, "SN", 2) &&
		    at + HEADER + fields[at + 2] <= len)
			return xstrndup((const char *)fields + at + HEADER,
					fields[at + 2]);
	return NULL;
}

static void read_serial(struct read_context *ctx)
{
	char *data = NULL, *serial = NULL;
	const unsigned char *vpd;
	size_t len = 0;

	if (hostfs_exists(&ctx->dir, "device/physfn") ||
	    hostfs_slurp(&ctx->dir, "device/vpd", MAX_VPD, FILE_NO_TIMEOUT,
			 &data, &len))
		return;
	vpd = (const unsigned char *)data;
	for (size_t at = 0, size;
	     !serial && at + HEADER <= len && (vpd[at] & LARGE_TAG);
	     at += HEADER + size) {
		size = MIN((size_t)(vpd[at + 1] | vpd[at + 2] << 8),
			   len - at - HEADER);
		if (vpd[at] == READ_ONLY_TAG)
			serial = find_serial(vpd + at + HEADER, size);
	}
	ctx->device->setup->serial = serial ? xstrdup(text_trim(serial)) : NULL;
	free(serial);
	free(data);
}

const struct source source_serial = {
	.read = read_serial, .fields = FIELDS(FIELD(device_setup, serial))
};

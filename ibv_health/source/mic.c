// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The state of Intel MIC cards, which their RDMA device does not show. */
#include <errno.h>
#include <fnmatch.h>

#include "base/text.h"
#include "source/read_context.h"

#define SYS_CLASS_MIC "/sys/class/mic"

static char *read_mic_value(const char *card, const char *file)
{
	char *path = format_path(SYS_CLASS_MIC "/%s/%s", card, file);
	char value[HOSTFS_VALUE_SIZE];
	int err = hostfs_read(NULL, path, value);

	return err == ENOENT || *text_trim(value) ? xstrdup(text_trim(value)) :
						    NULL;
}

static void read_mic(struct read_context *ctx)
{
	struct strings names = {};

	hostfs_list(NULL, SYS_CLASS_MIC, &names);
	vec_for_each(name, &names) {
		/* The class also holds the control nodes "ctrl" and "scif". */
		if (fnmatch("mic[0-9]*", *name, 0) ||
		    selection_excludes(ctx->selection, *name))
			continue;
		*vec_push(&ctx->host->mics) = (struct mic_card){
			.name = xstrdup(*name),
			.state = read_mic_value(*name, "state"),
			.scif_status = read_mic_value(*name, "scif_status"),
		};
	}
	strings_free(&names);
}

const struct source source_mic = {
	.read = read_mic,
	.fields = FIELDS(
		LIST(host, mics,
		     FIELDS(FIELD(mic_card, name), FIELD(mic_card, state),
			    FIELD(mic_card, scif_status)))),
};

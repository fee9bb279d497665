// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The GPUs: their product, and their places on the PCI bus. */
#include "base/text.h"
#include "source/read_context.h"

#define NVIDIA_GPUS "/proc/driver/nvidia/gpus"
#define NVIDIA 0x10de
#define DISPLAY_CLASS 0x03

static void read_model(struct read_context *ctx)
{
	char value[HOSTFS_VALUE_SIZE];
	struct strings gpus = {};

	hostfs_list(NULL, NVIDIA_GPUS, &gpus);
	vec_for_each(gpu, &gpus) {
		char *path = format_path(NVIDIA_GPUS "/%s/information", *gpu);
		char *line = hostfs_read(NULL, path, value) ?
				     NULL :
				     strstr(value, "Model:");

		if (line) {
			*strchrnul(line, '\n') = '\0';
			ctx->host->gpu_model =
				xstrdup(text_trim(line + strlen("Model:")));
			break;
		}
	}
	strings_free(&gpus);
}

/* The bus shows them even while their driver is not loaded. */
static void read_gpu(struct read_context *ctx)
{
	struct strings addresses = {};

	read_model(ctx);
	hostfs_list(NULL, SYS_PCI_DEVICES, &addresses);
	vec_for_each(address, &addresses) {
		struct hostdir dir = { -1, format_path(SYS_PCI_DEVICES "/%s",
						       *address) };
		char *path;

		if (read_number(&dir, "class").value >> 16 == DISPLAY_CLASS &&
		    number_is(read_number(&dir, "vendor"), NVIDIA) &&
		    (path = hostfs_real_path(dir.path)))
			strings_add(&ctx->host->gpu_paths, path);
	}
	strings_free(&addresses);
}

const struct source source_gpu = {
	.read = read_gpu,
	.fields = FIELDS(FIELD(host, gpu_model), FIELD(host, gpu_paths)),
};

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Facts of the host as a whole. */
#include "base/text.h"
#include "collect/system.h"
#include "hostio/hostfs.h"

#define NVIDIA_GPUS "/proc/driver/nvidia/gpus"
#define SYS_CLASS_VERBS "/sys/class/infiniband_verbs"

static char *read_word(const char *path)
{
	char value[HOSTFS_VALUE_SIZE];

	if (hostfs_read(NULL, path, value) || !*text_trim(value))
		return NULL;
	return xstrdup(text_trim(value));
}

void system_carry_name(struct wire *wire, struct host *host)
{
	if (!wire->reading)
		host->name = read_word("/proc/sys/kernel/hostname") ?:
				     read_word("/etc/hostname");
	wire_string(wire, &host->name);
}

void system_carry_boot_id(struct wire *wire, struct host *host)
{
	if (!wire->reading)
		host->boot_id = read_word("/proc/sys/kernel/random/boot_id");
	wire_string(wire, &host->boot_id);
}

static char *read_gpu_model(void)
{
	char value[HOSTFS_VALUE_SIZE], *model = NULL;
	struct strings gpus = {};

	hostfs_list(NULL, NVIDIA_GPUS, &gpus);
	vec_for_each(gpu, &gpus) {
		char *path = xasprintf(NVIDIA_GPUS "/%s/information", *gpu);
		char *line = hostfs_read(NULL, path, value) ?
				     NULL :
				     strstr(value, "Model:");

		free(path);
		if (line) {
			*strchrnul(line, '\n') = '\0';
			model = xstrdup(text_trim(line + strlen("Model:")));
			break;
		}
	}
	strings_free(&gpus);
	return model;
}

void system_carry_gpu(struct wire *wire, struct host *host)
{
	if (!wire->reading)
		host->gpu_model = read_gpu_model();
	wire_string(wire, &host->gpu_model);
}

static void read_uverbs(struct host *host)
{
	struct strings nodes = {};

	host->has_dev_dir = hostfs_exists(NULL, DEV_INFINIBAND);
	hostfs_list(NULL, SYS_CLASS_VERBS, &nodes);
	vec_for_each(node, &nodes) {
		char *path = xasprintf(SYS_CLASS_VERBS "/%s/ibdev", *node);
		char *name = read_word(path);
		struct device *device =
			name ? host_find_device(host, name) : NULL;

		free(name);
		free(path);
		if (!device)
			continue;
		xreplace(&device->uverbs, *node);
		path = xasprintf(DEV_INFINIBAND "/%s", *node);
		device->has_node = hostfs_exists(NULL, path);
		free(path);
	}
	strings_free(&nodes);
}

void system_carry_uverbs(struct wire *wire, struct host *host)
{
	if (!wire->reading)
		read_uverbs(host);
	wire_value(wire, &host->has_dev_dir);
	vec_for_each(device, &host->devices) {
		wire_string(wire, &device->uverbs);
		wire_value(wire, &device->has_node);
	}
}

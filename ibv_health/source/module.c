// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The kernel module behind a device, and its version. */
#include "source/bus.h"

static char *find_module(const struct hostdir *dir)
{
	const struct driver *driver = find_driver(dir);

	if (driver && driver->module)
		return xstrdup(driver->module);
	return hostfs_link_name(dir, "device/driver/module") ?:
		       hostfs_link_name(dir, "device/driver");
}

static void read_module(struct read_context *ctx)
{
	struct device_setup *setup = ctx->device->setup;
	struct hostdir dir = { .fd = -1 };
	char taint[HOSTFS_VALUE_SIZE];

	setup->module = find_module(&ctx->dir);
	if (!setup->module)
		return;
	dir.path = format_path("/sys/module/%s", setup->module);
	setup->version = hostfs_read_string(&dir, "version");
	setup->source_version = hostfs_read_string(&dir, "srcversion");
	if (!hostfs_read(&dir, "taint", taint))
		setup->out_of_tree = number_of(!!strchr(taint, 'O'));
}

const struct source source_module = {
	.read = read_module,
	.fields = FIELDS(FIELD(device_setup, module),
			 FIELD(device_setup, version),
			 FIELD(device_setup, source_version),
			 FIELD(device_setup, out_of_tree)),
};

// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Facts of the host as a whole: its names and its kernel. */
#include "base/text.h"
#include "source/read_context.h"

static char *read_word(const char *path)
{
	char value[HOSTFS_VALUE_SIZE];

	if (hostfs_read(NULL, path, value) || !*text_trim(value))
		return NULL;
	return xstrdup(text_trim(value));
}

static void read_host_name(struct read_context *ctx)
{
	ctx->host->name = read_word("/proc/sys/kernel/hostname") ?:
				  read_word("/etc/hostname");
}

const struct source source_host_name = { .read = read_host_name,
					 .fields = FIELDS(FIELD(host, name)) };

static void read_boot_id(struct read_context *ctx)
{
	ctx->host->boot_id = read_word("/proc/sys/kernel/random/boot_id");
}

const struct source source_boot_id = { .read = read_boot_id,
				       .fields = FIELDS(FIELD(host, boot_id)) };

static void read_kernel(struct read_context *ctx)
{
	ctx->host->kernel = read_word("/proc/sys/kernel/osrelease");
}

const struct source source_kernel = { .read = read_kernel,
				      .fields = FIELDS(FIELD(host, kernel)) };

static char *read_dmi(const char *name)
{
	return read_word(format_path("/sys/class/dmi/id/%s", name)) ?:
		       read_word(format_path("/sys/devices/virtual/dmi/id/%s",
					     name));
}

static void read_product(struct read_context *ctx)
{
	ctx->host->product = read_dmi("product_name");
}

const struct source source_product = { .read = read_product,
				       .fields = FIELDS(FIELD(host, product)) };

/* libfabric's errors name an EFA peer by this. Elsewhere the tag is any text. */
static void read_instance(struct read_context *ctx)
{
	char **id = &ctx->host->instance_id;

	*id = read_dmi("board_asset_tag");
	if (*id && !text_after(*id, "i-"))
		xreplace(id, NULL);
}

const struct source source_instance = {
	.read = read_instance,
	.fields = FIELDS(FIELD(host, instance_id)),
};

/* The classes tell of built-in code too, which /sys/module may not. */
static void read_classes(struct read_context *ctx)
{
	struct host *host = ctx->host;

	host->live = hostfs_is_live();
	host->whole = hostfs_is_whole();
	host->pci_bus = presence_of(SYS_PCI_DEVICES, host->whole);
	host->ib_core = presence_of(SYS_CLASS_INFINIBAND, host->whole);
	host->ib_uverbs = presence_of(SYS_CLASS_VERBS, host->whole);
	host->rdma_ucm = presence_of("/sys/class/misc/rdma_cm", host->whole);
}

const struct source source_classes = {
	.read = read_classes,
	.fields = FIELDS(FIELD(host, live), FIELD(host, whole),
			 FIELD(host, pci_bus), FIELD(host, ib_core),
			 FIELD(host, ib_uverbs), FIELD(host, rdma_ucm)),
};

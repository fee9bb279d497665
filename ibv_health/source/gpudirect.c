// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What stands between an adapter and a GPU's memory: ACS, and the drivers. */
#include <endian.h>

#include "base/file.h"
#include "source/read_context.h"

enum {
	BRIDGE_CLASS = 0x0604,
	EXTENDED_START = 0x100,
	CONFIG_SIZE = 4096,
	ACS_ID = 0x0d,
	MAX_CPUINFO = 16 << 20,
};

static uint32_t word_at(const char *config, size_t offset)
{
	uint32_t word;

	memcpy(&word, config + offset, sizeof(word));
	return le32toh(word);
}

/* Only root is given the extended capabilities. */
static struct number read_acs(const char *bridge)
{
	struct number control = NUMBER_UNKNOWN;
	size_t len, at = EXTENDED_START;
	char *config;

	if (!hostfs_slurp(NULL, format_path("%s/config", bridge), CONFIG_SIZE,
			  FILE_NO_TIMEOUT, &config, &len) &&
	    len >= EXTENDED_START)
		control = number_of(0);
	for (int left = CONFIG_SIZE / 8;
	     left-- && at >= EXTENDED_START && at + 8 <= len;
	     at = word_at(config, at) >> 20 & ~3U)
		if ((word_at(config, at) & UINT16_MAX) == ACS_ID)
			control = number_of(word_at(config, at + 4) >> 16);
	free(config);
	return control;
}

static bool file_has(const char *path, const char *words)
{
	char *text = hostfs_read_text(NULL, path, MAX_CPUINFO);
	bool has = text && strstr(text, words);

	free(text);
	return has;
}

/* Arm's processors have no flag for it. */
static bool is_in_vm(void)
{
	return file_has("/proc/cpuinfo", " hypervisor") ||
	       file_has("/sys/class/dmi/id/sys_vendor", "QEMU") ||
	       file_has("/sys/class/dmi/id/product_name", "Virtual Machine");
}

static void read_bridges(struct gpudirect *gpudirect)
{
	struct strings addresses = {};

	hostfs_list(NULL, SYS_PCI_DEVICES, &addresses);
	vec_for_each(address, &addresses) {
		const char *link = format_path(SYS_PCI_DEVICES "/%s", *address);
		char *path;

		if (read_number(NULL, format_path("%s/class", link)).value >>
				    8 ==
			    BRIDGE_CLASS &&
		    (path = hostfs_real_path(link)))
			*vec_push(&gpudirect->bridges) =
				(struct acs_port){ path, read_acs(path) };
	}
	strings_free(&addresses);
}

static void read_gpudirect(struct read_context *ctx)
{
	static const char *const peer_memory[] = {
		"/sys/module/nvidia_peermem",
		"/sys/module/nv_peer_mem",
		"/sys/module/efa_nv_peermem",
		"/sys/kernel/mm/memory_peers/nv_mem",
		"/sys/kernel/mm/memory_peers/nv_mem_nc",
	};
	struct gpudirect *gpudirect = &ctx->host->gpudirect;
	const char *version = "/proc/driver/nvidia/version";

	if (!hostfs_exists(NULL, "/proc/driver/nvidia")) {
		ctx->result = RESULT_NOT_CHECKED;
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(peer_memory); i++)
		gpudirect->has_peer_memory |=
			hostfs_exists(NULL, peer_memory[i]);
	gpudirect->closed_driver = file_has(version, "Kernel Module") &&
				   !file_has(version, "Open Kernel Module");
	gpudirect->in_vm = is_in_vm();
	if (!gpudirect->in_vm)
		read_bridges(gpudirect);
}

const struct source source_gpudirect = {
	.read = read_gpudirect,
	.fields = FIELDS(
		LIST(host, gpudirect.bridges,
		     FIELDS(FIELD(acs_port, path), FIELD(acs_port, control))),
		FIELD(host, gpudirect.in_vm),
		FIELD(host, gpudirect.has_peer_memory),
		FIELD(host, gpudirect.closed_driver)),
};

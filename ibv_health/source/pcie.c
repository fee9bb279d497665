// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the PCIe links between a device and its root port. */

#include "source/read_context.h"
#include "source/values.h"

#define MAX_LANES 32
#define MAX_SPEED_GTS 1024

/* "16.0 GT/s PCIe" or "2.5 GT/s", in MT/s; "Unknown" when the link is. */
static struct number parse_speed(const char *text)
{
	char *end;
	double gts = strtod(text, &end);

	if (!(gts > 0 && gts <= MAX_SPEED_GTS) || !strstr(end, "GT/s"))
		return NUMBER_UNKNOWN;
	return number_of(gts * 1000);
}

/* A function without a link of its own says 0, 63 or 255. */
static struct number parse_lanes(const char *text)
{
	struct number lanes = value_number(text);

	return number_if_nonzero(lanes.value <= MAX_LANES ? lanes.value : 0);
}

static struct number read_link(const char *function, const char *file,
			       struct number (*parse)(const char *))
{
	char value[HOSTFS_VALUE_SIZE];

	return hostfs_read(NULL, format_path("%s/%s", function, file), value) ?
		       NUMBER_UNKNOWN :
		       parse(value);
}

static struct number lower_of(const char *lower, const char *upper,
			      const char *file,
			      struct number (*parse)(const char *))
{
	struct number a = read_link(lower, file, parse);
	struct number b =
		upper ? read_link(upper, file, parse) : NUMBER_UNKNOWN;

	if (!a.known || !b.known)
		return NUMBER_UNKNOWN;
	return a.value < b.value ? a : b;
}

static struct number either_of(const char *lower, const char *upper,
			       const char *file,
			       struct number (*parse)(const char *))
{
	struct number value = read_link(lower, file, parse);

	return value.known || !upper ? value : read_link(upper, file, parse);
}

static bool is_function(const char *path)
{
	return value_is_pci_address(basename(path));
}

/* The bridge that a function sits behind, or NULL at the root. */
static char *bridge_of(const char *function)
{
	char *bridge = xstrndup(function, strrchr(function, '/') - function);

	if (!is_function(bridge))
		xreplace(&bridge, NULL);
	return bridge;
}

/*
 * Links and the insides of switches alternate on the way up: the adapter and a
 * downstream port share a link, then that switch's upstream port and the next.
 */
static void read_pcie(struct read_context *ctx)
{
	char *path = format_path("%s/device", ctx->dir.path), *lower = NULL;

	/* A virtual function has no link of its own. */
	if (!hostfs_exists(&ctx->dir, "device/physfn"))
		lower = hostfs_real_path(path);
	if (lower && is_function(lower))
		ctx->device->setup->pci_path = xstrdup(lower);
	while (lower && is_function(lower)) {
		char *upper = bridge_of(lower);

		*vec_push(&ctx->device->setup->hops) = (struct pcie_hop){
			.lower = xstrdup(basename(lower)),
			.upper = upper ? xstrdup(basename(upper)) : NULL,
			.speed_mts =
				either_of(lower, upper, "current_link_speed",
					  parse_speed),
			.lanes = either_of(lower, upper, "current_link_width",
					   parse_lanes),
			.max_speed_mts = lower_of(
				lower, upper, "max_link_speed", parse_speed),
			.max_lanes = lower_of(lower, upper, "max_link_width",
					      parse_lanes),
		};
		free(lower);
		lower = upper ? bridge_of(upper) : NULL;
		free(upper);
	}
	free(lower);
}

const struct source source_pcie = {
	.read = read_pcie,
	.fields = FIELDS(
		FIELD(device_setup, pci_path),
		LIST(device_setup, hops,
		     FIELDS(FIELD(pcie_hop, lower), FIELD(pcie_hop, upper),
			    FIELD(pcie_hop, speed_mts), FIELD(pcie_hop, lanes),
			    FIELD(pcie_hop, max_speed_mts),
			    FIELD(pcie_hop, max_lanes)))),
};

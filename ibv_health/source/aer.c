// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The PCIe errors of each function from the adapter up to its root port, summed. */
#include <errno.h>
#include <sys/param.h>

#include "base/text.h"
#include "source/bus.h"
#include "source/values.h"

/* Harmless probing raises the ones that are left out. */
static const struct kind {
	const char *name, *file, *total, *left_out;
} kinds[] = {
	{ "pcie_corrected_errors", "aer_dev_correctable", "TOTAL_ERR_COR ",
	  "NonFatalErr " },
	{ "pcie_nonfatal_errors", "aer_dev_nonfatal", "TOTAL_ERR_NONFATAL ",
	  "UnsupReq " },
	{ "pcie_fatal_errors", "aer_dev_fatal", "TOTAL_ERR_FATAL ", NULL },
};

/* Returns false if the file is there and cannot be understood. */
static bool add_hop(const char *function, const struct kind *kind,
		    struct number *sum)
{
	char value[HOSTFS_VALUE_SIZE], *rest = value, *line;
	int err = hostfs_read(NULL, format_path("%s/%s", function, kind->file),
			      value);
	struct number total = NUMBER_UNKNOWN;
	uint64_t harmless = 0;

	while ((line = strsep(&rest, "\n"))) {
		if (text_after(line, kind->total))
			total = value_number(line + strlen(kind->total));
		else if (kind->left_out && text_after(line, kind->left_out))
			harmless = value_number(line + strlen(kind->left_out))
					   .value;
	}
	if (total.known)
		*sum = number_of(sum->value + total.value -
				 MIN(harmless, total.value));
	return total.known || err == ENOENT;
}

static void read_aer(struct read_context *ctx)
{
	const char *function = own_function(ctx->device);
	struct number sums[ARRAY_SIZE(kinds)] = {},
		      *fatal = &sums[ARRAY_SIZE(kinds) - 1];
	char *hop = format_path("%s", function ?: ""), *slash;
	bool whole = true;

	ctx_begin_counters(ctx);
	for (; strstr(hop, "/pci") && (slash = strrchr(hop, '/'));
	     *slash = '\0') {
		struct number below;

		if (!value_is_pci_address(slash + 1))
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
			whole &= add_hop(hop, &kinds[i], &sums[i]);
		/* The kernel cannot read an endpoint's own fatal error, so only its root port has it. */
		below = read_number(
			NULL,
			format_path("%s/aer_rootport_total_err_fatal", hop));
		if (below.known)
			*fatal = number_of(MAX(fatal->value, below.value));
	}
	for (size_t i = 0; whole && i < ARRAY_SIZE(kinds); i++)
		ctx_put_counter(ctx, kinds[i].name, sums[i]);
	if (!whole)
		ctx->result = RESULT_FAILED;
}

const struct source source_aer = { .read = read_aer };

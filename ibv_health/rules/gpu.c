// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What a node's GPUs imply about its ports. */
#include <ctype.h>

#include <sys/param.h>

#include "base/text.h"
#include "rules/gpu.h"

/* A root port and a switch's upstream port. */
#define SWITCH_DEPTH 2

/* ibv_health-check(8) says where each figure comes from. */
static const struct gpu_row built_in[] = {
	{ (char *)"A100", 1, 200000 },
	{ (char *)"A800", 1, 200000 },
	{ (char *)"H100", 8, 400000 },
	{ (char *)"H200", 8, 400000 },
	{ (char *)"H800", 4, 200000 },
	{ (char *)"H20", 1, 200000 },
	{ (char *)"GH200", 1, 200000 },
	{ (char *)"B200", 8, 400000 },
	{ (char *)"B300", 8, 400000 },
	{ (char *)"GB200", 4, 400000 },
	{ (char *)"GB300", 4, 400000 },
	/* These come only as cards, for any server. */
	{ (char *)"A30", 0, 0 },
	{ (char *)"A40", 0, 0 },
	{ (char *)"L4", 0, 0 },
	{ (char *)"L40", 0, 0 },
	{ (char *)"L40S", 0, 0 },
	{ (char *)"RTX", 0, 0 },
};

bool gpu_has_word(const char *product, const char *word)
{
	size_t len = strlen(word);

	for (const char *at = product; (at = strcasestr(at, word)); at++)
		if ((at == product || !isalnum((unsigned char)at[-1])) &&
		    !isalnum((unsigned char)at[len]))
			return true;
	return false;
}

/* The longest name is the most specific; among equals, the later row wins. */
static const struct gpu_row *best_row(const struct gpu_row *best,
				      const struct gpu_row *rows, size_t count,
				      const char *product)
{
	for (size_t i = 0; i < count; i++)
		if (gpu_has_word(product, rows[i].name) &&
		    (!best || strlen(rows[i].name) >= strlen(best->name)))
			best = &rows[i];
	return best;
}

static const struct gpu_row *built_in_row(const char *product)
{
	static const struct gpu_row card;
	const struct gpu_row *row =
		best_row(NULL, built_in, ARRAY_SIZE(built_in), product);

	return row && (gpu_has_word(product, "PCIe") ||
		       gpu_has_word(product, "NVL")) ?
		       &card :
		       row;
}

static const struct gpu_row *configured_row(const struct policy *policy,
					    const char *product)
{
	return best_row(NULL, policy->gpus.at, policy->gpus.len, product);
}

bool gpu_is_known(const struct policy *policy)
{
	const char *product = policy->gpu;

	return !product || !strcasecmp(product, "auto") ||
	       built_in_row(product) || configured_row(policy, product);
}

static bool is_on_efa(const struct host *host)
{
	size_t ports = 0, efa = 0;

	vec_for_each(device, &host->devices) {
		ports += device->ports.len;
		vec_for_each(port, &device->ports)
			efa += port_is_nominal(device, port);
	}
	return 2 * efa > ports;
}

bool gpu_apply(const struct rule_input *input, struct policy *policy)
{
	static const struct gpu_row none;
	const struct gpu_row *ours, *theirs;
	const char *product = policy->gpu;

	if (!product)
		return false;
	if (!strcasecmp(product, "auto"))
		product = input->host->gpu_model;
	if (!product) {
		ADD_FOR_HOST(input, GPU_UNKNOWN, "--gpu auto finds no GPU %s",
			     input->host->from_text ?
				     "in saved text" :
				     "in /proc/driver/nvidia/gpus");
		return false;
	}
	ours = built_in_row(product);
	theirs = configured_row(policy, product);
	if (!ours && !theirs) {
		ADD_FOR_HOST(input, GPU_UNKNOWN, "unknown GPU product '%s'",
			     product);
		return false;
	}
	theirs = theirs ?: &none;
	if (!ours || is_on_efa(input->host)) {
		if (ours && !policy->expect_ports && !theirs->ports &&
		    !policy->ports.len)
			finding_advise(
				ADD_FOR_HOST(
					input, MINIMUM_UNCHECKED,
					"on EFA the GPU product does not give the number of ports"),
				"It depends on the instance type and on how it was launched: give --expect-ports.");
		ours = &none;
	}
	policy->expect_ports = policy->expect_ports  ?:
				       theirs->ports ?:
						       ours->ports;
	policy->minimums.rate_mbps = policy->minimums.rate_mbps ?:
					     theirs->rate_mbps	?:
								  ours->rate_mbps;
	return true;
}

unsigned int gpu_shared_depth(const char *a, const char *b)
{
	const char *root = strstr(a, "/pci");
	unsigned int depth = 0;

	for (const char *c = a; b && *c && *c == b[c - a]; c++)
		depth += *c == '/' && root && c > root;
	/* The first of those slashes ends the host bridge's name. */
	return depth ? depth - 1 : 0;
}

static unsigned int depth_to(const char *gpu, const struct device *device)
{
	if (!device->setup || !device_has_role(device, PORT_NETWORK))
		return 0;
	return gpu_shared_depth(gpu, device->setup->pci_path);
}

static unsigned int nearest_depth(const struct host *host, const char *gpu)
{
	unsigned int depth = 0;

	vec_for_each(device, &host->devices)
		depth = MAX(depth, depth_to(gpu, device));
	return depth;
}

bool gpu_is_nearest(const struct host *host, const char *gpu,
		    const struct device *device)
{
	unsigned int depth = depth_to(gpu, device);

	return depth >= SWITCH_DEPTH && depth == nearest_depth(host, gpu);
}

static bool is_above(const char *bridge, const char *path)
{
	const char *rest = text_after(path, bridge);

	return rest && *rest == '/';
}

/* Above one of the two and not the other, so traffic between them turns there. */
const struct device *gpu_bridge_serves(const struct host *host,
				       const char *bridge)
{
	vec_for_each(gpu, &host->gpu_paths)
		vec_for_each(device, &host->devices)
			if (device->setup && device->setup->pci_path &&
			    is_above(bridge, *gpu) !=
				    is_above(bridge, device->setup->pci_path) &&
			    gpu_is_nearest(host, *gpu, device))
				return device;
	return NULL;
}

/* The functions of one card count once: its second port often has no cable. */
#define card_of(device)                                                 \
	format_path("%.*s", (int)strlen((device)->setup->pci_path) - 2, \
		    (device)->setup->pci_path)

static void add_card(struct strings *cards, const struct device *device)
{
	if (!strings_have(cards, card_of(device)))
		strings_add(cards, xstrdup(card_of(device)));
}

void gpu_find_needed(const struct host *host,
		     bool (*is_good)(const void *context,
				     const struct device *device),
		     const void *context, struct strings *needed)
{
	vec_for_each(gpu, &host->gpu_paths) {
		unsigned int depth = nearest_depth(host, *gpu);
		struct strings cards = {}, good = {};
		size_t gpus = 0;

		if (depth < SWITCH_DEPTH)
			continue;
		/* A switch with two GPUs may have three cards, one of them for storage. */
		vec_for_each(other, &host->gpu_paths)
			gpus += gpu_shared_depth(*gpu, *other) >= depth &&
				nearest_depth(host, *other) == depth;
		vec_for_each(device, &host->devices) {
			if (depth_to(*gpu, device) != depth)
				continue;
			add_card(&cards, device);
			if (is_good(context, device))
				add_card(&good, device);
		}
		vec_for_each(device, &host->devices)
			if (good.len < MIN(gpus, cards.len) &&
			    depth_to(*gpu, device) == depth &&
			    !strings_have(&good, card_of(device)))
				strings_add(needed, xstrdup(device->name));
		strings_free(&cards);
		strings_free(&good);
	}
}

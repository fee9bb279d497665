// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Doctor's step for the way from an adapter to a GPU's memory. */
#include "base/text.h"
#include "doctor/steps.h"
#include "rules/gpu.h"

/* Returns how many bridges could not be read. */
static size_t judge_acs(const struct rule_input *input)
{
	size_t unread = 0;

	vec_for_each(bridge, &input->host->gpudirect.bridges) {
		const struct device *device =
			gpu_bridge_serves(input->host, bridge->path);

		unread += device && !bridge->control.known;
		if (device && (bridge->control.value & ACS_UPSTREAM))
			finding_advise(
				ADD_FOR_DEVICE(
					input, ACS_REDIRECTS, device,
					"ACS on %s sends traffic with its GPU through the CPU",
					basename(bridge->path)),
				"Unless this host passes devices to virtual machines, turn ACS off in the BIOS, or until the next boot run: setpci -s %s ECAP_ACS+6.w=0000",
				basename(bridge->path));
	}
	return unread;
}

static bool takes_dma_buf(const struct host *host, const struct device *device)
{
	const char *since =
		device->family ? device->family->dma_buf_since : NULL;

	return since && !host->gpudirect.closed_driver &&
	       (!host->kernel || strverscmp(host->kernel, since) >= 0);
}

static bool is_grace(const char *model)
{
	return model && (strstr(model, "GH200") || strstr(model, "GB200") ||
			 strstr(model, "GB300"));
}

enum step_reach step_gpu(const struct rule_input *input, FILE *detail)
{
	const struct host *host = input->host;
	const struct device *translated = NULL;
	bool dma_buf = false, any = false;
	size_t unread;

	for_each_examined(device, input) {
		any = true;
		dma_buf |= takes_dma_buf(host, device);
		if (!translated && device->iommu &&
		    text_after(device->iommu, "DMA"))
			translated = device;
	}
	if (!any || (!host->gpu_paths.len && !host->gpu_model))
		return step_says(detail, REACH_NOT_APPLICABLE,
				 "no NVIDIA GPU beside an adapter");
	if (!(host->sources.read & FROM(GPUDIRECT)))
		return step_says(detail, REACH_NOT_CHECKED,
				 "NVIDIA's driver is not loaded");
	if (host->gpudirect.has_peer_memory || dma_buf)
		fprintf(detail, "GPU memory registers through %s",
			host->gpudirect.has_peer_memory ? "peer memory" :
							  "dma-buf");
	else
		fputs(ADD_FOR_HOST(
			      input, PEER_MEMORY_MISSING,
			      "neither peer memory nor dma-buf can register GPU memory")
			      ->message,
		      detail);
	if (host->gpudirect.in_vm)
		return step_says(detail, REACH_CHECKED,
				 "; a virtual machine needs ACS and the IOMMU");
	if (translated && !is_grace(host->gpu_model))
		ADD_FOR_DEVICE(
			input, IOMMU_TRANSLATES, translated,
			"the IOMMU translates its DMA (%s), which can slow or break its access to GPU memory",
			translated->iommu);
	unread = judge_acs(input);
	return step_says(detail, unread ? REACH_NOT_CHECKED : REACH_CHECKED,
			 "%s", unread ? "; only root can read ACS" : "");
}

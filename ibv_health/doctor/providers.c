// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Doctor's step for libibverbs' providers. */
#include <errno.h>

#include "base/text.h"
#include "doctor/steps.h"

/* Of several lines for one provider, any that loads will do. */
static const struct provider *find_provider(const struct library *library,
					    const char *name)
{
	const struct provider *best = NULL;

	vec_for_each(provider, &library->providers)
		if (!strcmp(provider->name, name) &&
		    (!best || provider->presence == PRESENT))
			best = provider;
	return best;
}

static void report_unlisted(const struct rule_input *input,
			    const struct device *device, const char *name)
{
	const struct library *library = &input->host->library;
	const char *dir = library->config_dir;
	struct finding *finding;

	if (library->config_errno)
		finding = ADD_FOR_DEVICE(
			input, PROVIDER_MISSING, device,
			"the %s provider is not loaded: cannot read %s: %s",
			name, dir, strerror(library->config_errno));
	else
		finding = ADD_FOR_DEVICE(
			input, PROVIDER_MISSING, device,
			"the %s provider is not loaded: no readable %s.driver in %s names it",
			name, name, dir);
	if (library->config_errno == EACCES)
		finding_advise(finding, "Run: chmod -R a+rX %s", dir);
	else if (!library->config_errno)
		finding_advise(
			finding,
			"Install ibverbs-providers (libibverbs on RHEL). If only this file is lost, run: echo 'driver %s' > %s/%s.driver",
			name, dir, name);
}

/* Reports a provider that the files show to be missing. */
static enum presence judge_files(const struct rule_input *input,
				 const struct device *device)
{
	const struct library *library = &input->host->library;
	const char *name = device->setup->provider;
	const struct provider *provider;

	if (!name || !library->config_dir)
		return PRESENCE_UNKNOWN;
	provider = find_provider(library, name);
	if (!provider) {
		report_unlisted(input, device, name);
		return ABSENT;
	}
	if (provider->other_abi)
		ADD_FOR_DEVICE(
			input, PROVIDER_MISSING, device,
			"the %s provider is from another release than libibverbs: found %s, expected %s",
			name, provider->other_abi, basename(provider->file));
	else if (provider->presence == ABSENT)
		ADD_FOR_DEVICE(
			input, PROVIDER_MISSING, device,
			"the %s provider is not installed: there is no %s",
			name, provider->file);
	return provider->presence;
}

/* What libibverbs did outranks the files, which only explain it. */
static enum presence judge_provider(const struct rule_input *input,
				    const struct device *device)
{
	enum presence presence;

	if (device->verbs == VERBS_OPENED || device->verbs == VERBS_FAILED ||
	    device->verbs == VERBS_DENIED)
		return PRESENT;
	if (device->verbs == VERBS_NO_LIBRARY) {
		finding_advise(
			ADD_FOR_DEVICE(input, PROVIDER_MISSING, device,
				       "libibverbs cannot be loaded"),
			"Install libibverbs1 and ibverbs-providers, or with rpm, libibverbs.");
		return ABSENT;
	}
	presence = judge_files(input, device);
	/* libibverbs also drops a device whose node it cannot see. */
	if (presence == ABSENT || device->verbs != VERBS_NO_PROVIDER ||
	    !node_of(input, device)->mode.known)
		return presence;
	finding_advise(
		ADD_FOR_DEVICE(
			input, PROVIDER_MISSING, device,
			"no provider that libibverbs could load takes it"),
		"The provider is damaged, or older than the adapter or its driver. For the reason, run: IBV_SHOW_WARNINGS=1 ibv_devices");
	return ABSENT;
}

/* Releases can share a private ABI number, and then load without complaint. */
static void judge_releases(const struct rule_input *input)
{
	const struct library *library = &input->host->library;
	const struct provider *first = NULL;
	size_t count = 0;

	vec_for_each(provider, &library->providers) {
		if (!library->release || !provider->release ||
		    !strcmp(provider->release, library->release))
			continue;
		first = first ?: provider;
		count++;
	}
	if (count)
		ADD_FOR_HOST(
			input, PROVIDER_MISMATCH,
			"libibverbs is from rdma-core %s, but %zu provider%s not: %s is from %s",
			library->release, count, count == 1 ? " is" : "s are",
			first->name, first->release);
}

enum step_reach step_providers(const struct rule_input *input, FILE *detail)
{
	const struct library *library = &input->host->library;
	size_t counts[PRESENT + 1] = {}, known;

	for_each_examined(device, input)
		counts[judge_provider(input, device)]++;
	known = counts[PRESENT] + counts[ABSENT];
	if (!known && !counts[PRESENCE_UNKNOWN])
		return step_has_none(input, detail, "device");
	judge_releases(input);
	if (known)
		fprintf(detail, "found for %zu of %zu device%s",
			counts[PRESENT], known, plural(known));
	else if (library->path || input->host->live)
		fputs("the files do not tell which provider is needed", detail);
	else
		fputs("the sysroot has no libibverbs", detail);
	if (library->path)
		fprintf(detail, "; %s", library->path);
	return known ? REACH_CHECKED : REACH_NOT_CHECKED;
}

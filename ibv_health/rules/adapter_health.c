// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Judges what an adapter says of itself now: its firmware and its heat. */
#include <fnmatch.h>
#include <inttypes.h>

#include "base/text.h"
#include "rules/adapter_health.h"

static struct finding *judge_sensor(const struct rule_input *input,
				    const struct device *device,
				    const struct counter *sensor)
{
	const struct counter *own = counters_find(
		&device->counters, format_path("%s:limit", sensor->name));
	uint64_t limit = input->policy->counters.temperature ?:
				 own ? own->reading.value :
				       0;

	if (!limit || sensor->reading.value < limit)
		return NULL;
	return ADD_FOR_DEVICE(input, TEMPERATURE_HIGH, device,
			      "%s is at %" PRIu64 " C, expected below %" PRIu64,
			      sensor->name + strlen(TEMPERATURE_COUNTER),
			      sensor->reading.value, limit);
}

/*
 * A reporter leaves its error state only by a recovery. One that has none stays
 * in it from its first event until the reboot, so only a rise of its count tells.
 */
static bool state_counts(const struct device *device, const char *reporter)
{
	const struct counter *recovers = counters_find(
		&device->counters,
		format_path(FIRMWARE_COUNTER "%s:recovers", reporter));

	/* These watch the netdev's queues, and older kernels list them here. */
	if (!strcmp(reporter, "tx") || !strcmp(reporter, "rx"))
		return false;
	/* A snapshot may not say; this is the one of mlx5's that has a recovery. */
	return recovers ? recovers->reading.value :
			  !strcmp(reporter, "fw_fatal");
}

static struct finding *judge_reporter(const struct rule_input *input,
				      const struct device *device,
				      const struct counter *failed)
{
	char *name = format_path("%s", failed->name + strlen(FIRMWARE_COUNTER));
	struct finding *finding;

	name[strlen(name) - strlen(":failed")] = '\0';
	if (!state_counts(device, name))
		return NULL;
	finding = ADD_FOR_DEVICE(input, FIRMWARE_ERRORS, device,
				 "its health reporter %s is in error", name);
	finding->severity = SEVERITY_CRITICAL;
	finding->lifetime = LIFETIME_STATE;
	finding->rests_on = FROM(DEVLINK);
	finding_advise(
		finding,
		"The driver has not recovered it. See the kernel log, and try: devlink health recover pci/%s reporter %s",
		device->parent ?: "ADDRESS", name);
	return finding;
}

void judge_adapter_health(const struct rule_input *input,
			  const struct device *device)
{
	vec_for_each(counter, &device->counters) {
		struct finding *finding = NULL;

		if (!counter->reading.value)
			continue;
		if (counter->source == SOURCE_DEVLINK &&
		    !fnmatch(FIRMWARE_COUNTER "*:failed", counter->name, 0))
			finding = judge_reporter(input, device, counter);
		else if (counter->source == SOURCE_TEMPERATURE &&
			 fnmatch("*:limit", counter->name, 0))
			finding = judge_sensor(input, device, counter);
		if (finding)
			finding->counter = xstrdup(counter->name);
	}
}

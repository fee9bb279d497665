// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What one run goes by: the command line, over the configuration. */
#include "config/run_config.h"

/* Any other pattern stays as it is: it may be for a name that no operand can give. */
static void add_exclusions(struct selection *selection,
			   const struct strings *lists)
{
	vec_for_each(list, lists)
		if (!selection_add(selection, *list, true))
			strings_add(&selection->exclude, xstrdup(*list));
}

void run_config_apply(struct run_config *config)
{
	struct selection *selection = &config->selection;
	struct strings exclude = {};
	struct config_values values = { .policy = &config->policy,
					.exclude = &exclude };

	policy_reset(&config->policy);
	strings_free(&config->applied);
	config_files_apply(&config->files, &values, &config->applied);
	policy_apply_given(&config->policy);

	selection_keep_operands(selection);
	add_exclusions(selection, &config->exclude);
	add_exclusions(selection, &exclude);
	strings_free(&exclude);
	/* Only a name makes a network port of a VF; a glob would catch them all. */
	vec_for_each(port, &config->policy.ports)
		*vec_push(&selection->configured) =
			(struct selector){ xstrdup(port->device),
					   number_of(port->num), false };
	strings_free(&config->topology);
	strings_copy(&config->topology, config->topology_given.len ?
						&config->topology_given :
						&values.topology);
	strings_free(&values.topology);
	if (!config->timeout_given)
		config->timeout_ms = values.timeout_ms ?: DEFAULT_TIMEOUT_MS;
}

bool run_config_match(struct run_config *config, const struct host *host)
{
	if (!config_files_match(&config->files, host))
		return false;
	run_config_apply(config);
	return true;
}

struct reader_options run_config_reading(const struct run_config *config)
{
	return (struct reader_options){ .selection = &config->selection,
					.timeout_ms = config->timeout_ms };
}

void run_config_free(struct run_config *config)
{
	policy_free(&config->policy);
	selection_free(&config->selection);
	config_files_free(&config->files);
	strings_free(&config->applied);
	strings_free(&config->exclude);
	strings_free(&config->topology);
	strings_free(&config->topology_given);
}

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Doctor's steps. Each adds its findings, and prints one line of what it saw. */
#ifndef IBV_HEALTH_DOCTOR_STEPS_H
#define IBV_HEALTH_DOCTOR_STEPS_H

#include "doctor/result.h"
#include "rules/rule_input.h"

typedef enum step_reach step_fn(const struct rule_input *input, FILE *detail);

/* hardware.c */
step_fn step_pci, step_pcie, step_firmware, step_efa, step_mic, step_log;
/* access.c */
step_fn step_modules, step_ibstat, step_nodes, step_open, step_memlock;
/* network.c */
step_fn step_ports, step_roce, step_ethernet, step_infiniband, step_namespace;
/* Each in the file of its name. */
step_fn step_gpu, step_providers, step_job;

/* Each device that answered, and that jobs here may use. */
#define for_each_examined(device, input)                                    \
	vec_for_each(device, &(input)->host->devices)                       \
		if (!device_is_for_jobs(device) || !has_answered(device)) { \
		} else

static inline bool has_answered(const struct device *device)
{
	return device->read == READ_DONE && !device->sources.late;
}

/* Never NULL: nothing is known of a node that was not read. */
const struct uverbs_node *node_of(const struct rule_input *input,
				  const struct device *device);
/* Those with a uverbs entry, which shows in every network namespace, alone. */
const char *next_hidden_device(const struct rule_input *input, size_t *at);

/* Prints the line and returns reach. */
enum step_reach step_says(FILE *detail, enum step_reach reach, const char *fmt,
			  ...) PRINTF(3, 4);
/* For a step that found none of its kind, which a silent device may be. */
enum step_reach step_has_none(const struct rule_input *input, FILE *detail,
			      const char *kind);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What one run goes by: the command line, over the configuration. */
#ifndef IBV_HEALTH_CONFIG_RUN_CONFIG_H
#define IBV_HEALTH_CONFIG_RUN_CONFIG_H

#include "config/files.h"
#include "model/selection.h"
#include "reader/reader.h"

#define DEFAULT_TIMEOUT_MS 5000

struct run_config {
	struct policy policy;
	struct selection selection;
	uint64_t timeout_ms;
	struct strings topology; /* its files */

	/* From the command line, as policy.given and selection.only are. */
	bool timeout_given;
	struct strings exclude, topology_given;

	struct config_place place;
	struct config_files files;
	struct strings applied; /* the paths of the files that match the host */
};

/*
 * Rebuilds the first four members from the files that apply. Pointers into the policy
 * and the selection are then invalid.
 */
void run_config_apply(struct run_config *config);
/* Applies the files that match this host. Returns whether they are other files than before. */
bool run_config_match(struct run_config *config, const struct host *host);
/* For reading the selected devices, under the timeout. */
struct reader_options run_config_reading(const struct run_config *config);
void run_config_free(struct run_config *config);

#endif

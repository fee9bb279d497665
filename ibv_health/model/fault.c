// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Faults, and the repairs that end them. */
#include "model/fault.h"
#include "model/selection.h"

struct fault *faults_find(const struct faults *faults,
			  const struct finding *key)
{
	vec_for_each(fault, faults)
		if (finding_same(&fault->finding, key))
			return fault;
	return NULL;
}

void fault_free(struct fault *fault)
{
	finding_free(&fault->finding);
	free(fault->key);
}

void faults_free(struct faults *faults)
{
	vec_for_each(fault, faults)
		fault_free(fault);
	vec_free(faults);
}

bool repair_covers(const struct repair *repair, const char *device,
		   struct number port)
{
	return selector_matches(&(struct selector){ repair->device,
						    repair->port, true },
				device ?: "", port);
}

void repairs_free(struct repairs *repairs)
{
	vec_for_each(repair, repairs)
		free(repair->device);
	vec_free(repairs);
}

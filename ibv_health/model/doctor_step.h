/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Doctor's steps, in the order in which it takes them. Findings and sources name one. */
#ifndef IBV_HEALTH_MODEL_DOCTOR_STEP_H
#define IBV_HEALTH_MODEL_DOCTOR_STEP_H

enum doctor_step {
	STEP_NONE, /* for a finding that doctor never makes */
	STEP_CONFIG,
	STEP_PCI,
	STEP_PCIE,
	STEP_MODULES,
	STEP_IBSTAT,
	STEP_NODES,
	STEP_PROVIDERS,
	STEP_OPEN,
	STEP_MEMLOCK,
	STEP_PORTS,
	STEP_ROCE,
	STEP_ETHERNET,
	STEP_INFINIBAND,
	STEP_FIRMWARE,
	STEP_GPU,
	STEP_LOG,
	STEP_NAMESPACE,
	STEP_EFA,
	STEP_MIC,
	STEP_JOB,
	DOCTOR_STEPS
};

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * How a host is set up for RDMA, beyond its devices: what doctor reads. A
 * zeroed one says that nothing is known.
 */
#ifndef IBV_HEALTH_MODEL_SETUP_H
#define IBV_HEALTH_MODEL_SETUP_H

#include <sys/types.h>

#include "model/efa.h"
#include "model/host.h"

#define MEMLOCK_UNLIMITED UINT64_MAX

/* A sysroot may be a partial copy, where a missing file says nothing. */
enum presence {
	PRESENCE_UNKNOWN,
	ABSENT,
	PRESENT,
};

/* One PCIe link: the lower maximum of its two ends, and what it runs at. */
struct pcie_hop {
	char *lower, *upper; /* addresses; lower is nearer the adapter */
	struct number speed_mts, lanes;
	struct number max_speed_mts, max_lanes;
};

enum gid_backing {
	GID_UNKNOWN,
	GID_NO_ADDRESS,
	GID_LINK_LOCAL,
	GID_ADDRESS,
};

/* Read for RoCE ports only. */
struct port_setup {
	enum presence netdev; /* in this network namespace */
	struct number netdev_mtu;
	enum gid_backing gid;
};

struct device_setup {
	bool read; /* false if it did not answer, or was not asked */
	VEC(struct pcie_hop) hops; /* from the adapter upwards */
	const char *provider; /* the one that it needs; NULL if unknown */
	enum presence node;
	bool node_is_stale; /* it is not the device that sysfs names */
	int node_errno; /* of opening it, if that is refused */
	struct number node_mode, node_group;
	enum presence counters; /* their directories in sysfs */
	VEC(struct port_setup) ports; /* as device->ports */
};

/* A "driver" line in libibverbs.d. */
struct provider {
	char *name; /* "mlx5" */
	char *file; /* where libibverbs looks for it; NULL if that is unknown */
	enum presence presence;
	char *release; /* "56.1"; only some providers' file names give it */
	char *other_abi; /* a file that is there instead, for another release */
};

struct library {
	char *path, *release;
	char *config_dir; /* NULL if providers cannot be checked */
	int config_errno;
	VEC(struct provider) providers;
};

struct mic_card {
	char *name;
	char *state, *scif_status; /* NULL if unreadable, empty if absent */
};

/* Each is read by a job of its own. */
enum setup_part {
	SETUP_KERNEL,
	SETUP_IBSTAT,
	SETUP_LIBRARY,
	SETUP_PROCESS,
	SETUP_MIC,
	SETUP_PARTS
};

struct setup {
	/* A live host or its snapshot: what is not there does not exist. */
	bool whole;
	bool live;
	bool answered[SETUP_PARTS];

	enum presence pci_bus, ib_core, ib_uverbs, rdma_ucm;
	/* Devices that have a uverbs entry, but are in another namespace. */
	struct strings hidden_devices;

	char *ibstat; /* empty if there is none on PATH */
	char *ibstat_kind;

	struct library library;

	struct number memlock_bytes, memlock_hard_bytes;
	/* CAP_IPC_LOCK counts only in the first user namespace. */
	bool has_ipc_lock, in_user_namespace;
	bool in_container;

	VEC(struct mic_card) mics;

	/* Both as host->devices */
	VEC(struct device_setup) devices;
	struct efa_table *efa;
};

/* Ethernet under InfiniBand's transport, so neither iWARP nor usNIC. */
bool port_is_roce(const struct device *device, const struct port *port);
void setup_free(struct setup *setup);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The parts of a host that tell how it is set up for RDMA. */
#ifndef IBV_HEALTH_MODEL_SETUP_H
#define IBV_HEALTH_MODEL_SETUP_H

#include <sys/types.h>

#include "model/efa.h"
#include "model/process.h"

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

/* A letter for an entry of a GID table. In upper case it is for RoCE v2. */
enum gid_letter {
	GID_IS_EMPTY = '-',
	GID_IS_UNREAD = '?',
	GID_IS_LINK_LOCAL = 'l',
	GID_IS_IPV4 = 'f',
	GID_IS_IPV6 = 's',
};

/* Read for RoCE ports only. */
struct port_setup {
	enum presence netdev; /* in this network namespace */
	enum gid_backing gid;
	char *gid_letters; /* for the start of its table */
	struct number gid_index; /* the first for IPv4 and RoCE v2 */
	struct number
		subnet; /* its IPv4 route and mask; of use only to compare */
	bool answers_any_arp;
};

/* A bridge on the way to a GPU. */
struct acs_port {
	char *path;
	struct number
		control; /* 0 without the capability; unknown without root */
};

struct gpudirect {
	VEC(struct acs_port) bridges;
	bool in_vm, has_peer_memory;
	bool closed_driver; /* NVIDIA's older one, which has no dma-buf */
};

struct device_setup {
	char *pci_path; /* in /sys/devices, or NULL */
	VEC(struct pcie_hop) hops; /* from the adapter upwards */
	const char *provider; /* the one that it needs; NULL if unknown */
	enum presence counters; /* their directories in sysfs */
	char *serial; /* of its card; only root can read it */
	char *module, *version, *source_version;
	struct number out_of_tree;
	/* The kernel's count, and the creators of those that it can name. */
	struct number contexts;
	VEC(struct process) creators;
	VEC(struct holder) holders; /* by pid */
	struct efa_table efa;
};

/* An entry of /sys/class/infiniband_verbs, and its node in /dev/infiniband. */
struct uverbs_node {
	char *name; /* "uverbs0" */
	char *device; /* it may be in another network namespace */
	bool has_entry; /* /dev/infiniband has that name */
	/* The rest is read by SOURCE_NODES only. */
	struct number rdev; /* the dev_t that sysfs names */
	enum presence presence;
	bool is_stale; /* the node is not that device */
	int err; /* of opening it, if that is refused */
	struct number mode, group;
};

struct uverbs_nodes {
	struct uverbs_node *at;
	size_t len, cap;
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

/* A variable by which a job's libraries choose their ports. */
struct job_setting {
	char *name, *value;
	char *origin; /* "/etc/nccl.conf" */
};

struct job_setup {
	VEC(struct job_setting) settings;
	/* The names that they can match, whether those are selected or not. */
	struct strings devices, netdevs;
};

struct mic_card {
	char *name;
	char *state, *scif_status; /* NULL if unreadable, empty if absent */
};

#endif

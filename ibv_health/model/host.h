/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * All that was read from one host. Plain values, which source/ fills in and
 * frees. A string that could not be read is NULL; one that the driver lacks is
 * empty.
 */
#ifndef IBV_HEALTH_MODEL_HOST_H
#define IBV_HEALTH_MODEL_HOST_H

#include "base/vec.h"
#include "health/evaluate.h"
#include "model/counter.h"
#include "model/kernel_log.h"
#include "model/number.h"
#include "model/role.h"
#include "model/selection.h"
#include "model/setup.h"

#define LINK_LAYER_INFINIBAND "InfiniBand"
#define LINK_LAYER_ETHERNET "Ethernet"
#define LINK_LAYER_UNKNOWN "Unknown" /* what the kernel says of EFA */

enum member_state {
	MEMBER_ACTIVE,
	MEMBER_BACKUP, /* it works, and waits for another to fail */
	MEMBER_DOWN,
	MEMBER_OUTSIDE, /* of the LACP aggregator that carries the traffic */
	MEMBER_OUT_OF_SYNC, /* in that aggregator, but LACP keeps it idle */
};

struct bond_member {
	char *netdev, *function;
	struct number state; /* enum member_state */
	struct number working; /* active or backup */
	struct number rate_mbps, drops;
	struct number carrier, carrier_changes; /* known to the reader only */
};

struct port {
	uint32_t num;
	bool skipped_hw_counters; /* in the last round; known to the reader only */
	bool uses_netlink; /* for its hw_counters; known to the reader only */
	struct number state; /* enum ibv_port_state */
	struct number phys_state; /* enum port_phys_state */
	struct number rate_mbps;
	struct number lanes;
	char *speed; /* "NDR" */
	struct number effective_mbps; /* verbs only */
	struct number mtu_bytes; /* verbs only */
	struct number lid, lmc, sm_lid, cap_mask, guid;
	char *link_layer;
	char *netdev;
	struct strings gids; /* as address.h spells them */
	bool lacks_roce; /* an Ethernet port that is no switchdev port, without GIDs */
	char *ipoib_netdev;
	struct number role; /* enum port_role */
	struct number own_role; /* as far as its own device shows it */
	bool is_named; /* by an operand or a [port] section */
	/* Either of these replaces the kernel's rate in rate_mbps. */
	struct number bond_mbps, netdev_mbps;
	char *bond, *bond_mode; /* NULL unless the port is a bond */
	bool bond_watches; /* its members' carriers */
	VEC(struct bond_member) members;
	struct number pkey; /* the first, on InfiniBand */
	struct number netdev_mtu; /* of its netdev, or of its IPoIB one */
	const char *ipoib; /* "up", "down" or "absent" */
	struct number down_reason; /* enum ethtool_link_ext_state */
	struct number pfc_mask; /* the priorities that have flow control */
	struct counters counters;
	struct port_setup setup;
	struct source_status sources;
};

/* Why a value is unknown, as "cannot read ports/1/rate: Invalid argument". */
struct problem {
	enum source_id source;
	struct number port;
	char *text;
};

struct problems {
	struct problem *at;
	size_t len, cap;
};

enum device_read {
	READ_TIMED_OUT, /* what is there arrived before the deadline */
	READ_STILL_STUCK, /* not tried: an earlier run's reader is in there */
	READ_FAILED, /* the reading process died, or could not start */
	READ_DONE,
	READ_GONE, /* removed meanwhile; never left in a host */
};

/* Snapshots store these numbers: add at the end. */
enum device_verbs {
	VERBS_NOT_TRIED,
	VERBS_OPENED,
	VERBS_NO_NODE, /* no /dev/infiniband/uverbsN */
	VERBS_NO_PROVIDER,
	VERBS_DENIED,
	VERBS_FAILED, /* there was a way in, and the open or a query failed */
	VERBS_NO_LIBRARY,
};

/* What some inputs cannot show of a port. */
enum port_fact {
	FACT_PHYS_STATE = 1 << 0,
	FACT_RATE = 1 << 1,
	FACT_WIDTH = 1 << 2,
	FACT_MTU = 1 << 3,
};

struct device {
	char *name;
	uint64_t id; /* outlives a rename, but not a removal */
	uint64_t instance; /* another after each probe by its driver; or 0 */
	enum device_read read;
	bool fresh; /* else the values are from an earlier round, or incomplete */
	struct number node_type; /* enum ibv_node_type */
	char *type, *firmware, *hardware;
	struct number node_guid, system_guid;
	/* The highest port number; ports may hold only the selected ones. */
	struct number port_count;
	VEC(struct port) ports;
	bool ports_incomplete; /* saved text ends before the last of them */
	unsigned int unshown; /* the port_facts that its saved text never has */
	struct counters counters;
	struct problems problems;
	struct source_status sources;
	struct device_setup *setup; /* NULL unless such a source was asked for */

	char *board_id, *driver;
	char *parent; /* the name of its bus device, such as a PCI address */
	/* In /sys/devices: its bus device, or for a software device its netdev's. */
	char *function;
	char *iommu; /* the type of that one's group */
	const struct driver *family; /* its RDMA driver, or NULL */
	bool is_vf;
	bool sees_parent; /* a VF, whose parent's RDMA device is in sight */
	bool is_smi;
	char *uverbs; /* "uverbs0" */
	bool has_node; /* /dev/infiniband has that entry */

	enum device_verbs verbs;
	int verbs_errno;
	/* With VERBS_FAILED: its node opened, and the driver gave no context. */
	bool context_refused;
};

/* A PCI function of a kind that provides an RDMA device. */
struct pci_function {
	char *address, *driver;
	char *path; /* in /sys/devices; read only if it lists no device */
	uint32_t vendor, device, class_code;
	bool lists_device; /* in its own directory */
	bool has_device;
	bool has_netdev; /* of an Ethernet adapter, which may be all that it is for */
	/* A VF, passed through, in a bond, half of a card, or excluded. */
	bool needs_none;
	bool excused; /* that, or the host's other adapters show that it needs none */
};

struct ip_address {
	char *netdev, *address;
};

struct host {
	char *name;
	VEC(struct device) devices; /* sorted by name */
	/* Why the list of devices may be incomplete. */
	struct strings problems;
	struct source_status sources;
	/* When the round began, since the epoch; its ends on CLOCK_BOOTTIME. */
	uint64_t wall_ms, start_ms, end_ms;
	/* The host was read from saved text, which held these error lines. */
	bool from_text;
	struct strings text_errors;
	char *unanswered; /* why its part of that text is not whole, or NULL */

	char *boot_id, *kernel, *gpu_model;
	char *product; /* DMI's name for the machine */
	char *instance_id; /* on EC2 */
	struct strings gpu_paths; /* of their PCI functions, in /sys/devices */
	VEC(struct pci_function) pci;
	struct kernel_log log;
	struct gpudirect gpudirect;
	bool has_dev_dir; /* /dev/infiniband exists */
	bool has_some_nodes; /* it was given those of some devices only */
	struct uverbs_nodes uverbs, nodes;

	/* A live host or its snapshot: what is not there does not exist. */
	bool whole;
	bool live;
	enum presence pci_bus, ib_core, ib_uverbs, rdma_ucm;
	char *ibstat; /* empty if there is none on PATH */
	char *ibstat_kind;
	struct library library;
	struct mapped_library
		installed; /* the libibverbs that a new process gets */
	struct number memlock_bytes, memlock_hard_bytes;
	/* CAP_IPC_LOCK counts only in the first user namespace. */
	bool has_ipc_lock, in_user_namespace;
	bool in_container;
	VEC(struct mic_card) mics;
	struct job_setup job;

	struct processes processes; /* the holders, by pid */
	struct uverbs_nodes process_nodes; /* those that they were searched for */
	/* Processes that may hold a device; unknown if none could be listed. */
	struct number uninspected;
	struct strings process_problems;
	struct problems source_problems; /* of the sources that read no device */
	struct userspace userspace;
	VEC(struct ip_address) ip_addresses;
};

struct hosts {
	struct host *at;
	size_t len, cap;
};

struct device *host_find_device(const struct host *host, const char *name);
struct port *device_find_port(const struct device *device, uint32_t num);
/* False too if its ports could not be listed. */
bool device_lacks_port(const struct device *device, uint32_t num);

/* Why nothing on the host is what the selector asks for, or NULL. */
const char *host_lacks(const struct host *host,
		       const struct selector *selector);

/* EFA: the link state, rate and width are constants of the driver. */
bool port_is_nominal(const struct device *device, const struct port *port);
bool port_is_infiniband(const struct port *port);
/* Ethernet under InfiniBand's transport, so neither iWARP nor usNIC. */
bool port_is_roce(const struct device *device, const struct port *port);
/* Active and LinkUp. */
bool port_is_up(const struct port *port);
/* Adds the netdevs that have an Ethernet port's cables: its bond's members, or its own. */
void port_list_netdevs(const struct port *port, struct strings *netdevs);
enum port_role role_of_function(const struct device *device);
/* The role that the port has, unless the selection names it. */
enum port_role role_unless_named(const struct selection *selection,
				 const struct device *device,
				 const struct port *port, enum port_role role);
enum port_role port_role(const struct port *port);
/* Whether a port of it has that role, or for want of ports the device itself. */
bool device_has_role(const struct device *device, enum port_role role);
/* Neither for management nor foreign. */
bool device_is_for_jobs(const struct device *device);
/* Whether it is a VF by its CA type, which a virtual machine shows too. */
bool device_has_vf_type(const struct device *device);
/* By either sign: its place on the bus, or its CA type. */
bool device_is_any_vf(const struct device *device);
/*
 * Whether its netdev's count of the PHY's drops, if it has one, is about this port.
 * InfiniBand has link_downed instead, and a VF shows zeros for its parent's PHY.
 */
bool port_has_netdev_phy(const struct device *device, const struct port *port);
/* Whether the line is about the function at that path, or a bridge above it. */
bool log_line_is_on_path(const struct log_line *line, const char *path);
bool log_line_concerns(const struct log_line *line,
		       const struct device *device);
/* Why device->read is not READ_DONE. */
const char *device_read_problem(const struct device *device);
/* Adds a line for everything that could not be read. */
void host_list_problems(const struct host *host, struct strings *lines);

/*
 * Puts mlx5_2 before mlx5_10, for a table. It is the last step before printing:
 * afterwards no device can be looked up by its name.
 */
void host_order_for_table(struct host *host);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The rows of finding_codes.h that concern how a host is set up. */
/* clang-format off */
FINDING(MODULE_MISSING, "module_missing", CRITICAL, MODULES,
	"Run: modprobe ib_uverbs")
FINDING(DEVICE_NODE_MISSING, "device_node_missing", CRITICAL, NODES,
	"Run: udevadm trigger --action=add --subsystem-match=infiniband_verbs")
FINDING(DEVICE_NODE_DENIED, "device_node_denied", CRITICAL, NODES,
	"A device cgroup or a security module refuses it: allow the node for this job or container.")
FINDING(PROVIDER_MISSING, "provider_missing", CRITICAL, PROVIDERS,
	"Run: apt install --reinstall ibverbs-providers (or dnf reinstall libibverbs)")
FINDING(SCIF_OFFLINE, "scif_offline", CRITICAL, MIC,
	"Reset and boot the card with micctrl.")
FINDING(STEP_UNREADABLE, "step_unreadable", UNKNOWN, MIC,
	"A driver or a file system is stuck or failing: see the kernel log.")
FINDING(PCIE_DEGRADED, "pcie_degraded", WARNING, PCIE,
	"Reseat the card and its riser, and check the slot's settings in the BIOS.",
	.rests_on = FROM(PCIE))
FINDING(PROVIDER_MISMATCH, "provider_mismatch", WARNING, PROVIDERS,
	"Install both from one release: apt install libibverbs1 ibverbs-providers (or dnf reinstall libibverbs)")
FINDING(MEMLOCK_LOW, "memlock_low", WARNING, MEMLOCK,
	"Run: ulimit -l unlimited")
FINDING(NETDEV_MISSING, "netdev_missing", WARNING, ROCE,
	"Use the host's network (docker run --network host), or move a netdev of this adapter here.")
FINDING(GID_MISSING, "gid_missing", WARNING, ROCE,
	"Give its netdev an IP address.")
FINDING(MTU_MISMATCH, "mtu_mismatch", WARNING, ROCE,
	"Give the ports that talk to each other one MTU.")
FINDING(MTU_SMALL, "mtu_small", NOTICE, ROCE,
	"If the switches and all peers allow it, set each rail's MTU to 4200 or more.")
FINDING(SM_MISSING, "sm_missing", WARNING, INFINIBAND,
	"Look for a subnet manager with sminfo; if there is none, run: systemctl start opensm")
FINDING(GUID_ZERO, "guid_zero", WARNING, FIRMWARE,
	"For a virtual function, run on its host: ip link set PARENT vf N node_guid GUID. Otherwise give the card one with mstflint.")
FINDING(ARP_AMBIGUOUS, "arp_ambiguous", WARNING, ROCE,
	"Run: sysctl -w net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2 net.ipv4.conf.all.rp_filter=2")
FINDING(ACS_REDIRECTS, "acs_redirects", WARNING, GPU,
	"Turn ACS off in the BIOS, unless this host passes devices to virtual machines.")
FINDING(JOB_SETTING, "job_setting", WARNING, JOB,
	"Correct it where it is set.")
FINDING(PCIE_TOO_SMALL, "pcie_too_small", NOTICE, PCIE,
	"If jobs need the port's whole rate, move the card to a faster or wider slot.")
FINDING(GID_INDEX_DIFFERS, "gid_index_differs", NOTICE, ROCE,
	"Let jobs choose by themselves: unset NCCL_IB_GID_INDEX. Or remove and add the netdev's addresses while no job runs.")
FINDING(PFC_DIFFERS, "pfc_differs", NOTICE, ETHERNET,
	"If they are on one network, give them one setting.")
FINDING(PKEY_LIMITED, "pkey_limited", NOTICE, INFINIBAND,
	"Jobs must then name another index, as with NCCL_IB_PKEY. Or make the port a full member in the subnet manager's partitions.conf, and run: pkill -HUP opensm")
FINDING(PEER_MEMORY_MISSING, "peer_memory_missing", NOTICE, GPU,
	"Run: modprobe nvidia_peermem. Or use NVIDIA's open kernel module, with a kernel whose RDMA driver takes dma-buf.")
FINDING(IOMMU_TRANSLATES, "iommu_translates", NOTICE, GPU,
	"Unless its protection is wanted, boot with iommu=pt: grubby --update-kernel=ALL --args=iommu=pt, or in /etc/default/grub.")
FINDING(EFA_REPORTING_FAILED, "efa_reporting_failed", WARNING, EFA,
	"See the kernel log.")
FINDING(EFA_REPORTING_OFF, "efa_reporting_off", NOTICE, EFA,
	"Jobs do not need it.")
FINDING(NAMESPACE_HIDES, "namespace_hides", NOTICE, NAMESPACE,
	"Run doctor in the host's network namespace to see everything.")
FINDING(LIBRARY_REPLACED, "library_replaced", WARNING, NONE,
	"The process still runs the old library: restart it.")

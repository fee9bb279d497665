/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Every source of facts: its identifier, its name, its scope, how often it is
 * read, the commands that want it, its step in doctor, and what it tells.
 * source/ defines source_NAME. A device's sources are read in this order.
 */

/* clang-format off */
SOURCE(HOST_NAME, host_name, HOST, ON_CHANGE, CHECK | VERSIONS, "modules", "the host name")
SOURCE(BOOT_ID, boot_id, HOST, ON_CHANGE, CHECK, "modules", "the boot id")
SOURCE(KERNEL, kernel, HOST, ON_CHANGE, DOCTOR | VERSIONS, "modules", "the kernel's release")
SOURCE(GPU, gpu, HOST, ON_CHANGE, DOCTOR, "gpu", "the GPUs")
SOURCE(PCI, pci, HOST, ON_CHANGE, CHECK, "pci", "the PCI functions")
SOURCE(UVERBS, uverbs, HOST, SLOWLY, CHECK | VERSIONS, "nodes", "the uverbs entries")
SOURCE(NODES, nodes, HOST, ON_CHANGE, DOCTOR, "nodes", "the device nodes")
SOURCE(CLASSES, classes, HOST, ON_CHANGE, DOCTOR, "modules", "the kernel's device classes")
SOURCE(IBSTAT, ibstat, HOST, ON_CHANGE, DOCTOR, "ibstat", "the ibstat on PATH")
SOURCE(LIBRARY, library, HOST, ON_CHANGE, DOCTOR, "providers", "libibverbs' providers")
SOURCE(LIMITS, limits, HOST, ON_CHANGE, DOCTOR, "memlock", "this process's limits")
SOURCE(MIC, mic, HOST, ON_CHANGE, DOCTOR, "mic", "the Intel MIC cards")
SOURCE(KERNEL_LOG, kernel_log, HOST, EVERY_ROUND, CHECK, "log", "the kernel's log")
SOURCE(GPUDIRECT, gpudirect, HOST, ON_CHANGE, DOCTOR, "gpu", "the way to the GPUs' memory")
SOURCE(PROCESS_LIST, process_list, HOST, ON_CHANGE, VERSIONS, "open", "the list of processes")

SOURCE(NODE_TYPE, node_type, DEVICE, ON_CHANGE, CHECK | VERSIONS, "ports", "its node type")
SOURCE(IDENTITY, identity, DEVICE, ON_CHANGE, CHECK | VERSIONS, "firmware", "its identity")
SOURCE(BUS, bus, DEVICE, ON_CHANGE, CHECK | VERSIONS, "pci", "its bus device")
SOURCE(PORTS, ports, DEVICE, ON_CHANGE, CHECK, "ports", "its ports")
SOURCE(LINK, link, PORT, EVERY_ROUND, CHECK, "ports", "its link")
SOURCE(LINK_LAYER, link_layer, PORT, ON_CHANGE, CHECK, "ports", "its link layer")
SOURCE(ROLE, role, PORT, ON_CHANGE, CHECK, "ports", "its role")
SOURCE(ADDRESSES, addresses, PORT, SLOWLY, CHECK, "infiniband", "its addresses")
SOURCE(NETDEV, netdev, PORT, ON_CHANGE, CHECK, "roce", "its netdev")
SOURCE(BOND, bond, PORT, EVERY_ROUND, CHECK, "ports", "its bond")
SOURCE(RATE, rate, PORT, SLOWLY, CHECK, "ports", "its netdev's speed")
SOURCE(SETTINGS, settings, PORT, SLOWLY, DOCTOR, "ports", "its MTU, P_Key and IPoIB state")
SOURCE(DEVICE_COUNTERS, device_counters, DEVICE, EVERY_ROUND, CHECK, "ports", "its hw_counters")
SOURCE(COUNTERS, counters, PORT, EVERY_ROUND, CHECK, "ports", "its counters")
SOURCE(EXT_COUNTERS, ext_counters, PORT, EVERY_ROUND, CHECK, "ports", "its counters_ext")
SOURCE(HW_COUNTERS, hw_counters, PORT, EVERY_ROUND, CHECK, "ports", "its hw_counters")
SOURCE(NETDEV_COUNTERS, netdev_counters, PORT, EVERY_ROUND, CHECK, "ports", "its netdev's counters")
SOURCE(FUNCTION, function, DEVICE, ON_CHANGE, CHECK, "pci", "its function")
SOURCE(AER, aer, DEVICE, SLOWLY, CHECK, "pcie", "its PCIe error counters")
SOURCE(TEMPERATURE, temperature, DEVICE, RARELY, CHECK, "firmware", "its temperature")
SOURCE(ETHERNET, ethernet, PORT, RARELY, CHECK, "ethernet", "its netdev's statistics")
SOURCE(DEVLINK, devlink, DEVICE, RARELY, CHECK, "firmware", "its firmware's health")
SOURCE(ROCE, roce, PORT, ON_CHANGE, DOCTOR, "roce", "its RoCE addresses")
SOURCE(OPEN, open, DEVICE, ON_CHANGE, 0, "open", "whether it opens")
SOURCE(HEALTH, health, PORT, ON_CHANGE, 0, "open", "its health as verbs sees it")
SOURCE(SPEED, speed, PORT, ON_CHANGE, 0, "open", "its effective speed")

SOURCE(PCIE, pcie, SETUP, SLOWLY, CHECK, "pcie", "its PCIe links")
SOURCE(PROVIDER, provider, SETUP, ON_CHANGE, DOCTOR, "providers", "which provider it needs")
SOURCE(MODULE, module, SETUP, ON_CHANGE, VERSIONS, "modules", "its driver's version")
SOURCE(CONTEXTS, contexts, SETUP, ON_CHANGE, VERSIONS, "open", "its open contexts")
SOURCE(EFA, efa, SETUP, ON_CHANGE, DOCTOR | VERSIONS, "efa", "its table of versions")

SOURCE(PROCESS, process, PROCESS, ON_CHANGE, VERSIONS, "open", "a process")

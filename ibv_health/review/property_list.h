/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What is compared between nodes of one kind: whose it is, its identifier, its name, and
 * which value is the usual one. With PLURALITY that is the commonest, and in a tie the
 * latest. With MAJORITY two thirds must have it, since it may differ by design.
 */
/* clang-format off */
PROPERTY(NODE, KERNEL, kernel, PLURALITY)
PROPERTY(NODE, RDMA_CORE, rdma_core, PLURALITY)
PROPERTY(NODE, PORTS, ports, PLURALITY)
PROPERTY(PORT, BOARD, board, PLURALITY)
PROPERTY(PORT, DRIVER, driver, PLURALITY)
PROPERTY(PORT, FIRMWARE, firmware, PLURALITY)
PROPERTY(PORT, EFA_REPORT, efa_report, PLURALITY)
PROPERTY(PORT, PCI_ADDRESS, pci_address, MAJORITY)
PROPERTY(PORT, PCIE_LINK, pcie_link, PLURALITY)
PROPERTY(PORT, RATE, rate, PLURALITY)
PROPERTY(PORT, MTU, mtu, PLURALITY)
PROPERTY(PORT, IPOIB_MTU, ipoib_mtu, PLURALITY)
PROPERTY(PORT, GID_INDEX, gid_index, PLURALITY)
PROPERTY(PORT, PFC, pfc, PLURALITY)
PROPERTY(PORT, PKEY, pkey, PLURALITY)
PROPERTY(PORT, SUBNET, subnet, MAJORITY)
PROPERTY(PORT, ACS, acs, PLURALITY)
PROPERTY(PORT, IOMMU, iommu, PLURALITY)

/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds the PCI functions that should provide an RDMA device. */
#ifndef IBV_HEALTH_COLLECT_PCI_H
#define IBV_HEALTH_COLLECT_PCI_H

#include "collect/wire.h"

#define SYS_PCI_DEVICES "/sys/bus/pci/devices"

/* Reads and writes them in the child, and receives them in the parent. */
void pci_carry(struct wire *wire, struct host *host);

#endif

/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The state of one emulated device, and the parts that act on it. */
#ifndef EFA_SIM_H
#define EFA_SIM_H

#include <linux/pci_regs.h>
#include <stdbool.h>
#include <stdio.h>

/* From the unpatched driver. The others rely on the first. */
#include <efa_common_defs.h>

#include <efa_admin_defs.h>

#include <efa_admin_cmds_defs.h>
#include <efa_regs_defs.h>

enum {
	MAX_DEVS = 8,
	FIRST_SLOT = 0x10, /* device N is PCI 00:(0x10 + N).0 */
	MAX_HOST_INFO = 4096,
	BAR_SIZE = 4096,
	REG_BAR = 0,
	MSIX_BAR = 1,
	MEM_BAR = 2, /* the driver requires it; nothing is behind it */
	NUM_BARS = 3,
	MSIX_CAP = 0x40,
	MSIX_VECTORS = 2, /* only the admin vector is ever raised */
	MSIX_PBA = 0x800,
	/* In place of an admin completion status */
	NO_COMPLETION = -1,
	LATE_SUCCESS = -2,
};

struct dev {
	unsigned int index;
	int fd;
	const char *state_dir;
	u8 cfg[PCI_CFG_SPACE_SIZE];
	u8 cfg_writable[PCI_CFG_SPACE_SIZE];
	u32 msix[MSIX_VECTORS][PCI_MSIX_ENTRY_SIZE / 4];
	bool irq_pending;

	/* Cleared by a device reset. */
	struct {
		u32 regs[BAR_SIZE / 4];
		u16 consumed, completed;
		u16 next_handle;
		bool have_host_info;
		/* When the command that will be answered late came, or 0 */
		u64 held_since_ms;
		u16 held_command;
	} fn;
};

#define REG(d, name) ((d)->fn.regs[EFA_REGS_##name##_OFF / 4])

/* clock.c */
u64 now_ms(void);
u64 tsc_khz(void);

/* dma.c */
void dma_connect(int fd);
void dma_read(u64 addr, void *buf, size_t len);
void dma_write(u64 addr, const void *buf, size_t len);

/* state.c */
FILE *state_open(struct dev *d, const char *name, const char *mode);
const char *setting(struct dev *d, const char *name, const char *dflt);
void record_host_info(struct dev *d, const char *result,
		      const struct efa_admin_host_info *hi, size_t len);
void record_event(struct dev *d, const char *event);
void record_command(struct dev *d, unsigned int opcode);

/* admin.c */
int admin_execute(struct dev *d, const struct efa_admin_aq_entry *cmd,
		  void *resp);

/* regs.c */
u32 reg_read(struct dev *d, u32 off);
void reg_write(struct dev *d, u32 off, u32 val);
void answer_if_due(struct dev *d);

/* pci.c */
void pci_reset(struct dev *d);
void send_pending_irq(struct dev *d);
bool proxy_serve(struct dev *d);

#endif

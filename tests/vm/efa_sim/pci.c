// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The PCI function, and the x-pci-proxy-dev protocol that carries its accesses. */
#include <err.h>
#include <inttypes.h>
#include <string.h>
#include <sys/socket.h>

#include "sim.h"

static u32 cfg_read(struct dev *d, u32 off, u32 len)
{
	u32 val = 0;

	if (len <= sizeof(val) && off <= sizeof(d->cfg) - len)
		memcpy(&val, d->cfg + off, len);
	return val;
}

static void cfg_write(struct dev *d, u32 off, u32 len, u32 val)
{
	for (; len && off < sizeof(d->cfg); len--, off++, val >>= 8)
		d->cfg[off] ^= (d->cfg[off] ^ val) & d->cfg_writable[off];
}

static void cfg_define(struct dev *d, u32 off, u32 len, u32 val, u32 writable)
{
	memcpy(d->cfg + off, &val, len);
	memcpy(d->cfg_writable + off, &writable, len);
}

void pci_reset(struct dev *d)
{
	*d = (struct dev){ .index = d->index,
			   .fd = d->fd,
			   .state_dir = d->state_dir };

	cfg_define(d, PCI_VENDOR_ID, 2, 0x1d0f, 0);
	cfg_define(d, PCI_DEVICE_ID, 2, 0xefa0, 0);
	cfg_define(d, PCI_COMMAND, 2, 0,
		   PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER |
			   PCI_COMMAND_INTX_DISABLE);
	cfg_define(d, PCI_STATUS, 2, PCI_STATUS_CAP_LIST, 0);
	cfg_define(d, PCI_CLASS_DEVICE, 2, 0x0200, 0); /* Ethernet controller */
	for (int bar = 0; bar < NUM_BARS; bar++)
		cfg_define(d, PCI_BASE_ADDRESS_0 + 4 * bar, 4, 0, -BAR_SIZE);

	cfg_define(d, PCI_CAPABILITY_LIST, 1, MSIX_CAP, 0);
	cfg_define(d, MSIX_CAP, 1, PCI_CAP_ID_MSIX, 0);
	cfg_define(d, MSIX_CAP + PCI_MSIX_FLAGS, 2, MSIX_VECTORS - 1,
		   PCI_MSIX_FLAGS_ENABLE | PCI_MSIX_FLAGS_MASKALL);
	cfg_define(d, MSIX_CAP + PCI_MSIX_TABLE, 4, MSIX_BAR, 0);
	cfg_define(d, MSIX_CAP + PCI_MSIX_PBA, 4, MSIX_PBA | MSIX_BAR, 0);
	for (int i = 0; i < MSIX_VECTORS; i++)
		d->msix[i][PCI_MSIX_ENTRY_VECTOR_CTRL / 4] =
			PCI_MSIX_ENTRY_CTRL_MASKBIT;
}

/* The driver and the PCI core make only aligned 32-bit accesses. */
static u32 bar_access(struct dev *d, u64 addr, bool write, u32 val)
{
	u64 base = addr & -BAR_SIZE;
	u32 off = addr - base;

	if (base == cfg_read(d, PCI_BASE_ADDRESS_0 + 4 * REG_BAR, 4)) {
		if (!write)
			return reg_read(d, off);
		reg_write(d, off, val);
	} else if (base == cfg_read(d, PCI_BASE_ADDRESS_0 + 4 * MSIX_BAR, 4) &&
		   off < sizeof(d->msix)) {
		u32 *word = &d->msix[off / PCI_MSIX_ENTRY_SIZE]
				    [off % PCI_MSIX_ENTRY_SIZE / 4];

		if (!write)
			return *word;
		*word = val;
	}
	return 0;
}

/* Sends the admin interrupt, or leaves it pending for as long as it is masked. */
void send_pending_irq(struct dev *d)
{
	u32 vector =
		EFA_GET(&REG(d, ACQ_CAPS), EFA_REGS_ACQ_CAPS_ACQ_MSIX_VECTOR);
	u32 flags = cfg_read(d, MSIX_CAP + PCI_MSIX_FLAGS, 2);
	const u32 *entry = d->msix[vector % MSIX_VECTORS];

	if (!d->irq_pending ||
	    EFA_GET(&REG(d, INTR_MASK), EFA_REGS_INTR_MASK_EN) ||
	    !(flags & PCI_MSIX_FLAGS_ENABLE) ||
	    (flags & PCI_MSIX_FLAGS_MASKALL) ||
	    (entry[PCI_MSIX_ENTRY_VECTOR_CTRL / 4] &
	     PCI_MSIX_ENTRY_CTRL_MASKBIT))
		return;

	d->irq_pending = false;
	dma_write((u64)entry[PCI_MSIX_ENTRY_UPPER_ADDR / 4] << 32 |
			  entry[PCI_MSIX_ENTRY_LOWER_ADDR / 4],
		  &entry[PCI_MSIX_ENTRY_DATA / 4], sizeof(u32));
}

enum {
	PROXY_MEMORY_MAP,
	PROXY_REPLY,
	PROXY_CFG_WRITE,
	PROXY_CFG_READ,
	PROXY_BAR_WRITE,
	PROXY_BAR_READ,
	PROXY_IRQFD,
	PROXY_RESET,
};

struct proxy_header {
	u32 type, pad;
	u64 body_len;
};

/*
 * Serves one message; false once QEMU has gone. Receiving without a control
 * buffer discards the descriptors that come with the two ignored messages.
 */
bool proxy_serve(struct dev *d)
{
	struct proxy_header hdr;
	union {
		struct {
			u32 off, val, len;
		} cfg;
		struct {
			u64 addr, val;
		} bar;
		u8 raw[256];
	} body = { .raw = { 0 } };
	struct {
		struct proxy_header hdr;
		u64 val;
	} reply = { .hdr = { .type = PROXY_REPLY, .body_len = sizeof(u64) } };

	if (recv(d->fd, &hdr, sizeof(hdr), MSG_WAITALL) != sizeof(hdr))
		return false;
	if (hdr.body_len > sizeof(body))
		errx(1, "proxy message of %" PRIu64 " bytes", hdr.body_len);
	if (hdr.body_len && recv(d->fd, &body, hdr.body_len, MSG_WAITALL) !=
				    (ssize_t)hdr.body_len)
		return false;

	switch (hdr.type) {
	case PROXY_MEMORY_MAP:
	case PROXY_IRQFD:
		return true;
	case PROXY_CFG_WRITE:
		cfg_write(d, body.cfg.off, body.cfg.len, body.cfg.val);
		break;
	case PROXY_CFG_READ:
		reply.val = cfg_read(d, body.cfg.off, body.cfg.len);
		break;
	case PROXY_BAR_WRITE:
	case PROXY_BAR_READ:
		reply.val =
			bar_access(d, body.bar.addr,
				   hdr.type == PROXY_BAR_WRITE, body.bar.val);
		break;
	case PROXY_RESET:
		pci_reset(d);
		break;
	default:
		errx(1, "unknown proxy message %u", hdr.type);
	}
	send_pending_irq(d);
	return send(d->fd, &reply, sizeof(reply), MSG_NOSIGNAL) ==
	       sizeof(reply);
}

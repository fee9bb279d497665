// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The register file and the admin queue behind its doorbell. */
#include <stdlib.h>
#include <string.h>

#include "sim.h"

#define REG64(d, name) ((u64)REG(d, name##_HI) << 32 | REG(d, name##_LO))

static void complete(struct dev *d, u16 command, int status,
		     struct efa_admin_acq_entry *resp)
{
	u32 depth = EFA_GET(&REG(d, ACQ_CAPS), EFA_REGS_ACQ_CAPS_ACQ_DEPTH);
	struct efa_admin_acq_common_desc *desc = &resp->acq_common_descriptor;
	u64 slot;

	if (!depth)
		return;
	desc->command = command;
	desc->status = status;
	desc->sq_head_indx = d->fn.consumed;
	/* The phase is 1 on the first lap and flips on each wrap. */
	EFA_SET(&desc->flags, EFA_ADMIN_ACQ_COMMON_DESC_PHASE,
		!(d->fn.completed / depth % 2));

	/* The descriptor holds the phase, so it lands last. */
	slot = REG64(d, ACQ_BASE) + d->fn.completed++ % depth * sizeof(*resp);
	dma_write(slot + sizeof(*desc), desc + 1,
		  sizeof(*resp) - sizeof(*desc));
	dma_write(slot, desc, sizeof(*desc));
	d->irq_pending = true;
}

static void admin_doorbell(struct dev *d, u16 produced)
{
	u32 depth = EFA_GET(&REG(d, AQ_CAPS), EFA_REGS_AQ_CAPS_AQ_DEPTH);

	while (depth && d->fn.consumed != produced) {
		_Alignas(u64) struct efa_admin_acq_entry resp = { 0 };
		struct efa_admin_aq_entry cmd;
		u16 command;
		int status;

		dma_read(REG64(d, AQ_BASE) +
				 d->fn.consumed++ % depth * sizeof(cmd),
			 &cmd, sizeof(cmd));
		command = cmd.aq_common_descriptor.command_id;
		status = admin_execute(d, &cmd, &resp);
		if (status == LATE_SUCCESS) {
			d->fn.held_command = command;
			d->fn.held_since_ms = now_ms();
		} else if (status != NO_COMPLETION) {
			complete(d, command, status, &resp);
		}
	}
}

void answer_if_due(struct dev *d)
{
	struct efa_admin_acq_entry resp = { 0 };

	if (!d->fn.held_since_ms ||
	    now_ms() - d->fn.held_since_ms <
		    strtoull(setting(d, "late_ms", "3000"), NULL, 0))
		return;
	d->fn.held_since_ms = 0;
	complete(d, d->fn.held_command, EFA_ADMIN_SUCCESS, &resp);
	send_pending_irq(d);
	record_event(d, "answered");
}

u32 reg_read(struct dev *d, u32 off)
{
	u32 val = 0;

	switch (off) {
	case EFA_REGS_VERSION_OFF:
		EFA_SET(&val, EFA_REGS_VERSION_MAJOR_VERSION,
			EFA_ADMIN_API_VERSION_MAJOR);
		EFA_SET(&val, EFA_REGS_VERSION_MINOR_VERSION,
			EFA_ADMIN_API_VERSION_MINOR);
		return val;
	case EFA_REGS_CONTROLLER_VERSION_OFF:
		EFA_SET(&val, EFA_REGS_CONTROLLER_VERSION_SUBMINOR_VERSION, 1);
		return val;
	case EFA_REGS_CAPS_OFF:
		/* Timeouts count 100 ms; an admin timeout of 0 means 30 s. */
		EFA_SET(&val, EFA_REGS_CAPS_RESET_TIMEOUT, 10);
		EFA_SET(&val, EFA_REGS_CAPS_ADMIN_CMD_TO,
			strtoul(setting(d, "admin_timeout", "15"), NULL, 0));
		EFA_SET(&val, EFA_REGS_CAPS_DMA_ADDR_WIDTH, 48);
		return val;
	case EFA_REGS_DEV_STS_OFF:
		EFA_SET(&val, EFA_REGS_DEV_STS_READY, 1);
		EFA_SET(&val, EFA_REGS_DEV_STS_RESET_IN_PROGRESS,
			EFA_GET(&REG(d, DEV_CTL), EFA_REGS_DEV_CTL_DEV_RESET));
		return val;
	default:
		return off < BAR_SIZE ? d->fn.regs[off / 4] : 0;
	}
}

void reg_write(struct dev *d, u32 off, u32 val)
{
	if (off == EFA_REGS_DEV_CTL_OFF &&
	    EFA_GET(&val, EFA_REGS_DEV_CTL_DEV_RESET)) {
		if (d->fn.held_since_ms)
			record_event(d, "abandoned");
		memset(&d->fn, 0, sizeof(d->fn));
		d->irq_pending = false;
	}
	d->fn.regs[off / 4] = val;

	if (off == EFA_REGS_AQ_PROD_DB_OFF) {
		admin_doorbell(d, val);
	} else if (off == EFA_REGS_MMIO_REG_READ_OFF) {
		/* The driver reads a register by asking for a DMA of its value. */
		struct efa_admin_mmio_req_read_less_resp resp = {
			.req_id = EFA_GET(&val, EFA_REGS_MMIO_REG_READ_REQ_ID),
			.reg_off =
				EFA_GET(&val, EFA_REGS_MMIO_REG_READ_REG_OFF),
		};

		resp.reg_val = reg_read(d, resp.reg_off);
		dma_write(REG64(d, MMIO_RESP), &resp, sizeof(resp));
	}
}

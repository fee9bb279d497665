// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Stands in for the fields and calls that a patch would add to the driver: the
 * state is a managed resource, and the context operations are wrapped.
 */

#include "efa_host_info_attach.h"
#include "efa_host_info.h"

struct efa_attachment {
	struct efa_host_info hi;
	/* The driver's own */
	int (*alloc_ucontext)(struct ib_ucontext *ibucontext, struct ib_udata *udata);
	void (*dealloc_ucontext)(struct ib_ucontext *ibucontext);
	/* Where our pointer is, behind the driver's context */
	size_t row_offset;
	/* The driver's definitions if it has any, ours, and the end */
	struct uapi_definition defs[3];
};

static void efa_attachment_release(struct device *device, void *res)
{
	struct efa_attachment *at = res;

	efa_host_info_stop(&at->hi);
}

static struct efa_attachment *efa_attachment_find(struct efa_dev *dev)
{
	return devres_find(&dev->pdev->dev, efa_attachment_release, NULL, NULL);
}

/* Without memory for it, the device works as under the stock driver. */
static struct efa_attachment *efa_attachment_get(struct efa_dev *dev)
{
	struct efa_attachment *at = efa_attachment_find(dev);

	if (at)
		return at;

	at = devres_alloc(efa_attachment_release, sizeof(*at), GFP_KERNEL);
	if (!at)
		return NULL;

	efa_host_info_init(&at->hi, dev);
	devres_add(&dev->pdev->dev, at);
	return at;
}

struct efa_host_info *efa_host_info_of(struct efa_dev *dev)
{
	return &efa_attachment_find(dev)->hi;
}

static struct efa_attachment *efa_context_attachment(struct ib_ucontext *ibucontext)
{
	return efa_attachment_find(container_of(ibucontext->device, struct efa_dev, ibdev));
}

static struct efa_host_info_row **efa_context_row(struct efa_attachment *at,
						  struct ib_ucontext *ibucontext)
{
	return (void *)ibucontext + at->row_offset;
}

static int efa_attach_alloc_ucontext(struct ib_ucontext *ibucontext, struct ib_udata *udata)
{
	struct efa_attachment *at = efa_context_attachment(ibucontext);
	int err = at->alloc_ucontext(ibucontext, udata);

	if (!err)
		*efa_context_row(at, ibucontext) = efa_host_info_open(&at->hi, udata);

	return err;
}

static void efa_attach_dealloc_ucontext(struct ib_ucontext *ibucontext)
{
	struct efa_attachment *at = efa_context_attachment(ibucontext);

	efa_host_info_close(&at->hi, *efa_context_row(at, ibucontext));
	at->dealloc_ucontext(ibucontext);
}

void efa_attach_probed(struct efa_com_dev *edev,
		       const struct efa_admin_host_info *hinf, int err)
{
	struct efa_attachment *at = efa_attachment_get(container_of(edev, struct efa_dev, edev));

	if (at)
		efa_host_info_probed(&at->hi, hinf, err);
}

void efa_attach_register(struct ib_device *ibdev)
{
	struct efa_attachment *at = efa_attachment_get(container_of(ibdev, struct efa_dev, ibdev));
	struct uapi_definition *def;

	if (!at)
		return;

	at->alloc_ucontext = ibdev->ops.alloc_ucontext;
	at->dealloc_ucontext = ibdev->ops.dealloc_ucontext;
	at->row_offset = ALIGN(ibdev->ops.size_ib_ucontext, sizeof(void *));
	ibdev->ops.alloc_ucontext = efa_attach_alloc_ucontext;
	ibdev->ops.dealloc_ucontext = efa_attach_dealloc_ucontext;
	ibdev->ops.size_ib_ucontext = at->row_offset + sizeof(void *);

	def = at->defs;
	if (ibdev->driver_def)
		*def++ = (struct uapi_definition)UAPI_DEF_CHAIN(ibdev->driver_def);
	*def = (struct uapi_definition)UAPI_DEF_CHAIN(efa_host_info_uapi_defs);
	ibdev->driver_def = at->defs;

#ifdef EFA_ATTACH_NO_DEVICE_GROUP
	rdma_set_device_sysfs_group(ibdev, &efa_host_info_group);
#else
	ibdev->ops.device_group = &efa_host_info_group;
#endif
}

/* The reset that starts a probe finds nothing to stop. */
void efa_attach_stop(struct efa_com_dev *edev)
{
	struct efa_attachment *at = efa_attachment_find(container_of(edev, struct efa_dev, edev));

	if (at)
		efa_host_info_stop(&at->hi);
}

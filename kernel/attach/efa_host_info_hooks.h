/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Forced into efa_main.c, where it wraps four calls. A driver that no longer
 * makes one of them leaves its hook unused, which fails the build.
 */

#ifndef _EFA_HOST_INFO_HOOKS_H_
#define _EFA_HOST_INFO_HOOKS_H_

#include "efa_host_info_attach.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wunused-function"

static int efa_hook_set_feature(const struct efa_admin_host_info *hinf,
				struct efa_com_dev *edev,
				struct efa_admin_set_feature_resp *resp,
				struct efa_admin_set_feature_cmd *cmd,
				enum efa_admin_aq_feature_id id,
				dma_addr_t dma, u32 size)
{
	int err = efa_com_set_feature_ex(edev, resp, cmd, id, dma, size);

	if (id == EFA_ADMIN_HOST_INFO)
		efa_attach_probed(edev, hinf, size == sizeof(*hinf) ? err : -EMSGSIZE);

	return err;
}

static struct ib_device *efa_hook_register(struct ib_device *ibdev)
{
	efa_attach_register(ibdev);
	return ibdev;
}

static struct efa_com_dev *efa_hook_reset(struct efa_com_dev *edev)
{
	efa_attach_stop(edev);
	return edev;
}

static struct efa_com_dev *efa_hook_admin_destroy(struct efa_com_dev *edev)
{
	efa_attach_stop(edev);
	return edev;
}

#pragma GCC diagnostic pop

/* The call has only the DMA address of the message, which its caller names hinf. */
#define efa_com_set_feature_ex(...) efa_hook_set_feature(hinf, __VA_ARGS__)
#define ib_register_device(ibdev, ...) ib_register_device(efa_hook_register(ibdev), __VA_ARGS__)
#define efa_com_dev_reset(edev, ...) efa_com_dev_reset(efa_hook_reset(edev), __VA_ARGS__)
#define efa_com_admin_destroy(edev) efa_com_admin_destroy(efa_hook_admin_destroy(edev))

/* A device has room for one sysfs group of its driver's, and host_info/ takes it. */
#pragma GCC poison device_group rdma_set_device_sysfs_group

#endif /* _EFA_HOST_INFO_HOOKS_H_ */
